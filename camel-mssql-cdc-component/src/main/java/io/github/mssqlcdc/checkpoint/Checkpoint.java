package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All that a consumer needs to go on.
 *
 * @param position every change up to and including it is done
 * @param lastCommit the newest commit seen; if the server later lacks it, the database was restored
 * @param excludedTables the tables that a wildcard leaves out
 * @param snapshotRun counts the runs that have delivered snapshot rows, so that no two of those share an id
 * @param cursor of the one table whose snapshot is under way
 * @param replicas the notes on the replicas that have had every change up to here; null if the consumer has never had a replica
 */
public record Checkpoint(
        Epoch epoch,
        DatabaseIdentity identity,
        Position position,
        @Nullable LastCommit lastCommit,
        List<TableState> tables,
        List<ExcludedTable> excludedTables,
        int snapshotRun,
        @Nullable SnapshotCursor cursor,
        @Nullable List<String> replicas) {

    /** A consumer's first checkpoint. */
    public static Checkpoint first(DatabaseIdentity identity, Position position, List<TableState> tables) {
        return new Checkpoint(Epoch.first(), identity, position, null, tables, List.of(), 0, null, null);
    }

    public Checkpoint at(Position other) {
        return new Checkpoint(
                epoch, identity, other, lastCommit, tables, excludedTables, snapshotRun, cursor, replicas);
    }

    public Checkpoint withEpoch(Epoch other) {
        return new Checkpoint(
                other, identity, position, lastCommit, tables, excludedTables, snapshotRun, cursor, replicas);
    }

    public Checkpoint withIdentity(DatabaseIdentity other) {
        return new Checkpoint(
                epoch, other, position, lastCommit, tables, excludedTables, snapshotRun, cursor, replicas);
    }

    public Checkpoint withLastCommit(@Nullable LastCommit other) {
        return new Checkpoint(epoch, identity, position, other, tables, excludedTables, snapshotRun, cursor, replicas);
    }

    public Checkpoint withTables(List<TableState> other) {
        return new Checkpoint(
                epoch,
                identity,
                position,
                lastCommit,
                List.copyOf(other),
                excludedTables,
                snapshotRun,
                cursor,
                replicas);
    }

    public Checkpoint withExcludedTables(List<ExcludedTable> other) {
        return excludedTables.equals(other)
                ? this
                : new Checkpoint(epoch, identity, position, lastCommit, tables, other, snapshotRun, cursor, replicas);
    }

    public Checkpoint withCursor(@Nullable SnapshotCursor other) {
        return new Checkpoint(
                epoch, identity, position, lastCommit, tables, excludedTables, snapshotRun, other, replicas);
    }

    public Checkpoint withReplicas(@Nullable List<String> other) {
        return Objects.equals(replicas, other)
                ? this
                : new Checkpoint(
                        epoch, identity, position, lastCommit, tables, excludedTables, snapshotRun, cursor, other);
    }

    public Checkpoint nextSnapshotRun() {
        return new Checkpoint(
                epoch, identity, position, lastCommit, tables, excludedTables, snapshotRun + 1, cursor, replicas);
    }

    /**
     * The checkpoint to go on from when a store has gone back from this one to an earlier one. It keeps what must never be undone: the snapshot
     * ids that were used, the order of event ids, the evidence for a restore of the source, and the exclusions.
     */
    Checkpoint backTo(Checkpoint earlier) {
        boolean sameEpoch = epoch.equals(earlier.epoch);
        Map<Integer, List<ExcludedColumn>> excluded = new HashMap<>();
        tables.forEach(table -> excluded.put(table.id(), table.excluded()));
        return new Checkpoint(
                sameEpoch ? epoch : epoch.next(),
                earlier.identity,
                earlier.position,
                sameEpoch ? lastCommit : earlier.lastCommit,
                earlier.tables.stream()
                        .map(table -> table.alsoExcluding(excluded.getOrDefault(table.id(), List.of())))
                        .toList(),
                excludedTables,
                Math.max(snapshotRun, earlier.snapshotRun),
                earlier.cursor,
                replicas);
    }

    /** Sets the pending snapshot of some tables. One of theirs that is under way is forgotten. */
    public Checkpoint withSnapshot(Predicate<TableState> which, TableState.PendingSnapshot snapshot) {
        boolean cancelled =
                cursor != null && tables.stream().anyMatch(table -> table.id() == cursor.table() && which.test(table));
        return withTables(tables.stream()
                        .map(table -> which.test(table) ? table.withSnapshot(snapshot) : table)
                        .toList())
                .withCursor(cancelled ? null : cursor);
    }

    public boolean awaitsSnapshot() {
        return tables.stream().anyMatch(TableState::awaitsSnapshot);
    }

    public long pendingSnapshots() {
        return tables.stream().filter(TableState::awaitsSnapshot).count();
    }
}
