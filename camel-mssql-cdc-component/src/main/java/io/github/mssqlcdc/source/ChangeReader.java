package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.Epoch;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Throttle;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what comes after a checkpoint, page by page. One thread at a time may use it. */
public final class ChangeReader {
    /** An idle database is looked at this often for what does not move its newest position, such as a disabled table. */
    private static final Duration RECHECK = Duration.ofSeconds(6);

    private final Source source;
    private final ReadOptions options;
    private final HeapShare heap;
    private final ChangeSequencer sequencer;
    private final GapDetector gaps;
    private final SnapshotReader snapshot;
    private final StopCondition stop;
    private final Throttle rechecks;
    private final Supplier<@Nullable Checkpoint> saved;

    private Checkpoint checkpoint;
    private Position newest;
    // Where the checkpoint was when all its tables were last compared with the catalog.
    private Position checkedAt;
    private @Nullable Catalog catalog;
    private @Nullable CaptureStatus capture;
    private @Nullable ChangeMerger merger;
    private List<UncapturedColumn> uncaptured = List.of();
    private Map<Integer, TableSchema> tables = Map.of();

    /** It sends no statement yet. */
    public ChangeReader(
            Source source,
            ReadOptions options,
            Checkpoint checkpoint,
            Supplier<@Nullable Checkpoint> saved,
            Clock clock) {
        this.saved = saved;
        this.source = source;
        this.options = options;
        this.heap = ReadingHeap.JVM.shareOf(source);
        this.sequencer = new ChangeSequencer(options, () -> heap.allowance().gatheredBytes());
        this.gaps = new GapDetector(source, options, sequencer);
        this.snapshot = new SnapshotReader(source, options, sequencer, heap, clock);
        this.stop = new StopCondition(source, options.stopAt());
        this.rechecks = new Throttle(clock, RECHECK);
        this.checkpoint = checkpoint;
        this.newest = checkpoint.position();
        this.checkedAt = checkpoint.position();
    }

    /** Reads the next page. After it has thrown, this reader must not be used again. */
    public Page next() {
        if (sequencer.halt() != null) {
            throw new HaltException(sequencer.halt());
        }
        Catalog known = catalog;
        try {
            Page.PollResult result =
                    read() ? Page.PollResult.MORE : stop.isMet(checkpoint) ? Page.PollResult.END : Page.PollResult.IDLE;
            return new Page(
                    sequencer.takePage(checkpoint),
                    result,
                    Objects.requireNonNull(capture),
                    snapshot.estimatedRows(),
                    uncaptured,
                    catalog().waiting(),
                    tables);
        } catch (SetupException e) {
            throw known != null && !source.catalog().hasShapeOf(known) ? new TableAlteredException(e) : e;
        }
    }

    /** The share whose allowance each page keeps within. */
    public HeapShare heap() {
        return heap;
    }

    /** The size of the rows that have been read, and are in no page yet. */
    public long keptBytes() {
        return sequencer.openGroupBytes() + (merger == null ? 0 : merger.bufferedBytes());
    }

    /** Changes come first, and a chunk of a snapshot each time that they are caught up with. Returns whether there is more. */
    private boolean read() {
        if (snapshot.isSpooled()) {
            checkpoint = snapshot.emit(snapshot.fetch(checkpoint, catalog()), checkpoint);
            return true;
        }
        boolean first = merger == null;
        if (first) {
            merger = beginMerge();
        }
        boolean moved = merger != null;
        if (merger != null && !stream(merger, first)) {
            return true;
        }
        if (checkpoint.awaitsSnapshot()) {
            readSnapshotChunk();
            return true;
        }
        return moved && bound().isAfter(checkpoint.position());
    }

    /** Takes a page of changes, and returns whether that finished the merge. */
    private boolean stream(ChangeMerger open, boolean firstPage) {
        List<ChangeRow> rows = open.take(PageSize.of(options, source.roundTrip(), 1, heap.allowance()));
        Set<Integer> touched = open.takeTouched();
        // A table that has joined a wildcard may have changes in this range. One that joins after this check cannot.
        if (!mayDeliver(firstPage && catalog().hasWildcard() ? null : touched, open.upTo())) {
            merger = null;
            return false;
        }
        checkpoint = sequencer.add(rows, checkpoint);
        if (!open.isFinished() || sequencer.halt() != null) {
            return false;
        }
        checkpoint = checkpoint.at(open.upTo());
        merger = null;
        return true;
    }

    private void readSnapshotChunk() {
        List<SnapshotReader.Fetched> page = snapshot.fetch(checkpoint, catalog());
        if (mayDeliver(
                page.stream().map(chunk -> chunk.table().id()).collect(Collectors.toSet()), checkpoint.position())) {
            checkpoint = snapshot.emit(page, checkpoint);
        } else {
            snapshot.discard();
        }
    }

    /**
     * Checks, after a read and before its delivery, that there is no gap and that the tables are as they were.
     *
     * @param touched the ids of the tables that were read; null to check all
     * @param reached how far the server must be for the read to be whole
     */
    private boolean mayDeliver(@Nullable Set<Integer> touched, Position reached) {
        Catalog before = catalog();
        if (touched != null
                && !before.switchesBetween(checkedAt, checkpoint.position())
                && (touched.isEmpty() || source.areUnchanged(before, touched, reached))) {
            return true;
        }
        Checkpoint unchecked = checkpoint;
        checkTables(reached);
        if (!catalog().hasShapeOf(before)) {
            // A table changed during the read. Discard the page and read it again.
            rechecks.reset();
            return false;
        }
        return checkpoint.equals(unchecked);
    }

    /** Null if there is nothing to read. */
    private @Nullable ChangeMerger beginMerge() {
        boolean recheck = rechecks.tryAcquire();
        if (recheck) {
            checkpoint = gaps.checkIdentity(checkpoint);
        }
        newest = source.newest();
        Epoch epoch = checkpoint.epoch();
        checkpoint = gaps.checkHistory(checkpoint, newest, catalog == null || newest.isAfter(checkpoint.position()));
        recheck |= !epoch.equals(checkpoint.epoch());
        if (recheck) {
            Checkpoint stored = saved.get();
            source.maintain(stored != null && stored.epoch().equals(checkpoint.epoch()) ? stored : null);
            checkTables(null);
        }
        capture = source.observe(checkpoint, newest, recheck ? catalog() : null);
        Position after = checkpoint.position();
        Position upTo = catalog().endBeforeSwitch(after, bound());
        return upTo.isAfter(after) ? new ChangeMerger(source, catalog().instancesAfter(after), after, upTo) : null;
    }

    private Position bound() {
        return stop.bound(
                newest,
                () -> !checkpoint.awaitsSnapshot()
                        && !catalog().awaitsInstance(newest)
                        && !source.awaitsMaintenance()
                        && Objects.requireNonNull(capture).stall() == null);
    }

    private void checkTables(@Nullable Position reached) {
        Catalog now = source.catalog(reached);
        checkpoint = gaps.checkTables(checkpoint, now);
        catalog = now;
        uncaptured = now.uncapturedColumns();
        tables = now.instancesAfter(checkpoint.position()).stream()
                .map(CaptureInstance::schema)
                .collect(Collectors.toUnmodifiableMap(TableSchema::objectId, schema -> schema));
        checkedAt = checkpoint.position();
    }

    private Catalog catalog() {
        return Objects.requireNonNull(catalog);
    }
}
