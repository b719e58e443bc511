package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.Problem;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.sqlserver.CapturedColumn;
import io.github.mssqlcdc.sqlserver.Grants;
import io.github.mssqlcdc.sqlserver.InstanceCatalog;
import io.github.mssqlcdc.sqlserver.Lookups;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.SqlType;
import io.github.mssqlcdc.sqlserver.TableColumn;
import io.github.mssqlcdc.sqlserver.TableLoader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks capture instances, their columns and the rights to them. It reads the catalog once for all. */
final class CdcLoader implements InstanceCatalog.Loader<CdcDefinition> {

    // On Azure, the catalog has a collation of its own. A computed column is always NULL in a change table.
    private static final String COLUMNS = "SELECT cc.object_id, cc.column_name, cc.column_ordinal, cc.column_id, "
            + SqlType.columns("(c.is_masked = 1 OR cc.masking_function IS NOT NULL)") + """

            FROM cdc.captured_columns AS cc
            JOIN sys.columns AS c ON c.object_id = cc.object_id
              AND c.name COLLATE DATABASE_DEFAULT = cc.column_name COLLATE DATABASE_DEFAULT
            WHERE cc.object_id IN (%s) AND (cc.is_computed IS NULL OR cc.is_computed = 0)
            ORDER BY cc.object_id, cc.column_ordinal""";
    private static final String COMMAND_ID =
            "SELECT object_id FROM sys.columns WHERE object_id IN (%s) AND name = N'__$command_id'";
    // For dbo, IS_MEMBER is 0 for every role.
    private static final String IN_ROLE =
            "CASE WHEN IS_MEMBER(?) = 1 OR IS_MEMBER('db_owner') = 1 OR USER_NAME() = N'dbo' THEN 1 END";

    private final Session session;
    private final TimeMapping mapping;

    private final @Nullable InstanceNames names;
    private final Map<Integer, List<StoredColumn>> stored;
    private final Set<Integer> withCommandId;
    private final Set<String> roles;

    private record StoredColumn(String name, int ordinal, int sourceId, SqlType type) {}

    /**
     * Reads what the definitions have in the catalog.
     *
     * @param names null unless the consumer manages its instances
     */
    CdcLoader(Session session, TimeMapping mapping, List<CdcDefinition> definitions, @Nullable InstanceNames names) {

        List<Integer> ids =
                definitions.stream().map(CdcDefinition::changeTableId).toList();
        this.session = session;
        this.mapping = mapping;

        this.names = names;
        this.stored = Lookups.byId(
                session,
                COLUMNS,
                ids,
                row -> new StoredColumn(row.getString(2), row.getInt(3), row.getInt(4), SqlType.read(row, 5)));
        this.withCommandId = Lookups.byId(session, COMMAND_ID, ids, row -> true).keySet();
        this.roles = Lookups.each(
                        session,
                        IN_ROLE,
                        definitions.stream()
                                .flatMap(one -> Stream.ofNullable(one.role()))
                                .toList(),
                        role -> role)
                .keySet();
    }

    @Override
    public @Nullable Function<Position, CaptureInstance> load(
            CdcDefinition definition, List<CdcDefinition> siblings, TableLoader.Draft draft) {
        Map<Integer, TableColumn> sources =
                draft.columns().stream().collect(Collectors.toMap(TableColumn::id, column -> column));
        List<CapturedColumn> columns = stored.getOrDefault(definition.changeTableId(), List.of()).stream()
                .map(column -> new CapturedColumn(
                        column.name, column.ordinal, column.type, column.sourceId, sources.get(column.sourceId)))
                .toList();
        if (!checkRights(definition, draft, columns)) {
            return null;
        }
        if (!stored.containsKey(definition.changeTableId())) {
            throw new UnavailableException(
                    "Capture instance " + definition.name() + " has no columns. If enabling it has failed, run: "
                            + CdcRemedies.disableInstance(draft.name(), definition.name()));
        }
        Map<Boolean, List<TableColumn>> captured = draft.columns().stream()
                .filter(column -> !draft.isExcluded(column))
                .collect(Collectors.partitioningBy(
                        column -> columns.stream().anyMatch(one -> column.equals(one.source()))));
        captured.getOrDefault(true, List.of()).forEach(column -> checkCodePage(column, draft));
        SourceTable table = draft.finish(columns, definition.name(), true);
        if (table == null) {
            return null;
        }
        if (definition.equals(siblings.get(siblings.size() - 1))) {
            warnOfMissing(draft, captured.getOrDefault(false, List.of()), siblings);
        }
        ChangeTable changeTable = new ChangeTable(session, mapping, definition.name(), table);
        List<String> uncaptured = captured.getOrDefault(false, List.of()).stream()
                .filter(column -> !column.computed())
                .map(TableColumn::name)
                .toList();
        boolean managed = names != null && names.isOwn(definition.name());
        boolean original = names != null && names.isOriginal(definition.name());
        return lowWater ->
                new CdcInstance(definition, table, changeTable, mapping, lowWater, uncaptured, managed, original);
    }

    /** Returns false if the login cannot even see the change table. */
    private boolean checkRights(CdcDefinition definition, TableLoader.Draft draft, List<CapturedColumn> columns) {
        String user = draft.facts().user();
        // A direct read would bypass the gating role, which is not what its owner meant.
        String role = definition.role();
        if (role != null && !roles.contains(role)) {
            draft.problems()
                    .add(
                            "The login is outside role " + role + ", which guards capture instance " + definition.name()
                                    + ". Run: ",
                            CdcRemedies.joinRole(role, user));
        }
        String changeTable = ChangeTable.nameOf(definition.name());
        Problem unreadable =
                Problem.fixedBy("The login cannot read " + changeTable + ". Run: ", Grants.select(changeTable, user));
        if (definition.changeTableAltered() == null) {
            draft.problems().add(unreadable);
            return false;
        }
        draft.requireRight(
                columns.stream()
                        .filter(column -> column.source() != null && !draft.isExcluded(column.source()))
                        .map(column -> ", CASE WHEN " + TableName.quote(column.name()) + " IS NULL THEN 0 ELSE 1 END")
                        .collect(Collectors.joining("", "[__$start_lsn]", "")),
                changeTable,
                unreadable.followedBy(
                        Wording.of(" If a column is denied there on purpose, add it to {excludeColumns} instead.")));
        if (!withCommandId.contains(definition.changeTableId())) {
            draft.problems()
                    .add(changeTable + " has no __$command_id, without which its changes cannot be ordered. Update the"
                            + " server, then run: EXEC sys.sp_cdc_vupgrade;");
        }
        return true;
    }

    /** Capture passes each value through a variable, which has the database's code page. */
    static void checkCodePage(TableColumn column, TableLoader.Draft draft) {
        int database = draft.facts().codePage();
        if (column.type().hasCodePage() && column.codePage() != database) {
            draft.garblesChanges(Wording.of(
                    "Column %s of %s has code page %s and the database has %s, so CDC garbles its text. Make it nvarchar. With {startFrom=snapshot}, the table is then copied again after the changes that are already garbled. Or %suse {captureMethod=changeTracking} with a new checkpoint.",
                    column.name(),
                    draft.name(),
                    column.codePage(),
                    database,
                    draft.keyColumns().contains(column) ? "" : Wording.of("add it to {excludeColumns}, or ")));
        }
    }

    private void warnOfMissing(TableLoader.Draft table, List<TableColumn> missing, List<CdcDefinition> instances) {
        List<TableColumn> capturable =
                missing.stream().filter(column -> !column.computed()).toList();
        String index = table.substituteKey();
        if (index != null) {
            table.problems()
                    .warn(Wording.of(
                            "%s is read as a table without a key, because its capture instance was made without @index_name. Its unique index %s can be the key of a new instance. %s",
                            table.name(), index, addInstance(table, capturable, instances)));
        } else if (table.keyColumns().stream().anyMatch(missing::contains)) {
            table.problems()
                    .warn(table.name() + " is read as a table without a key, because a part of its key is not captured."
                            + (table.keyColumns().stream().anyMatch(TableColumn::computed)
                                    ? " CDC captures no computed column. For a key, add a capture instance whose @index_name is a unique index of plain columns."
                                    : ""));
        }
        if (!capturable.isEmpty() && names == null) {
            table.problems()
                    .warn(Wording.of(
                            "%s has columns that are not captured, and so not delivered: %s. Add them to {excludeColumns}. You can capture them instead. %s",
                            table.name(),
                            capturable.stream().map(TableColumn::name).collect(Collectors.joining(", ")),
                            addInstance(table, capturable, instances)));
        }
    }

    /** @param added the columns that only the new instance has */
    private Wording addInstance(TableLoader.Draft table, List<TableColumn> added, List<CdcDefinition> instances) {
        return Wording.of(
                "%s%sRun: %s",
                LargeValues.among(added).isEmpty()
                        ? Wording.EMPTY
                        : LargeValues.remedyIfLimited(session, table.facts()),
                CdcRemedies.rebuildFor(table.name(), added),
                CdcRemedies.addInstance(table, instances));
    }
}
