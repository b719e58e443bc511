package io.github.mssqlcdc.sqlserver.rowversion;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.Problem;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.sqlserver.CapturedColumn;
import io.github.mssqlcdc.sqlserver.Grants;
import io.github.mssqlcdc.sqlserver.InstanceCatalog;
import io.github.mssqlcdc.sqlserver.InstanceDefinition;
import io.github.mssqlcdc.sqlserver.Lookups;
import io.github.mssqlcdc.sqlserver.PageBudget;
import io.github.mssqlcdc.sqlserver.ServerFacts;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.SqlType;
import io.github.mssqlcdc.sqlserver.TableColumn;
import io.github.mssqlcdc.sqlserver.TableLoader;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The catalog of the tables that have a rowversion column. */
final class VersionedTables implements InstanceCatalog<VersionedTables.Definition> {
    // 189 is the id of the type, which the catalog calls timestamp. Creating or dropping an index moves modify_date.
    private static final String TABLES = """
            SELECT t.object_id, t.schema_id, s.name, t.name, t.modify_date, %s, c.column_id, MIN_ACTIVE_ROWVERSION()
            FROM sys.tables AS t
            JOIN sys.schemas AS s ON s.schema_id = t.schema_id
            JOIN sys.columns AS c ON c.object_id = t.object_id AND c.system_type_id = 189 AND c.is_computed = 0
            WHERE t.is_ms_shipped = 0%s
            ORDER BY t.object_id""";
    private static final String WITH_COLUMN =
            "SELECT object_id FROM sys.columns WHERE system_type_id = 189 AND is_computed = 0";
    private static final String LEADING_COLUMNS = """
            SELECT i.object_id, ic.column_id FROM sys.indexes AS i
            JOIN sys.index_columns AS ic ON ic.object_id = i.object_id AND ic.index_id = i.index_id
            WHERE i.object_id IN (%s) AND ic.key_ordinal = 1 AND i.is_disabled = 0 AND i.has_filter = 0""";

    private final Session session;
    private final SeenRowversions seen;

    /** A table, and the id of its rowversion column. */
    record Definition(CapturedTable table, int columnId) implements InstanceDefinition {
        @Override
        public String name() {
            return "rowversion column " + columnId + " of " + table.id();
        }
    }

    VersionedTables(Session session, SeenRowversions seen) {
        this.session = session;
        this.seen = seen;
    }

    @Override
    public @Nullable Problem whyDisabled(ServerFacts facts) {
        return facts.readOnly()
                ? Problem.of("Database " + facts.database()
                        + " is read-only here, as on a secondary replica, where MIN_ACTIVE_ROWVERSION() does not know the open transactions."
                        + " Connect to the primary, without applicationIntent=ReadOnly.")
                : null;
    }

    @Override
    public List<Listed<Definition>> list(@Nullable Collection<Integer> tableIds, @Nullable Position reached) {
        String only = tableIds == null ? "" : " AND t.object_id IN (" + Lookups.idList(tableIds) + ")";
        return session.list(
                TABLES.formatted(SqlType.UNMASKS, only),
                row -> new Listed<>(
                        new Definition(InstanceDefinition.CapturedTable.read(row, 1), row.getInt(7)),
                        RowversionPosition.endOf(1),
                        reached != null
                                && RowversionPosition.valueOf(reached) >= RowversionPosition.valueOf(row.getBytes(8))));
    }

    @Override
    public Set<Integer> capturedTables() {
        return Set.copyOf(session.list(WITH_COLUMN, row -> row.getInt(1)));
    }

    @Override
    public Wording howToEnableAny(ServerFacts facts, TableName table) {
        return Wording.of(
                "A new column locks the table while every row is written, and breaks an INSERT that lists no columns. Run: ALTER TABLE %s ADD [row_version] rowversion; %s",
                table.quoted(), createIndex(table, "row_version"));
    }

    @Override
    public List<Problem> howToEnable(ServerFacts facts, List<TableLoader.Draft> tables, List<String> instances) {
        return tables.stream()
                .map(table -> Problem.of(Wording.of(
                        "%s has no rowversion column. %s", table.name(), howToEnableAny(facts, table.name()))))
                .toList();
    }

    private static String createIndex(TableName table, String column) {
        return "CREATE INDEX [by_rowversion] ON " + table.quoted() + " (" + TableName.quote(column) + ");";
    }

    @Override
    public Loader<Definition> loader(List<Definition> definitions) {
        Map<Integer, List<Integer>> leading = Lookups.byId(
                session,
                LEADING_COLUMNS,
                definitions.stream().map(one -> one.table.id()).toList(),
                row -> row.getInt(2));
        return (definition, siblings, draft) -> load(
                definition,
                draft,
                leading.getOrDefault(definition.table.id(), List.of()).contains(definition.columnId));
    }

    private @Nullable Function<Position, CaptureInstance> load(
            Definition definition, TableLoader.Draft draft, boolean indexed) {
        TableColumn column = draft.columns().stream()
                .filter(one -> one.id() == definition.columnId)
                .findFirst()
                .orElseThrow(() -> new UnavailableException(draft.name() + " is being altered."));
        if (!indexed) {
            draft.problems()
                    .add(
                            "No index of " + draft.name() + " begins with " + column.name()
                                    + ", so each poll would scan the table. Add WITH (ONLINE = ON) if your edition supports online index operations. Run: ",
                            createIndex(draft.name(), column.name()));
        }
        if (column.type().masked()) {
            draft.problems()
                    .add(
                            "Column " + column.name() + " of " + draft.name()
                                    + " is masked, so the consumer cannot use the column to find changes. Run: ",
                            Grants.unmask(draft.facts().user()));
        }
        if (draft.isExcluded(column)) {
            draft.requireColumns(List.of(CapturedColumn.of(column)));
        }
        SourceTable table =
                draft.finish(draft.columns().stream().map(CapturedColumn::of).toList(), null, false);
        String hidden = table == null ? null : table.whyRowsMayBeHidden();
        if (hidden != null) {
            draft.garblesChanges(Wording.plain(hidden));
        }
        if (table == null || hidden != null) {
            return null;
        }
        VersionedTable versioned =
                new VersionedTable(session, definition.name(), table, column, new PageBudget(table.columns()), seen);
        return lowWater -> versioned;
    }
}
