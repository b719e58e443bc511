package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.LastCommit;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.source.CaptureStatus;
import io.github.mssqlcdc.source.Catalog;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceOptions;
import io.github.mssqlcdc.sqlserver.SqlServerSource;
import io.github.mssqlcdc.support.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Reads a database by Change Data Capture, and tells a restore by its log of commits. */
final class CdcSource extends SqlServerSource<CdcDefinition> {
    // What sys.fn_cdc_get_max_lsn() returns. Frequent calls of the function are suspected of compile locks.
    private static final String MAX_LSN = "SELECT MAX(start_lsn) FROM cdc.lsn_time_mapping";

    private final TimeMapping mapping;
    private final CaptureMonitor monitor;
    private final DdlLog ddl;
    private final @Nullable CaptureManager manager;

    CdcSource(
            Session session,
            TimeMapping mapping,
            CdcInstances instances,
            @Nullable InstanceNames names,
            SourceOptions options,
            boolean readsTables,
            Clock clock) {
        super(session, instances, options, readsTables, clock);
        this.manager = names == null ? null : new CaptureManager(session, wantedTables(), names);
        this.mapping = mapping;
        this.monitor = new CaptureMonitor(session, mapping, clock);
        this.ddl = new DdlLog(session);
    }

    TimeMapping mapping() {
        return mapping;
    }

    @Override
    public void resume(Checkpoint saved) {
        super.resume(saved);
        if (manager != null) {
            manager.resume(saved);
        }
    }

    @Override
    public void maintain(@Nullable Checkpoint saved) {
        if (manager != null) {
            manager.look(facts(), saved);
        }
    }

    @Override
    public boolean awaitsMaintenance() {
        return manager != null && manager.awaitsCheckpoint();
    }

    @Override
    public Position beginning() {
        return CdcPosition.endOf(Lsn.ZERO);
    }

    @Override
    protected Position newestOn(Session connection) {
        return CdcPosition.endOf(
                Objects.requireNonNullElse(connection.first(MAX_LSN, row -> Lsn.read(row, 1)), Lsn.ZERO));
    }

    @Override
    protected Map<CaptureInstance, Position> probe(List<CaptureInstance> instances, Position after, Position upTo) {

        Lsn from = CdcPosition.commitOf(after);
        return probe(
                instances,
                "DECLARE @from binary(10) = ?, @to binary(10) = ?;",
                instance -> ((CdcInstance) instance).changeTable().firstCommit(),
                row -> {
                    Lsn first = Lsn.read(row, 2);
                    return first == null ? null : CdcPosition.endOf(first.previous());
                },
                (after.endsCommit() ? from.next() : from).bytes(),
                CdcPosition.commitOf(upTo).bytes());
    }

    /** After a restore, new commits use the old LSNs again. The last one that was seen is then gone, or no longer the last. */
    @Override
    public History checkHistory(Checkpoint checkpoint, Position newest, boolean moved) {
        Lsn max = CdcPosition.commitOf(newest);
        LastCommit seen = checkpoint.lastCommit();
        Lsn seenLsn = seen == null ? Lsn.ZERO : Lsn.parse(seen.lsn());
        Lsn reached = seenLsn.max(CdcPosition.commitOf(checkpoint.position()));
        if (reached.isAfter(max)) {
            throw new UnavailableException(
                    "Waiting for the server: its max LSN is " + max + ", below " + reached
                            + ", which this consumer has reached. The server may be a replica that lags, or the database may have been restored.");
        }
        if (!moved) {
            return new History(checkpoint, null);
        }
        TimeMapping.LastCommits commits = mapping.lastCommits(reached, max);
        LastCommit now = commits.earlier();
        boolean intact = Objects.equals(seen, now)
                || (seen != null && (now == null || seenLsn.isAfter(Lsn.parse(now.lsn()))) && wasCleanedAway(seenLsn));
        return new History(
                commits.later() == null ? checkpoint : checkpoint.withLastCommit(commits.later()),
                intact ? null : "its last commit up to LSN " + reached + " is no longer the one that was read");
    }

    private boolean wasCleanedAway(Lsn commit) {
        return catalog()
                .instances()
                .allMatch(instance -> CdcPosition.commitOf(instance.lowWater()).isAfter(commit));
    }

    /** What was committed after the restore has a later time than anything seen before it, whatever its LSN. */
    @Override
    public Position restorePoint(Checkpoint checkpoint, Position newest) {
        LastCommit seen = checkpoint.lastCommit();
        Lsn fresh = seen == null ? Lsn.ZERO : mapping.firstLsnAfter(seen.time());
        return fresh == null ? newest : CdcPosition.endOf(fresh.previous());
    }

    @Override
    public Checkpoint withHistory(Checkpoint checkpoint, Position newest) {
        Lsn max = CdcPosition.commitOf(newest);
        return checkpoint.withLastCommit(mapping.lastCommits(max, max).later());
    }

    @Override
    public @Nullable Instant commitTime(Position position) {
        return mapping.instantOf(CdcPosition.commitOf(position));
    }

    /** Capture goes in the order of the log, so a later commit that it has mapped proves it too. An idle server maps one every five minutes. */
    @Override
    public BooleanSupplier untilCaptured() {
        Instant now = mapping.now();
        BooleanSupplier drained = LogScans.untilDrained(session);
        return () -> {
            Instant mapped = commitTime(newest());
            return (mapped != null && mapped.isAfter(now.plusMillis(10))) || drained.getAsBoolean();
        };
    }

    @Override
    public @Nullable Duration reportedDelay() {
        return LogScans.latency(session);
    }

    @Override
    public CaptureStatus observe(Checkpoint checkpoint, Position newest, @Nullable Catalog catalog) {
        Lsn max = CdcPosition.commitOf(newest);
        monitor.look(max, checkpoint.lastCommit());
        if (catalog != null) {
            monitor.check(max, catalog, facts());
            ddl.catchUp(CdcPosition.commitOf(checkpoint.position()), max, catalog);
        }
        return monitor.status();
    }
}
