package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.OversizedValue;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SnapshotBoundary;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns merged rows into changes: filters them, splits updates, and gives each its id and its checkpoint. It holds the newest
 * back until it is known whether its transaction delivers another.
 */
final class ChangeSequencer {
    private final ReadOptions options;
    private final BatchBuilder batches;
    private @Nullable Held held;
    private @Nullable Wording halt;

    private record Held(ChangeRow row, Checkpoint after) {}

    /** For a check that adds no rows, and so fills no group. */
    ChangeSequencer(ReadOptions options) {
        this(options, () -> 0);
    }

    ChangeSequencer(ReadOptions options, LongSupplier groupBytes) {
        this.options = options;
        this.batches = new BatchBuilder(options, groupBytes);
    }

    /** Adds the rows that follow a checkpoint, up to one that could not be read whole, and returns the checkpoint after them. */
    Checkpoint add(List<ChangeRow> rows, Checkpoint before) {
        List<ChangeRow> wanted = new ArrayList<>(rows.size());
        ChangeRow last = null;
        for (ChangeRow row : rows) {
            if (options.operations().contains(row.operation())) {
                OversizedValue oversized = row.oversized();
                if (oversized != null) {
                    addWanted(wanted, before);
                    Checkpoint reached = last == null ? before : before.at(last.position());
                    halt(oversized.describe(row.schema().table()), row.position(), reached);
                    return reached;
                }
                wanted.add(row);
            }
            last = row;
        }
        addWanted(wanted, before);
        return last == null ? before : before.at(last.position());
    }

    /**
     * Lets go of all that is held back, because nothing will follow it.
     *
     * @param next the position of the change that cannot be delivered
     */
    void halt(Wording reason, @Nullable Position next, Checkpoint reached) {
        release(next);
        batches.addCheckpoint(reached, null);
        halt = reason;
    }

    /** Why the reader must halt after the present page; otherwise null. */
    @Nullable
    Wording halt() {
        return halt;
    }

    private void addWanted(List<ChangeRow> wanted, Checkpoint before) {
        for (ChangeRow row : options.netChanges() ? NetChanges.of(wanted) : wanted) {
            if (options.splitUpdates() && row.operation() == Operation.UPDATE) {
                split(row, before);
            } else {
                hold(row, before);
            }
        }
    }

    void addBoundary(SnapshotBoundary boundary, boolean withMarker, Checkpoint after) {
        release(null);
        batches.addBoundary(boundary, withMarker, after);
    }

    /** Adds a snapshot row, between two transactions. */
    void add(Change change, Checkpoint after) {
        release(null);
        batches.add(change, after);
    }

    /** Moves the checkpoint, between two transactions. */
    void addCheckpoint(Checkpoint checkpoint, @Nullable String announcement) {
        release(null);
        batches.addCheckpoint(checkpoint, announcement);
    }

    private void split(ChangeRow update, Checkpoint before) {
        if (update.before() != null) {
            hold(update.before(), before);
        }
        hold(
                new ChangeRow(
                        update.schema(),
                        Operation.UPDATE_AFTER,
                        update.position(),
                        update.commitTime(),
                        update.values(),
                        null,
                        update.mask(),
                        false),
                before);
    }

    private void hold(ChangeRow row, Checkpoint before) {
        if (row.position().isAfter(before.position())) {
            release(row.position());
            held = new Held(row, before.at(row.position()));
        }
    }

    /** Lets the held row go, now that the position of the next one is known. */
    private void release(@Nullable Position next) {
        if (held != null) {
            boolean last = next == null || !next.isInCommitOf(held.row.position());
            batches.add(new Change(held.after.epoch().text(), 0, held.row, last), held.after);
            held = null;
        }
    }

    long openGroupBytes() {
        return batches.openGroupBytes();
    }

    /** The batches up to a checkpoint. That checkpoint is among them, unless it would pass a row that must still be held. */
    List<ChangeBatch> takePage(Checkpoint checkpoint) {
        Position position = checkpoint.position();
        if (held == null || position.endsCommit() || !position.isInCommitOf(held.row.position())) {
            addCheckpoint(checkpoint, null);
        }
        return batches.takePage();
    }
}
