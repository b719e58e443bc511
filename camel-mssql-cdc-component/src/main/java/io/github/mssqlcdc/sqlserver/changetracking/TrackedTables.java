package io.github.mssqlcdc.sqlserver.changetracking;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.Problem;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.sqlserver.CapturedColumn;
import io.github.mssqlcdc.sqlserver.InstanceCatalog;
import io.github.mssqlcdc.sqlserver.InstanceDefinition;
import io.github.mssqlcdc.sqlserver.Lookups;
import io.github.mssqlcdc.sqlserver.ServerFacts;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.SqlType;
import io.github.mssqlcdc.sqlserver.TableLoader;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The catalog of Change Tracking: its tables, and the rights to them. */
final class TrackedTables implements InstanceCatalog<TrackingDefinition> {
    private static final String TABLES = """
            SELECT ct.object_id, t.schema_id, s.name, t.name, t.modify_date, %s, ct.begin_version, t.create_date,
              CHANGE_TRACKING_MIN_VALID_VERSION(ct.object_id), CHANGE_TRACKING_CURRENT_VERSION(),
              CASE WHEN ct.begin_version = CHANGE_TRACKING_CURRENT_VERSION() AND EXISTS (SELECT 1 FROM sys.partitions AS p
                WHERE p.object_id = ct.object_id AND p.index_id IN (0, 1) AND p.rows > 0) THEN 1 ELSE 0 END
            FROM sys.change_tracking_tables AS ct
            JOIN sys.tables AS t ON t.object_id = ct.object_id
            JOIN sys.schemas AS s ON s.schema_id = t.schema_id%s
            ORDER BY ct.object_id""";
    private static final String TRACKED = "SELECT object_id FROM sys.change_tracking_tables";
    private static final String CURRENT = "SELECT CHANGE_TRACKING_CURRENT_VERSION()";

    private final Session session;

    TrackedTables(Session session) {
        this.session = session;
    }

    /** Null while tracking is off. */
    static @Nullable Long currentVersion(Session session) {
        return session.first(CURRENT, row -> row.getObject(1, Long.class));
    }

    @Override
    public @Nullable Problem whyDisabled(ServerFacts facts) {
        if (facts.readOnly()) {
            return Problem.of(
                    "Database " + facts.database()
                            + " is read-only here, as on a secondary replica, where Change Tracking shows no changes. Connect to the primary, without applicationIntent=ReadOnly.");
        }
        return currentVersion(session) != null
                ? null
                : Problem.fixedBy(
                        "Change Tracking is not enabled for database " + facts.database() + ". Run: ",
                        "ALTER DATABASE "
                                + TableName.quote(facts.database())
                                + " SET CHANGE_TRACKING = ON (CHANGE_RETENTION = 3 DAYS, AUTO_CLEANUP = ON);");
    }

    @Override
    public List<Listed<TrackingDefinition>> list(@Nullable Collection<Integer> tableIds, @Nullable Position reached) {
        String only = tableIds == null ? "" : "\nWHERE ct.object_id IN (" + Lookups.idList(tableIds) + ")";
        return session.list(TABLES.formatted(SqlType.UNMASKS, only), row -> {
            TrackingDefinition definition = new TrackingDefinition(
                    InstanceDefinition.CapturedTable.read(row, 1),
                    row.getLong(7),
                    row.getObject(8, LocalDateTime.class),
                    row.getInt(11) == 1);
            // The changes after the minimum valid version are all there.
            Long minValid = row.getObject(9, Long.class);
            return new Listed<>(
                    definition,
                    minValid == null ? null : TrackingPosition.endOf(minValid + 1),
                    reached != null && TrackingPosition.versionOf(reached) > row.getLong(10));
        });
    }

    @Override
    public Set<Integer> capturedTables() {
        return Set.copyOf(session.list(TRACKED, row -> row.getInt(1)));
    }

    @Override
    public Wording howToEnableAny(ServerFacts facts, TableName table) {
        return Wording.of("Run: %s", enable(table));
    }

    @Override
    public List<Problem> howToEnable(ServerFacts facts, List<TableLoader.Draft> tables, List<String> instances) {
        return tables.stream()
                .map(table -> table.keyColumns().isEmpty()
                        ? Problem.of(
                                table.name()
                                        + " is not tracked. Change Tracking needs a primary key, so add a primary key, or leave the table out.")
                        : Problem.fixedBy(
                                table.name() + " is not tracked. Run: ",
                                enable(table.name()) + (facts.user().equals("dbo") ? "" : " " + grant(table))))
                .toList();
    }

    private static String enable(TableName table) {
        return "ALTER TABLE " + table.quoted() + " ENABLE CHANGE_TRACKING;";
    }

    private static String grant(TableLoader.Draft table) {
        return "GRANT VIEW CHANGE TRACKING ON " + table.name().quoted() + " TO "
                + TableName.quote(table.facts().user()) + ";";
    }

    @Override
    public Loader<TrackingDefinition> loader(List<TrackingDefinition> definitions) {
        return (definition, siblings, draft) -> load(definition, draft);
    }

    private @Nullable Function<Position, CaptureInstance> load(TrackingDefinition definition, TableLoader.Draft draft) {
        String name = draft.name().quoted();
        draft.requireRight(
                "ct.SYS_CHANGE_VERSION",
                "CHANGETABLE(CHANGES " + name + ", 0) AS ct",
                Problem.fixedBy("The login cannot read the changes of " + draft.name() + ". Run: ", grant(draft)));
        List<CapturedColumn> columns =
                draft.columns().stream().map(CapturedColumn::of).toList();
        SourceTable table = draft.finish(columns, null, false);
        if (table == null) {
            return null;
        }
        TrackedTable changes = new TrackedTable(session, table);
        FirstRows firstRows = new FirstRows(session, definition, changes);
        return lowWater -> new TrackingInstance(definition, table, changes, firstRows, lowWater);
    }
}
