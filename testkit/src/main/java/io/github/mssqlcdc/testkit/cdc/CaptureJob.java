package io.github.mssqlcdc.testkit.cdc;

import io.github.mssqlcdc.testkit.catalog.CaptureInstance;
import io.github.mssqlcdc.testkit.catalog.Catalog;
import io.github.mssqlcdc.testkit.catalog.Column;
import io.github.mssqlcdc.testkit.catalog.DdlEvent;
import io.github.mssqlcdc.testkit.catalog.Lsn;
import io.github.mssqlcdc.testkit.catalog.ServerClock;
import io.github.mssqlcdc.testkit.catalog.Table;
import io.github.mssqlcdc.testkit.error.SqlError;
import io.github.mssqlcdc.testkit.storage.Store;
import io.github.mssqlcdc.testkit.storage.StoreConnection;
import io.github.mssqlcdc.testkit.types.Datum;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Moves the log into the change tables, shortly after each commit. It takes the catalog's lock
 * before its own monitor, as the statements that call it do.
 */
public final class CaptureJob implements AutoCloseable {
    private static final Duration POLLING_INTERVAL = Duration.ofMillis(10);
    private static final Duration IDLE_INTERVAL = Duration.ofMinutes(5);

    private final Catalog catalog;
    private final Store store;
    private final TransactionLog log;
    private final ServerClock clock;
    private final StoreConnection connection;

    private volatile TimeMapping.@Nullable Entry newest;
    private volatile boolean running = true;
    private volatile boolean closed;
    private volatile @Nullable SqlError failure;

    public CaptureJob(Catalog catalog, Store store, TransactionLog log, ServerClock clock) {
        this.catalog = catalog;
        this.store = store;
        this.log = log;
        this.clock = clock;
        this.connection = store.connect();
    }

    public void schedule() {
        Thread thread = new Thread(this::poll, "cdc-simulator-capture");
        thread.setDaemon(true);
        thread.start();
    }

    public Optional<Lsn> maxLsn() {
        return Optional.ofNullable(newest).map(TimeMapping.Entry::lsn);
    }

    public synchronized Optional<Lsn> oldestLsn() {
        return mapping().flatMap(TimeMapping::oldest).map(TimeMapping.Entry::lsn);
    }

    /** Takes up the mapping table anew, after it was restored or dropped. */
    public synchronized void reload() {
        newest = mapping().flatMap(TimeMapping::newest).orElse(null);
    }

    synchronized void setRunning(boolean running) {
        this.running = running;
        failure = null;
    }

    /** Captures everything committed so far, or says why the job cannot. */
    public void catchUp() {
        scan();
        if (!catalog.server().isAgentRunning() && !log.unread().isEmpty()) {
            throw new IllegalStateException("SQL Server Agent is stopped. Call setAgentRunning(true).");
        } else if (!running && !log.unread().isEmpty()) {
            throw new IllegalStateException("The capture job is stopped. Run: EXEC sys.sp_cdc_start_job", failure);
        }
    }

    /** Captures everything committed so far, if the job is running. */
    public void scan() {
        try {
            while (catalog.read(this::captureUpToSchemaChange)) {
                catalog.change(this::captureSchemaChange);
            }
        } catch (SqlError e) {
            // A real job fails too, on a value that no longer fits its change table.
            failure = e;
            running = false;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        running = false;
        connection.close();
    }

    private void poll() {
        while (!closed) {
            scan();
            LockSupport.parkNanos(POLLING_INTERVAL.toNanos());
        }
    }

    /** One cycle, in one transaction. Returns whether it ended at a schema change. */
    private synchronized boolean captureUpToSchemaChange() {
        if (!running || !catalog.server().isAgentRunning()) {
            return false;
        }
        TimeMapping.Entry last = newest;
        if (last != null
                && log.unread().isEmpty()
                && last.time().plus(IDLE_INTERVAL).isBefore(clock.datetime())) {
            log.mark();
        }
        List<LogRecord> unread = log.unread();
        List<LogRecord> cycle = unread.stream()
                .takeWhile(record -> !(record instanceof LogRecord.SchemaChange))
                .toList();
        if (!cycle.isEmpty()) {
            capture(cycle);
        }
        catalog.jobs().addScan(unread.isEmpty());
        return cycle.size() < unread.size();
    }

    private void capture(List<LogRecord> cycle) {
        TimeMapping.Entry last = newest;
        try {
            for (LogRecord record : cycle) {
                boolean mapped = !(record instanceof LogRecord.Commit commit) || writeChanges(commit);
                if (mapped) {
                    last = mapping().map(mapping -> mapping.add(record)).orElse(null);
                }
            }
            connection.commit();
        } catch (SqlError e) {
            connection.rollback();
            throw e;
        }
        newest = last;
        log.truncate(cycle.size());
    }

    /** Returns whether the transaction left any row. */
    private boolean writeChanges(LogRecord.Commit commit) {
        byte[] commitLsn = commit.stamp().commit().bytes();
        Map<List<Integer>, List<ChangeTable>> targets = new HashMap<>();
        boolean written = false;
        long commandId = 0;
        for (RowChange change : commit.changes()) {
            commandId++;
            Table source = change.table();
            byte[] seqval = commit.stamp().begin().plus(change.sequence()).bytes();
            List<Integer> version = List.of(source.objectId(), source.layout());
            for (ChangeTable target : targets.computeIfAbsent(version, absent -> changeTables(source, commit))) {
                List<@Nullable Object[]> rows = target.rows(change, commitLsn, seqval, commandId);
                connection.insert(target.table(), rows);
                written |= !rows.isEmpty();
            }
        }
        return written;
    }

    private List<ChangeTable> changeTables(Table source, LogRecord record) {
        return instances(source, record).stream()
                .map(instance -> new ChangeTable(instance, catalog.changeTable(instance), source))
                .toList();
    }

    private List<CaptureInstance> instances(Table source, LogRecord record) {
        return catalog.instancesOf(source).stream()
                .filter(instance -> instance.enabledAt().isBefore(record.stamp().commit()))
                .toList();
    }

    private synchronized void captureSchemaChange() {
        List<LogRecord> unread = log.unread();
        if (running && !unread.isEmpty() && unread.get(0) instanceof LogRecord.SchemaChange change) {
            for (CaptureInstance instance : instances(change.table(), change)) {
                Column retyped = change.retyped();
                boolean columnUpdate = retyped != null && retype(instance, retyped);
                catalog.add(new DdlEvent(
                        instance.sourceId(),
                        instance.changeTableId(),
                        columnUpdate,
                        change.command(),
                        change.stamp().commit(),
                        change.stamp().commitTime()));
            }
            capture(List.of(change));
        }
    }

    /** Returns whether the instance captures the column. */
    private boolean retype(CaptureInstance instance, Column source) {
        int position = instance.position(source.id());
        if (position < 0) {
            return false;
        }
        Table old = catalog.changeTable(instance);
        Column column = old.columns().get(CaptureInstance.LEADING_COLUMNS + position);
        Table altered = old.replace(column.withType(source.type(), true).withAlias(source.alias()), clock.datetime());
        store.migrate(old, altered, added -> new Datum(added.type(), null));
        catalog.put(altered);
        return true;
    }

    private Optional<TimeMapping> mapping() {
        return catalog.mappingTable().map(table -> new TimeMapping(table, connection));
    }
}
