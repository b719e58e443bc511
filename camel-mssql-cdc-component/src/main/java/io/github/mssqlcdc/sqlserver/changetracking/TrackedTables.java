package io.github.mssqlcdc.sqlserver.changetracking;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.sqlserver.CapturedColumn;
import io.github.mssqlcdc.sqlserver.InstanceCatalog;
import io.github.mssqlcdc.sqlserver.InstanceDefinition;
import io.github.mssqlcdc.sqlserver.Problems;
import io.github.mssqlcdc.sqlserver.ServerFacts;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.TableLoader;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The catalog of Change Tracking: its tables, and the rights to them. */
final class TrackedTables implements InstanceCatalog<TrackingDefinition> {
    private static final String TABLES = """
            SELECT ct.object_id, t.schema_id, s.name, t.name, t.modify_date, ct.begin_version, t.create_date,
              CHANGE_TRACKING_MIN_VALID_VERSION(ct.object_id)
            FROM sys.change_tracking_tables AS ct
            JOIN sys.tables AS t ON t.object_id = ct.object_id
            JOIN sys.schemas AS s ON s.schema_id = t.schema_id
            ORDER BY ct.object_id""";
    private static final String TRACKED = "SELECT 1 FROM sys.change_tracking_tables WHERE object_id = ?";
    private static final String CURRENT = "SELECT CHANGE_TRACKING_CURRENT_VERSION()";

    private final Session session;

    TrackedTables(Session session) {
        this.session = session;
    }

    /** Null while tracking is off. */
    @Nullable
    Long currentVersion() {
        return session.first(CURRENT, row -> row.getObject(1, Long.class));
    }

    @Override
    public @Nullable String whyDisabled(ServerFacts facts) {
        return currentVersion() != null
                ? null
                : "Change Tracking is not enabled for database " + facts.database() + ". Run: ALTER DATABASE "
                        + TableName.quote(facts.database())
                        + " SET CHANGE_TRACKING = ON (CHANGE_RETENTION = 3 DAYS, AUTO_CLEANUP = ON);";
    }

    @Override
    public boolean preflight(ServerFacts facts, Problems problems) {
        String disabled = whyDisabled(facts);
        if (disabled != null) {
            problems.add(disabled);
        }
        return disabled == null;
    }

    @Override
    public List<Listed<TrackingDefinition>> list() {
        return session.list(TABLES, row -> {
            TrackingDefinition definition = new TrackingDefinition(
                    InstanceDefinition.CapturedTable.read(row, 1),
                    row.getLong(6),
                    row.getObject(7, LocalDateTime.class));
            // The changes after the minimum valid version are all there.
            Long minValid = row.getObject(8, Long.class);
            return new Listed<>(definition, minValid == null ? null : TrackingPosition.endOf(minValid + 1));
        });
    }

    @Override
    public boolean isCaptured(int tableId) {
        return session.exists(TRACKED, tableId);
    }

    @Override
    public String notCaptured(TableName table) {
        return table + " is not tracked. It needs a primary key.";
    }

    @Override
    public String enableTable(TableName table) {
        return "ALTER TABLE " + table.quoted() + " ENABLE CHANGE_TRACKING;";
    }

    @Override
    public @Nullable Function<Position, CaptureInstance> load(
            TrackingDefinition definition,
            List<TrackingDefinition> siblings,
            TableLoader.Draft draft,
            Problems problems) {
        String name = draft.name().quoted();
        if (!session.mayRead("ct.SYS_CHANGE_VERSION", "CHANGETABLE(CHANGES " + name + ", 0) AS ct")) {
            problems.add("The login cannot read the changes of " + draft.name()
                    + ". Run: GRANT SELECT, VIEW CHANGE TRACKING ON " + name + " TO " + TableName.quote(draft.user())
                    + ";");
        }
        List<CapturedColumn> columns = draft.columns().stream()
                .map(column -> new CapturedColumn(column.name(), column.id(), column.type(), column, false))
                .toList();
        SourceTable table = draft.finish(columns, null, problems);
        if (table == null) {
            return null;
        }
        TrackedTable changes = new TrackedTable(session, table);
        return lowWater -> new TrackingInstance(definition, table, changes, lowWater);
    }
}
