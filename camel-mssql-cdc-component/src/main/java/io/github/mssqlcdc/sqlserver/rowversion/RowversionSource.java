package io.github.mssqlcdc.sqlserver.rowversion;

import io.github.mssqlcdc.change.GarbledChangesException;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.source.CaptureStatus;
import io.github.mssqlcdc.source.Catalog;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceOptions;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.SqlServerSource;
import io.github.mssqlcdc.support.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Reads a database by its rowversion columns, below the oldest one that is not yet committed. */
final class RowversionSource extends SqlServerSource<VersionedTables.Definition> {
    private static final String BOUNDS = "SELECT MIN_ACTIVE_ROWVERSION(), @@DBTS";
    private static final Duration STALLED_AFTER = Duration.ofMinutes(10);
    private static final int POLICY_CHECKS_PER_LOOK = 20;

    private final SeenRowversions seen;
    private final Clock clock;
    private long active;
    private boolean held;
    private long heldSince;
    private int nextPolicyCheck;
    private int policyChecksDue;

    RowversionSource(Session session, SeenRowversions seen, SourceOptions options, Clock clock) {
        super(session, new VersionedTables(session, seen), options, true, clock);
        this.seen = seen;
        this.clock = clock;
    }

    @Override
    public boolean seesDeletes() {
        return false;
    }

    @Override
    public String blindSpot() {
        return "Deletes are not seen: a deleted row is found only by a repeated snapshot.";
    }

    @Override
    protected boolean needsForkToSeeRestore() {
        return true;
    }

    @Override
    public Position beginning() {
        return RowversionPosition.endOf(0);
    }

    @Override
    protected Position newestOn(Session connection) {
        long[] bounds = connection
                .list(BOUNDS, row -> new long[] {
                    RowversionPosition.valueOf(row.getBytes(1)), RowversionPosition.valueOf(row.getBytes(2))
                })
                .get(0);
        if (connection.equals(session)) {
            heldSince = held && bounds[0] == active ? heldSince : clock.nanos();
            active = bounds[0];
            held = active <= bounds[1];
        }
        return RowversionPosition.endOf(bounds[0] - 1);
    }

    @Override
    public BooleanSupplier untilCaptured() {
        Position used = session.list(
                        BOUNDS, row -> RowversionPosition.endOf(RowversionPosition.valueOf(row.getBytes(2))))
                .get(0);
        return () -> !used.isAfter(newest());
    }

    @Override
    public Position latestPossible() {
        return RowversionPosition.endOf(Long.MAX_VALUE);
    }

    @Override
    protected Map<CaptureInstance, Position> probe(List<CaptureInstance> instances, Position after, Position upTo) {
        return probe(
                instances,
                "DECLARE @after binary(8) = ?, @to binary(8) = ?;",
                instance -> ((VersionedTable) instance).firstRowversion(),
                row -> {
                    byte[] first = row.getBytes(2);
                    return first == null ? null : RowversionPosition.endOf(RowversionPosition.valueOf(first) - 1);
                },
                RowversionPosition.bytes(RowversionPosition.valueOf(after.endsCommit() ? after : after.beforeCommit())),
                RowversionPosition.bytes(RowversionPosition.valueOf(upTo)));
    }

    @Override
    public History checkHistory(Checkpoint checkpoint, Position newest, boolean moved) {
        return new History(
                checkpoint, checkpoint.position().isAfter(newest) ? "its rowversion has gone backwards" : null);
    }

    /** Nothing tells which rowversions are from before the restore. */
    @Override
    public Position restorePoint(Checkpoint checkpoint, Position newest) {
        return beginning();
    }

    @Override
    public CaptureStatus observe(Checkpoint checkpoint, Position newest, @Nullable Catalog catalog) {
        if (catalog != null) {
            List<CaptureInstance> tables = catalog.instances().toList();
            if (seen.passTo(RowversionPosition.valueOf(checkpoint.position()))) {
                policyChecksDue = tables.size();
            }
            checkPolicies(tables);
        }
        return new CaptureStatus(
                null,
                held && clock.hasPassed(STALLED_AFTER, heldSince)
                        ? "A transaction has been open for "
                                + clock.since(heldSince).toMinutes()
                                + " minutes, and no later row can be read until it ends. Find the transaction with DBCC OPENTRAN."
                        : null,
                null);
    }

    /** A security policy can come without any change to its table. The tables take turns, and one that fails stays next. */
    private void checkPolicies(List<CaptureInstance> tables) {
        for (int i = 0; i < Math.min(tables.size(), POLICY_CHECKS_PER_LOOK) && policyChecksDue > 0; i++) {
            SourceTable table = ((VersionedTable) tables.get(nextPolicyCheck % tables.size())).table();
            String hidden = table.whyRowsMayBeHidden();
            if (hidden != null) {
                throw new GarbledChangesException(
                        Wording.plain(hidden), Set.of(table.schema().objectId()));
            }
            nextPolicyCheck = (nextPolicyCheck + 1) % tables.size();
            policyChecksDue--;
        }
    }
}
