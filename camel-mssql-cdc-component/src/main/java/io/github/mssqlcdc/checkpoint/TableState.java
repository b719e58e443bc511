package io.github.mssqlcdc.checkpoint;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint knows of one table.
 *
 * @param id the source table's object id, which survives a rename
 * @param name the one that its changes are delivered under
 * @param instance the capture instance being read
 * @param ownSettings whether the consumer has chosen that instance's columns and role, and so may enable the table again
 * @param joinedAt the instance's low-water mark when the table joined, while that is above the position
 * @param columns null if they are not known yet
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's hidden tag.
public record TableState(
        int id,
        Fingerprint name,
        Membership membership,
        Fingerprint instance,
        boolean ownSettings,
        @Nullable Fingerprint joinedAt,
        PendingSnapshot snapshot,
        List<ExcludedColumn> excluded,
        @Nullable DeliveredColumns columns) {

    /**
     * Why the endpoint reads the table, or that it no longer does.
     *
     * @hidden
     */
    public enum Membership {
        NAMED,
        WILDCARD,
        LEFT
    }

    /**
     * The snapshot that the table is still to get. REPEAT is always framed by markers, because deletes may have been
     * missed.
     *
     * @hidden
     */
    public enum PendingSnapshot {
        NONE,
        FIRST,
        REPEAT
    }

    /** An entry that only remembers this name, for when the table has been renamed. No table has the id 0. */
    public TableState formerName() {
        return new TableState(
                0, name, Membership.LEFT, instance, ownSettings, null, PendingSnapshot.NONE, List.of(), null);
    }

    public boolean isFormerName() {
        return id == 0;
    }

    public TableState left() {
        return new TableState(id, name, Membership.LEFT, instance, ownSettings, null, snapshot, excluded, null);
    }

    public TableState withSnapshot(PendingSnapshot other) {
        return new TableState(id, name, membership, instance, ownSettings, joinedAt, other, excluded, columns);
    }

    public TableState withColumns(@Nullable DeliveredColumns other) {
        return new TableState(id, name, membership, instance, ownSettings, joinedAt, snapshot, excluded, other);
    }

    TableState alsoExcluding(List<ExcludedColumn> others) {
        List<ExcludedColumn> both =
                Stream.concat(others.stream(), excluded.stream()).distinct().toList();
        return new TableState(id, name, membership, instance, ownSettings, joinedAt, snapshot, both, columns);
    }

    public boolean awaitsSnapshot() {
        return snapshot != PendingSnapshot.NONE && membership != Membership.LEFT;
    }
}
