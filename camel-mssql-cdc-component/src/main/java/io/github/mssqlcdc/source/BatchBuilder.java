package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.GroupBy;
import io.github.mssqlcdc.change.SnapshotBoundary;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Packs changes into batches. A group ends at its bound in changes or in bytes, and a marker travels alone. */
final class BatchBuilder {
    private final GroupBy groupBy;
    private final int maxChanges;
    private final LongSupplier maxBytes;
    private final List<Change> group = new ArrayList<>();
    private final List<Checkpoint> afterEach = new ArrayList<>();
    private List<ChangeBatch> batches = new ArrayList<>();
    private long bytes;

    BatchBuilder(ReadOptions options, LongSupplier maxBytes) {
        this.maxBytes = maxBytes;
        this.groupBy = options.groupBy();
        this.maxChanges = options.pageRows();
    }

    void add(Change change, Checkpoint after) {
        if (groupBy == GroupBy.CHANGE) {
            batches.add(new ChangeBatch(List.of(change), after, null));
            return;
        }
        group.add(change);
        afterEach.add(after);
        bytes += change.row().weight();
        if (group.size() >= maxChanges
                || bytes >= maxBytes.getAsLong()
                || (groupBy == GroupBy.TRANSACTION && change.lastInTransaction())) {
            endGroup();
        }
    }

    void addBoundary(SnapshotBoundary boundary, boolean withMarker, Checkpoint after) {
        endGroup();
        batches.add(new ChangeBatch(
                withMarker ? List.of(boundary.marker()) : List.of(), after, List.of(), null, boundary, null));
    }

    void addCheckpoint(Checkpoint checkpoint, @Nullable String announcement) {
        endGroup();
        batches.add(new ChangeBatch(List.of(), checkpoint, announcement));
    }

    /** Ends a page. A transaction that it leaves unfinished waits for the next. */
    List<ChangeBatch> takePage() {
        if (groupBy == GroupBy.BATCH) {
            endGroup();
        }
        List<ChangeBatch> page = batches;
        batches = new ArrayList<>();
        return page;
    }

    /** The size of the group that waits for the next page. */
    long openGroupBytes() {
        return bytes;
    }

    private void endGroup() {
        if (!group.isEmpty()) {
            batches.add(ChangeBatch.group(List.copyOf(group), List.copyOf(afterEach)));
            afterEach.clear();
            group.clear();
            bytes = 0;
        }
    }
}
