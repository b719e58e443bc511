package io.github.mssqlcdc.monitor;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.SnapshotCursor;
import io.github.mssqlcdc.source.CaptureStatus;
import io.github.mssqlcdc.source.UncapturedColumn;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Throttle;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A consumer's figures. Any thread may write and read them. A time is in seconds, and NaN while it is not known. */
public final class ConsumerMetrics {
    private static final Logger LOG = LoggerFactory.getLogger(ConsumerMetrics.class);

    private static final int OPERATIONS = Operation.values().length;

    private final Map<TableName, AtomicLongArray> changes = new ConcurrentHashMap<>();
    private final AtomicLong retries = new AtomicLong();
    private volatile Consumer<TableName> onNewTable = table -> {};
    private volatile @Nullable Instant completeAsOf;
    private volatile @Nullable CaptureStatus captureStatus;
    private volatile Supplier<@Nullable Checkpoint> done = () -> null;
    private volatile Supplier<Duration> unsavedFor = () -> Duration.ZERO;
    private volatile long snapshotRows;
    private volatile List<String> waitingTables = List.of();
    private volatile List<UncapturedColumn> uncaptured = List.of();
    private volatile Consumer<List<UncapturedColumn>> onUncaptured = columns -> {};
    private final Throttle warnings;

    public ConsumerMetrics(Clock clock) {
        this.warnings = new Throttle(clock, Duration.ofMinutes(10));
    }

    /** Says where a run keeps its finished checkpoint, and for how long that has not been saved. */
    public void follow(Supplier<@Nullable Checkpoint> done, Supplier<Duration> unsavedFor) {
        this.done = done;
        this.unsavedFor = unsavedFor;
    }

    @SuppressWarnings("EnumOrdinal") // Only an index in memory.
    public void delivered(ChangeRow change) {
        TableName table = change.schema().table();
        AtomicLongArray counts = changes.get(table);
        if (counts == null) {
            counts = changes.computeIfAbsent(table, name -> new AtomicLongArray(OPERATIONS));
            onNewTable.accept(table);
        }
        counts.incrementAndGet(change.operation().ordinal());
    }

    public void failed(ChangeRow change) {
        retries.incrementAndGet();
        if (completeAsOf == null) {
            completeAsOf = change.commitTime();
        }
    }

    /** All that was committed before this time is done. */
    public void reached(@Nullable Instant time) {
        completeAsOf = time;
    }

    /** Takes what a page says of the server, the columns and the tables that wait, and about how many rows the table has whose snapshot is under way. */
    public void observe(CaptureStatus seen, long rows, List<UncapturedColumn> columns, List<String> waiting) {
        waitingTables = waiting;
        snapshotRows = rows;
        captureStatus = seen;
        if (!uncaptured.equals(columns)) {
            uncaptured = columns;
            onUncaptured.accept(columns);
        }
    }

    /** Tells a listener of the columns that are not captured, now and whenever they change. */
    void onUncapturedColumns(Consumer<List<UncapturedColumn>> listener) {
        onUncaptured = listener;
        listener.accept(uncaptured);
    }

    /** Each as "dbo.orders.note". */
    public List<String> uncapturedColumns() {
        return uncaptured.stream().map(one -> one.table() + "." + one.column()).toList();
    }

    /** The new tables that wait for a decision, because they may hold excluded data. */
    List<String> waitingTables() {
        return waitingTables;
    }

    /** Tells a listener of each table that has had a change, and of each that has one later. */
    void onTables(Consumer<TableName> listener) {
        onNewTable = listener;
        changes.keySet().forEach(listener);
    }

    @SuppressWarnings("EnumOrdinal")
    long changes(TableName table, Operation operation) {
        AtomicLongArray counts = changes.get(table);
        return counts == null ? 0 : counts.get(operation.ordinal());
    }

    /** The counts that are not zero, under keys such as "dbo.orders INSERT". */
    public Map<String, Long> changes() {
        Map<String, Long> counts = new TreeMap<>();
        changes.keySet()
                .forEach(table -> Stream.of(Operation.values())
                        .filter(operation -> changes(table, operation) > 0)
                        .forEach(operation -> counts.put(table + " " + operation, changes(table, operation))));
        return counts;
    }

    public long retries() {
        return retries.get();
    }

    public double lag() {
        Instant time = completeAsOf;
        return seconds(time == null ? null : Duration.between(time, Instant.now()));
    }

    public double captureDelay() {
        CaptureStatus seen = captureStatus;
        return seconds(seen == null ? null : seen.captureDelay());
    }

    public double checkpointAge() {
        return seconds(unsavedFor.get());
    }

    /** Until cleanup may remove the next change that this consumer needs. Negative once it may have. */
    public double timeLeft() {
        return retention() - lag();
    }

    private double retention() {
        CaptureStatus seen = captureStatus;
        return seconds(seen == null ? null : seen.retention());
    }

    public long pendingSnapshots() {
        Checkpoint checkpoint = done.get();
        return checkpoint == null ? 0 : checkpoint.pendingSnapshots();
    }

    /** The share of the table being copied that is done; 1 if no snapshot is pending. */
    public double snapshotProgress() {
        Checkpoint checkpoint = done.get();
        SnapshotCursor cursor = checkpoint == null ? null : checkpoint.cursor();
        // After a restart, the table's size is not known until the first page has been read.
        if (cursor == null || snapshotRows == 0) {
            return pendingSnapshots() == 0 ? 1 : 0;
        }
        return (double) cursor.rows() / Math.max(cursor.rows() + 1, snapshotRows);
    }

    /** Call every few seconds. */
    public void warnIfCleanupIsNear(String route) {
        if (timeLeft() < retention() / 4 && warnings.tryAcquire()) {
            LOG.warn(
                    "Route {} is {} minutes behind, and the server keeps changes for about {}. Cleanup may overtake it in {} minutes, and delete changes that the route has not read. Fix what delays the route, or raise the retention with sys.sp_cdc_change_job.",
                    route,
                    (long) lag() / 60,
                    (long) retention() / 60,
                    Math.max(0, (long) timeLeft() / 60));
        }
    }

    private static double seconds(@Nullable Duration time) {
        return time == null ? Double.NaN : Math.max(0, time.toMillis()) / 1000.0;
    }
}
