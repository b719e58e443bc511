package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.OversizedValue;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.SnapshotBoundary;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.SnapshotCursor;
import io.github.mssqlcdc.checkpoint.TableState;
import io.github.mssqlcdc.support.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads the pending snapshots, a page at a time. A snapshot converges because a chunk is delivered before any change that is
 * read after it: a row may be ahead of the stream for a while, but the stream's change comes last.
 */
final class SnapshotReader {
    private static final HexFormat HEX = HexFormat.of();
    /** Small tables share a page, and so the checks around it. */
    private static final int TABLES_PER_PAGE = 100;

    private final Source source;
    private final ReadOptions options;
    private final ChangeSequencer out;
    private final HeapShare heap;
    private final SnapshotConnections connections = new AffordableConnections();
    private final Clock clock;
    private @Nullable Open open;
    private long estimate;
    private long serial;
    private boolean runSaved;

    private record Open(
            TableSchema schema, TableSnapshot rows, long estimate, SnapshotProgressLog progress, Instant openedAt) {}

    /**
     * A chunk that has been read, and may still be thrown away.
     *
     * @param after null for the table's first chunk
     * @param hiddenRows why the table's snapshot would be incomplete; otherwise null
     */
    record Fetched(
            TableState table,
            Open source,
            @Nullable SnapshotCursor after,
            Chunk<@Nullable Object[]> chunk,
            @Nullable String hiddenRows) {}

    SnapshotReader(Source source, ReadOptions options, ChangeSequencer out, HeapShare heap, Clock clock) {
        this.source = source;
        this.options = options;
        this.out = out;
        this.heap = heap;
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

    /** The next chunk of the table that is under way or, if none is, the first chunks of as many tables as fill a page. */
    List<Fetched> fetch(Checkpoint checkpoint, Catalog catalog) {
        SnapshotCursor saved = checkpoint.cursor();
        List<TableState> pending =
                checkpoint.tables().stream().filter(TableState::awaitsSnapshot).toList();
        for (TableState table : pending) {
            if (saved != null && table.id() == saved.table()) {
                return keepOpen(List.of(
                        fetch(table, saved, catalog.table(table.id()).instanceAfter(checkpoint.position()), 0)));
            }
        }
        List<Fetched> page = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        int most = Math.min(pending.size(), TABLES_PER_PAGE);
        long enough = Math.min(ChunkReader.PAGE_BYTES, heap.allowance().pageBytes(1)) / 2;
        while (page.size() < most && rows < options.pageRows() && bytes < enough) {
            List<TableState> next = pending.subList(page.size(), Math.min(most, page.size() + connections.usable()));
            List<Fetched> firstChunks = connections.runAll(
                    next.size(),
                    i -> fetch(
                            next.get(i),
                            null,
                            catalog.table(next.get(i).id()).instanceAfter(checkpoint.position()),
                            i));
            for (int connection = 0; connection < firstChunks.size(); connection++) {
                Fetched fetched = firstChunks.get(connection);
                // Only the source's own connection goes on with a table.
                if (connection == 0 || fetched.chunk.last()) {
                    page.add(fetched);
                }
                if (!fetched.chunk.last()) {
                    return keepOpen(page);
                }
                rows += fetched.chunk.rows().size();
                bytes += fetched.chunk.bytes();
            }
        }
        return keepOpen(page);
    }

    private List<Fetched> keepOpen(List<Fetched> page) {
        Open last = page.get(page.size() - 1).source;
        open = last;
        estimate = last.estimate;
        return page;
    }

    /** It changes nothing here, so that several can run at once. */
    private Fetched fetch(TableState table, @Nullable SnapshotCursor saved, CaptureInstance instance, int connection) {
        TableSchema schema = instance.schema();
        try {
            Open known = saved != null && open != null && open.schema.equals(schema) ? open : null;
            TableSnapshot rows = known == null ? begin(instance, connection) : known.rows;
            PageSize size = PageSize.of(options, source.roundTrip(), connections.most(), heap.allowance());
            // A table without a key would be read to its end, and then perhaps thrown away.
            boolean leftToOwn = connection > 0 && !rows.isResumable();
            SnapshotCursor cursor = known != null || rows.isResumable() ? saved : null;
            long before = cursor == null ? 0 : cursor.rows();
            Instant begun = Instant.now();
            // A spool is checked first, because a count that times out would throw it away.
            String hidden = known == null && !leftToOwn && !rows.isResumable() ? rows.hiddenRows(0, true, true) : null;
            Chunk<@Nullable Object[]> read = hidden == null && !leftToOwn
                    ? rows.next(cursor == null ? List.of() : cursor.key(), size.rows(), size.bytes())
                    : new Chunk<>(List.of(), 0, false);
            Chunk<@Nullable Object[]> chunk = connection == 0 ? read : RangedSnapshot.beforeLargeRow(read);
            boolean kept = connection == 0 || chunk.last();
            if (known == null) {
                long total = chunk.last() || !kept ? before + chunk.rows().size() : rows.estimatedRows();
                known = new Open(
                        schema, rows, total, new SnapshotProgressLog(schema.table(), total, before, clock), begun);
            }
            return new Fetched(
                    table,
                    known,
                    cursor,
                    chunk,
                    kept && rows.isResumable()
                            ? rows.hiddenRows(before + chunk.rows().size(), cursor == null, chunk.last())
                            : hidden);
        } catch (SetupException e) {
            throw e.whileReading(schema.table());
        }
    }

    private TableSnapshot begin(CaptureInstance instance, int connection) {
        TableSnapshot rows = instance.snapshot(connection);
        return connection == 0 && source.snapshotConnections().most() > 1 && rows.isResumable()
                ? new RangedSnapshot(connections, instance, rows)
                : rows;
    }

    /** Makes changes of a page, and returns the checkpoint after them. They end early at what halts the reader. */
    Checkpoint emit(List<Fetched> page, Checkpoint before) {
        Checkpoint checkpoint = before;
        for (Fetched fetched : page) {
            if (out.halt() == null) {
                checkpoint = fetched.hiddenRows == null ? emit(fetched, checkpoint) : giveUp(fetched, checkpoint);
            }
        }
        return checkpoint;
    }

    /** The earlier chunks lack rows too, so no run may go on from them. */
    private Checkpoint giveUp(Fetched fetched, Checkpoint before) {
        Checkpoint checkpoint = before.withCursor(null);
        out.addCheckpoint(checkpoint, "The snapshot of " + fetched.source.schema.table() + " will start over.");
        out.halt(Wording.plain(Objects.requireNonNull(fetched.hiddenRows)), null, checkpoint);
        return checkpoint;
    }

    private Checkpoint emit(Fetched fetched, Checkpoint before) {
        Open current = fetched.source;
        int table = fetched.table.id();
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
            checkpoint = checkpoint.withCursor(new SnapshotCursor(table, 0, List.of()));
            out.addBoundary(new SnapshotBoundary(ids.marker(Operation.SNAPSHOT_BEGIN), 0), markers, checkpoint);
        }
        int count = fetched.chunk.rows().size();
        for (int i = 0; i < count; i++) {
            @Nullable Object[] row = fetched.chunk.rows().get(i);
            OversizedValue oversized = OversizedValue.in(row);
            if (oversized != null) {
                out.halt(oversized.describe(current.schema.table()), null, checkpoint);
                return checkpoint;
            }
            checkpoint = checkpoint.withCursor(new SnapshotCursor(table, ++rows, current.rows.keyOf(fetched.chunk, i)));
            out.add(ids.change(Operation.SNAPSHOT, row, i == count - 1), checkpoint);
        }
        current.progress.reach(rows, fetched.chunk.last());
        if (fetched.chunk.last()) {
            checkpoint = checkpoint.withSnapshot(one -> one.id() == table, TableState.PendingSnapshot.NONE);
            out.addBoundary(new SnapshotBoundary(ids.marker(Operation.SNAPSHOT_END), rows), markers, checkpoint);
            open = current.equals(open) ? null : open;
        }
        return checkpoint;
    }

    /** As many of the source's connections as the present allowance has room for. */
    private final class AffordableConnections implements SnapshotConnections {
        @Override
        public int most() {
            return heap.allowance().connections(source.snapshotConnections().most());
        }

        @Override
        public int usable() {
            return heap.allowance().connections(source.snapshotConnections().usable());
        }

        @Override
        public <T> List<T> runAll(int tasks, IntFunction<T> task) {
            return source.snapshotConnections().runAll(tasks, task);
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
