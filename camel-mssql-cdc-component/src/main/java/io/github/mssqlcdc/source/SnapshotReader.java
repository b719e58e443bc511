package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.SnapshotCursor;
import io.github.mssqlcdc.checkpoint.TableState;
import io.github.mssqlcdc.support.Clock;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the pending snapshots, a chunk at a time. A snapshot converges because a chunk is delivered before any change that is
 * read after it: a row may be ahead of the stream for a while, but the stream's change comes last.
 */
final class SnapshotReader {
    private static final HexFormat HEX = HexFormat.of();

    private final ReadOptions options;
    private final ChangeSequencer out;
    private final Clock clock;
    private @Nullable Open open;
    private long estimate;
    private long serial;
    private boolean runSaved;

    private record Open(
            int table, TableSchema schema, TableSnapshot rows, SnapshotProgressLog progress, Instant openedAt) {}

    /** A chunk that has been read, and may still be thrown away. Its cursor is null if it is the table's first. */
    record Fetched(TableState table, @Nullable SnapshotCursor after, Chunk<@Nullable Object[]> chunk) {}

    SnapshotReader(ReadOptions options, ChangeSequencer out, Clock clock) {
        this.options = options;
        this.out = out;
        this.clock = clock;
    }

    /** Whether rows that were read earlier are waiting. No change may be delivered before them. */
    boolean isSpooled() {
        return open != null && !open.rows.isResumable();
    }

    long estimatedRows() {
        return estimate;
    }

    void discard() {
        open = null;
    }

    Fetched fetch(Checkpoint checkpoint, Catalog catalog) {
        SnapshotCursor saved = checkpoint.cursor();
        List<TableState> pending =
                checkpoint.tables().stream().filter(TableState::awaitsSnapshot).toList();
        TableState table = pending.stream()
                .filter(one -> saved != null && one.id() == saved.table())
                .findFirst()
                .orElse(pending.get(0));
        SnapshotCursor cursor = saved != null && saved.table() == table.id() ? saved : null;
        CaptureInstance instance = catalog.table(table.id()).instanceAfter(checkpoint.position());
        TableSchema schema = instance.schema();
        if (open == null || cursor == null || !open.schema.equals(schema)) {
            TableSnapshot rows = instance.snapshot();
            estimate = rows.estimatedRows();
            cursor = rows.isResumable() ? cursor : null;
            open = new Open(
                    table.id(),
                    schema,
                    rows,
                    new SnapshotProgressLog(schema.table(), estimate, cursor == null ? 0 : cursor.rows(), clock),
                    Instant.now());
        }
        List<String> after = cursor == null ? List.of() : cursor.key();
        return new Fetched(table, cursor, open.rows.next(after, options.pageRows(), ChunkReader.PAGE_BYTES));
    }

    /** Makes changes of a chunk, and returns the checkpoint after them. */
    Checkpoint emit(Fetched fetched, Checkpoint before) {
        Open current = Objects.requireNonNull(open);
        Checkpoint checkpoint = before;
        if (!runSaved) {
            // After a crash the n-th row may be another row, so a run's number is saved before any of its ids is used.
            checkpoint = checkpoint.nextSnapshotRun();
            out.addCheckpoint(checkpoint, "Tables to copy: " + checkpoint.pendingSnapshots() + ".");
            runSaved = true;
        }
        ChunkIds ids =
                new ChunkIds(checkpoint, current.schema, current.rows.isResumable() ? Instant.now() : current.openedAt);
        boolean markers = options.snapshotMarkers() || fetched.table.snapshot() == TableState.PendingSnapshot.REPEAT;
        long rows = fetched.after == null ? 0 : fetched.after.rows();
        if (fetched.after == null) {
            checkpoint = checkpoint.withCursor(new SnapshotCursor(current.table, 0, List.of()));
            addBoundary(markers ? ids.marker(Operation.SNAPSHOT_BEGIN) : null, checkpoint);
        }
        for (Iterator<@Nullable Object[]> each = fetched.chunk.rows().iterator(); each.hasNext(); ) {
            @Nullable Object[] row = each.next();
            checkpoint = checkpoint.withCursor(new SnapshotCursor(current.table, ++rows, current.rows.keyOf(row)));
            out.add(ids.change(Operation.SNAPSHOT, row, !each.hasNext()), checkpoint);
        }
        current.progress.reach(rows, fetched.chunk.last());
        if (fetched.chunk.last()) {
            checkpoint = checkpoint.withSnapshot(table -> table.id() == current.table, TableState.PendingSnapshot.NONE);
            addBoundary(markers ? ids.marker(Operation.SNAPSHOT_END) : null, checkpoint);
            open = null;
        }
        return checkpoint;
    }

    private void addBoundary(@Nullable Change marker, Checkpoint after) {
        if (marker == null) {
            out.addCheckpoint(after, null);
        } else {
            out.add(marker, after);
        }
    }

    /** What the changes of one chunk share. Their ids sort after the stream's position, and before its next change. */
    private final class ChunkIds {
        private final TableSchema schema;
        private final Position position;
        private final String idPrefix;
        private final Instant readAt;

        ChunkIds(Checkpoint checkpoint, TableSchema schema, Instant readAt) {
            this.schema = schema;
            this.readAt = readAt;
            this.position = checkpoint.position().forSnapshot();
            this.idPrefix = checkpoint.epoch().text() + "-" + checkpoint.position() + "-"
                    + HEX.toHexDigits(checkpoint.snapshotRun());
        }

        Change change(Operation operation, @Nullable Object[] row, boolean last) {
            return new Change(idPrefix, ++serial, new ChangeRow(schema, operation, position, readAt, row), last);
        }

        Change marker(Operation operation) {
            return change(operation, schema.absentRow(), true);
        }
    }
}
