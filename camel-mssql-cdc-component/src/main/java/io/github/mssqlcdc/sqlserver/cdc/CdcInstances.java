package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.sqlserver.CapturedColumn;
import io.github.mssqlcdc.sqlserver.Grants;
import io.github.mssqlcdc.sqlserver.InstanceCatalog;
import io.github.mssqlcdc.sqlserver.InstanceDefinition;
import io.github.mssqlcdc.sqlserver.Problems;
import io.github.mssqlcdc.sqlserver.ServerFacts;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.SqlType;
import io.github.mssqlcdc.sqlserver.TableColumn;
import io.github.mssqlcdc.sqlserver.TableLoader;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The catalog of Change Data Capture: its instances and their columns, and the rights to them. */
final class CdcInstances implements InstanceCatalog<CdcDefinition> {
    private static final Logger LOG = LoggerFactory.getLogger(CdcInstances.class);
    private static final List<String> CDC_TABLES =
            List.of("change_tables", "captured_columns", "lsn_time_mapping", "ddl_history");
    private static final String INSTANCES = """
            SELECT ct.source_object_id, t.schema_id, s.name, t.name, t.modify_date,
              ct.object_id, ct.capture_instance, ct.create_date, ct.index_name, c.modify_date, ct.role_name, ct.start_lsn
            FROM cdc.change_tables AS ct
            LEFT JOIN sys.tables AS t ON t.object_id = ct.source_object_id
            LEFT JOIN sys.schemas AS s ON s.schema_id = t.schema_id
            LEFT JOIN sys.tables AS c ON c.object_id = ct.object_id
            ORDER BY ct.source_object_id, ct.create_date, ct.start_lsn""";
    // On Azure, the catalog has a collation of its own. A computed column is always NULL in a change table.
    private static final String COLUMNS = "SELECT cc.column_name, cc.column_ordinal, " + SqlType.COLUMNS + """
            , cc.column_id, cc.masking_function
            FROM cdc.captured_columns AS cc
            JOIN sys.columns AS c ON c.object_id = cc.object_id
              AND c.name COLLATE DATABASE_DEFAULT = cc.column_name COLLATE DATABASE_DEFAULT
            WHERE cc.object_id = ? AND (cc.is_computed IS NULL OR cc.is_computed = 0)
            ORDER BY cc.column_ordinal""";
    private static final String CAPTURED = "SELECT 1 FROM sys.tables WHERE object_id = ? AND is_tracked_by_cdc = 1";
    private static final String COMMAND_ID =
            "SELECT 1 FROM sys.columns WHERE object_id = ? AND name = N'__$command_id'";
    private static final String IN_ROLE = "SELECT 1 WHERE IS_MEMBER(?) = 1 OR IS_MEMBER('db_owner') = 1";

    private final Session session;
    private final TimeMapping mapping;
    private final Set<String> reported = new HashSet<>();

    CdcInstances(Session session, TimeMapping mapping) {
        this.session = session;
        this.mapping = mapping;
    }

    @Override
    public @Nullable String whyDisabled(ServerFacts facts) {
        return facts.cdcEnabled()
                ? null
                : "CDC is not enabled for database " + facts.database() + ". Run: "
                        + CdcRemedies.enableDatabase(facts.database());
    }

    @Override
    public boolean preflight(ServerFacts facts, Problems problems) {
        String disabled = whyDisabled(facts);
        if (disabled != null) {
            if (facts.editionLacksCdc()) {
                problems.add(
                        "SQL Server " + facts.edition() + " has no CDC. It takes Standard, Enterprise, Developer or"
                                + " Azure SQL. Here, use captureMethod=changeTracking.");
            }
            problems.add(disabled);
            return false;
        }
        if (!CDC_TABLES.stream().allMatch(table -> session.mayRead("1", "cdc." + table))) {
            problems.add("The login cannot read schema cdc. Run: " + Grants.selectOnSchema("cdc", facts.user()));
            return false;
        }
        return true;
    }

    /** A stopped Agent is an outage, and the backlog can still be read. */
    @Override
    public Optional<String> warning(ServerFacts facts) {
        return Objects.equals(Diagnostics.agentIsStopped(session, facts), true)
                ? Optional.of(
                        "SQL Server Agent is stopped, so no change is captured. Start its service (in a container, set"
                                + " MSSQL_AGENT_ENABLED=true), then run: EXEC sys.sp_cdc_start_job @job_type = N'capture';")
                : Optional.empty();
    }

    @Override
    public List<Listed<CdcDefinition>> list() {
        return session.list(INSTANCES, row -> {
            CdcDefinition definition = new CdcDefinition(
                    InstanceDefinition.CapturedTable.read(row, 1),
                    row.getInt(6),
                    row.getString(7),
                    row.getObject(8, LocalDateTime.class),
                    row.getString(9),
                    row.getObject(10, LocalDateTime.class),
                    row.getString(11));
            Lsn lowWater = Lsn.read(row, 12);
            return new Listed<>(definition, lowWater == null ? null : CdcPosition.endOf(lowWater));
        });
    }

    @Override
    public boolean isCaptured(int tableId) {
        return session.exists(CAPTURED, tableId);
    }

    @Override
    public String notCaptured(TableName table) {
        return table + " has no capture instance.";
    }

    @Override
    public String enableTable(TableName table) {
        return CdcRemedies.enableTable(table);
    }

    @Override
    public @Nullable Function<Position, CaptureInstance> load(
            CdcDefinition definition, List<CdcDefinition> siblings, TableLoader.Draft draft, Problems problems) {
        if (!mayRead(definition, draft.user(), problems)) {
            return null;
        }
        List<CapturedColumn> columns = columns(definition, draft.columns());
        List<TableColumn> missing = draft.columns().stream()
                .filter(column ->
                        !draft.isExcluded(column) && columns.stream().noneMatch(one -> column.equals(one.source())))
                .toList();
        draft.keyColumns().stream()
                .filter(missing::contains)
                .forEach(column -> problems.add(keyIsNotCaptured(draft.name(), definition, column)));
        SourceTable table = draft.finish(columns, definition.name(), problems);
        if (table == null) {
            return null;
        }
        if (definition.equals(siblings.get(siblings.size() - 1))) {
            reportMissing(draft.name(), missing, siblings);
        }
        ChangeTable changeTable = new ChangeTable(session, mapping, definition.name(), table);
        return lowWater -> new CdcInstance(definition, table, changeTable, mapping, lowWater);
    }

    private boolean mayRead(CdcDefinition definition, String user, Problems problems) {
        // A direct read would bypass the gating role, which is not what its owner meant.
        String role = definition.role();
        if (role != null && !session.exists(IN_ROLE, role)) {
            problems.add("The login is outside role " + role + ", which guards capture instance " + definition.name()
                    + ". Run: " + CdcRemedies.joinRole(role, user));
        }
        String changeTable = ChangeTable.nameOf(definition.name());
        if (!session.mayRead("[__$start_lsn]", changeTable)) {
            problems.add("The login cannot read " + changeTable + ". Run: " + Grants.select(changeTable, user));
            return false;
        }
        if (!session.exists(COMMAND_ID, definition.changeTableId())) {
            problems.add(changeTable + " has no __$command_id, without which its changes cannot be ordered. Update the"
                    + " server, then run: EXEC sys.sp_cdc_vupgrade;");
        }
        return true;
    }

    private List<CapturedColumn> columns(CdcDefinition definition, List<TableColumn> sources) {
        Map<Integer, TableColumn> byId = sources.stream().collect(Collectors.toMap(TableColumn::id, column -> column));
        return session.list(
                COLUMNS,
                row -> new CapturedColumn(
                        row.getString(1),
                        row.getInt(2),
                        SqlType.read(row, 3),
                        byId.get(row.getInt(7)),
                        row.getString(8) != null),
                definition.changeTableId());
    }

    private static String keyIsNotCaptured(TableName table, CdcDefinition definition, TableColumn column) {
        return column.computed()
                ? "The key of " + table + " has the computed column " + column.name() + ", which CDC does not capture."
                        + " Enable the table with @index_name set to a unique index of plain columns."
                : "Capture instance " + definition.name() + " lacks " + column.name() + ", a part of the key of "
                        + table
                        + ". Run: " + CdcRemedies.disableInstance(table, definition.name()) + " "
                        + CdcRemedies.enableLike(table, definition, definition.name());
    }

    private void reportMissing(TableName table, List<TableColumn> missing, List<CdcDefinition> instances) {
        List<String> names = missing.stream()
                .filter(column -> !column.computed())
                .map(TableColumn::name)
                .toList();
        if (!names.isEmpty() && reported.add(table + " " + names)) {
            LOG.warn(
                    "{} has columns that are not captured, and so not delivered: {}. Add them to excludeColumns or, to capture them, run: {}",
                    table,
                    String.join(", ", names),
                    CdcRemedies.addInstance(table, instances));
        }
    }
}
