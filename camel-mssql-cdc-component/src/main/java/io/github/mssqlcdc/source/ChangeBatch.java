package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.SnapshotBoundary;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The changes of one Exchange, and the checkpoint once they and all before them are done. Without changes, it only moves the
 * checkpoint. Each change carries its table's schema.
 *
 * @param inside the checkpoint after each change of a group; empty for a single change
 * @param announcement if not null, the checkpoint is saved before anything later is delivered, and this is then logged
 * @param boundary where a snapshot begins or ends. Its marker is among the changes only if the route is to get it
 * @param body if the sink has made it ahead of time
 */
public record ChangeBatch(
        List<Change> changes,
        Checkpoint checkpoint,
        List<Checkpoint> inside,
        @Nullable String announcement,
        @Nullable SnapshotBoundary boundary,
        @Nullable String body) {
    ChangeBatch(List<Change> changes, Checkpoint checkpoint, @Nullable String announcement) {
        this(changes, checkpoint, List.of(), announcement, null, null);
    }

    public ChangeBatch withBody(String text) {
        return new ChangeBatch(changes, checkpoint, inside, announcement, boundary, text);
    }

    static ChangeBatch group(List<Change> changes, List<Checkpoint> afterEach) {
        return new ChangeBatch(changes, afterEach.get(afterEach.size() - 1), afterEach, null, null, null);
    }

    /** A group of some of this group's changes. */
    public ChangeBatch part(int from, int to) {
        return group(List.copyOf(changes.subList(from, to)), List.copyOf(inside.subList(from, to)));
    }

    public Change last() {
        return boundary == null ? changes.get(changes.size() - 1) : boundary.marker();
    }

    /** Whether all before it must be done before it starts, and it before any later one. */
    public boolean isBarrier() {
        return announcement != null || boundary != null;
    }

    /** Says which changes these are, and nothing of their values. */
    public String describe() {
        return (changes.size() <= 1 ? "" : "group of " + changes.size() + " that ends with the ") + last().row();
    }

    /** Whether a table's snapshot is under way after it. */
    public boolean isInSnapshot() {
        return checkpoint.cursor() != null;
    }
}
