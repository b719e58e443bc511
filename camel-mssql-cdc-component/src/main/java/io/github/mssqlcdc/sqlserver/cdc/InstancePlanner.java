package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.sqlserver.CapturedColumn;
import io.github.mssqlcdc.sqlserver.Lookups;
import io.github.mssqlcdc.sqlserver.Platform;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.TableColumn;
import io.github.mssqlcdc.sqlserver.TableLoader;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out whether a table needs a new capture instance, and with which columns. */
record InstancePlanner(Session session, InstanceNames names) {
    private static final String CAPTURED =
            "SELECT object_id, column_id FROM cdc.captured_columns WHERE object_id IN (%s)";
    private static final String STATEMENTS =
            "SELECT ddl_command FROM cdc.ddl_history WHERE object_id = ? ORDER BY ddl_lsn";
    private static final String LAST_USED_ID = "SELECT max_column_id_used FROM sys.tables WHERE object_id = ?";
    private static final String HAS_INDEX = "SELECT 1 FROM sys.indexes WHERE object_id = ? AND name = ?";

    /** The column ids of each instance, by the id of its change table. */
    Map<Integer, List<Integer>> columnsOf(List<InstanceRow> instances) {
        return Lookups.byId(
                session,
                CAPTURED,
                instances.stream().map(InstanceRow::changeTableId).toList(),
                row -> row.getInt(2));
    }

    /** For a table without an instance. What stands in the way is added to the table's problems. */
    InstanceCall first(TableLoader.Draft table) {
        return enable(table, table.columns(), List.of(), null);
    }

    /** Null if the newest instance will do. Someone else's is followed only for a new column, because its place cannot be freed. */
    @Nullable
    InstanceCall next(TableLoader.Draft table, InstanceRow newest, List<Integer> ids) {
        boolean own = names.isOwn(newest.name());
        int firstAdded = own ? names.lastColumnId(newest.name()) + 1 : firstAdded(table, newest, ids);
        List<TableColumn> added = table.columns().stream()
                .filter(column -> column.id() >= firstAdded && isWanted(table, column))
                .toList();
        boolean stale =
                own && !table.columns().stream().map(TableColumn::id).toList().containsAll(ids);
        if (added.isEmpty() && !stale) {
            return null;
        }
        return enable(
                table,
                table.columns().stream()
                        .filter(column -> ids.contains(column.id()) || column.id() >= firstAdded)
                        .toList(),
                ids,
                newest);
    }

    private int firstAdded(TableLoader.Draft table, InstanceRow instance, List<Integer> captured) {
        if (instance.statements() == 0) {
            return Integer.MAX_VALUE;
        }
        List<String> statements =
                session.list(STATEMENTS, row -> String.valueOf(row.getString(1)), instance.changeTableId());
        // Read after the statements, so that it covers them all.
        Integer lastUsedId = session.first(LAST_USED_ID, row -> row.getInt(1), instance.tableId());
        return lastUsedId == null
                ? Integer.MAX_VALUE
                : Math.max(
                        AddedColumns.firstId(statements, table.columns(), lastUsedId),
                        captured.stream().mapToInt(id -> id + 1).max().orElse(0));
    }

    static List<String> uncaptured(TableLoader.Draft table, List<Integer> ids) {
        return table.columns().stream()
                .filter(column -> isWanted(table, column) && !ids.contains(column.id()))
                .map(TableColumn::name)
                .toList();
    }

    /** CDC has no values of a computed column. */
    private static boolean isWanted(TableLoader.Draft table, TableColumn column) {
        return !table.isExcluded(column) && !column.computed();
    }

    private InstanceCall enable(
            TableLoader.Draft table,
            List<TableColumn> allowed,
            Collection<Integer> captured,
            @Nullable InstanceRow model) {
        // The server demands the key. If that is excluded, the check says so.
        List<TableColumn> columns = allowed.stream()
                .filter(column -> isWanted(table, column) || table.keyColumns().contains(column))
                .toList();
        check(table, columns, captured);
        String index = keyIndex(table, model);
        int lastColumnId =
                table.columns().stream().mapToInt(TableColumn::id).max().orElse(0);
        return InstanceCall.enable(
                table.name(),
                names.next(table.name(), lastColumnId, model == null || names.isOriginal(model.name())),
                columns,
                model,
                index);
    }

    /** A further instance keeps the key of the one before it, so that a new column never changes a table's key. */
    private @Nullable String keyIndex(TableLoader.Draft table, @Nullable InstanceRow model) {
        if (model == null) {
            return table.substituteKey();
        }
        return model.index() != null && session.exists(HAS_INDEX, model.tableId(), model.index())
                ? model.index()
                : null;
    }

    /** An instance must neither stop the stream nor make the application's writes fail. */
    private void check(TableLoader.Draft table, List<TableColumn> columns, Collection<Integer> captured) {
        columns.forEach(column -> CdcLoader.checkCodePage(column, table));
        table.finish(columns.stream().map(CapturedColumn::of).toList(), null, true);
        List<String> large = LargeValues.among(columns.stream()
                .filter(column -> !captured.contains(column.id()))
                .toList());
        if (!large.isEmpty() && !LargeValues.areAllowed(session)) {
            table.problems()
                    .add(Wording.of(
                            "%s has large values in %s. %s Or add those columns to {excludeColumns}.",
                            table.name(),
                            String.join(", ", large),
                            LargeValues.remedy(Platform.of(session, table.facts()))
                                    .wording()));
        }
    }
}
