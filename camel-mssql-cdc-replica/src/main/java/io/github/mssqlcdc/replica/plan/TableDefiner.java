package io.github.mssqlcdc.replica.plan;

import io.github.mssqlcdc.change.OmittedColumn;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.replica.spi.OwnRows;
import io.github.mssqlcdc.replica.spi.ReplicaTable;
import io.github.mssqlcdc.replica.spi.SchemaChange;
import io.github.mssqlcdc.replica.spi.StoredTable;
import io.github.mssqlcdc.replica.spi.TableState;
import io.github.mssqlcdc.replica.spi.TargetType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the replica's tables fit their source, and remembers what it has made. */
final class TableDefiner {
    private static final Logger LOG = LoggerFactory.getLogger(TableDefiner.class);

    private final Map<String, Defined> byStateId = new ConcurrentHashMap<>();

    /** The stored state proves that this is still so, also after a rollback or a restore. */
    private record Defined(String definition, ReplicaTable table, List<String> primaryKey) {}

    /** @param exactKeys the indexes of key columns that must be text */
    ReplicaTable define(OpenTable open, TableSchema source, Set<Integer> exactKeys) {
        Defined known = byStateId.get(open.state().id());
        if (known != null
                && known.definition.equals(open.state().definition())
                && known.table.source().equals(source)
                && known.table.key().stream()
                        .noneMatch(column -> exactKeys.contains(column.index())
                                && column.type().kind() != TargetType.Kind.TEXT)) {
            return known.table;
        }
        Definitions.Plan plan = plan(open, source, exactKeys);
        if (!plan.changes().stream().allMatch(SchemaChange::changesOnlyRows)) {
            // Another writer may have been quicker.
            open.target().lockDefinitions();
            plan = plan(open, source, exactKeys);
        }
        TableState before = open.state();
        if (!plan.changes().isEmpty() || !plan.columns().equals(before.columns())) {
            open.target().requirePossible(plan.changes());
            open.target().alter(plan.changes());
            open.names().rules().sizeWarning(plan.table()).ifPresent(warning -> LOG.warn("{}", warning));
            // A table that has no definition yet is being written for the first time.
            boolean lost = (plan.lacksValues() || hasStaleVersions(open, plan))
                    && !before.definition().isEmpty();
            open.update((lost ? before.withCopy(TableState.Copy.NEEDED) : before).redefined(plan.columns()));
            tellOtherDatabases(open, plan.changes());
            reportWithdrawn(open, source, ColumnLedger.of(before));
        }
        StoredTable stored = open.target().describe(plan.table().ownRows().table());
        byStateId.put(
                before.id(),
                new Defined(open.state().definition(), plan.table(), stored == null ? List.of() : stored.primaryKey()));
        return plan.table();
    }

    /** Call after {@link #define}. A table that the user has made may have its key's columns in another order than the source. */
    List<String> primaryKeyOf(OpenTable open) {
        Defined known = byStateId.get(open.state().id());
        return known == null ? List.of() : known.primaryKey;
    }

    /** Current versions would show an earlier column's values as a new column's. A snapshot closes such versions, and erases nothing. */
    private static boolean hasStaleVersions(OpenTable open, Definitions.Plan plan) {
        return plan.table().history() != null
                && !plan.reused().isEmpty()
                && open.target()
                        .hasCurrentValues(
                                open.names()
                                        .ownVersions(
                                                open.state().source(),
                                                open.state().database().name()),
                                plan.reused().stream()
                                        .map(open.names()::inHistory)
                                        .toList());
    }

    /** Once a shared table or column has been created again, nothing else would show the other databases that their rows or values are gone. */
    private static void tellOtherDatabases(OpenTable open, List<SchemaChange> changes) {
        TableName table = open.names().replica(open.state().source());
        List<SchemaChange> ofRows =
                changes.stream().filter(change -> change.table().equals(table)).toList();
        if (ofRows.isEmpty()) {
            return;
        }
        TableState own = open.state();
        for (TableState other : TableClaims.sharers(
                open.target(), open.names(), own.source(), own.database().name())) {
            if (ofRows.stream().anyMatch(change -> createsAgain(change, other))) {
                open.target().lockStates(other.database().name(), other.objectId()).stream()
                        .filter(locked -> locked.id().equals(other.id()))
                        .forEach(locked -> open.target()
                                .saveState(
                                        locked.withCopy(TableState.Copy.NEEDED).redefined(locked.columns())));
            }
        }
    }

    private static boolean createsAgain(SchemaChange change, TableState state) {
        ColumnLedger ledger = ColumnLedger.of(state);
        return change instanceof SchemaChange.CreateTable
                || (change instanceof SchemaChange.AddColumn add
                        && ledger != null
                        && ledger.entries().stream()
                                .anyMatch(entry ->
                                        entry.column().equals(add.column().name())));
    }

    private static Definitions.Plan plan(OpenTable open, TableSchema source, Set<Integer> exactKeys) {
        return new Definitions(open.target(), open.names(), source, open.state().source(), open.state(), exactKeys)
                .plan();
    }

    /** For a table that cannot be made to fit now. The values of a dropped or excluded column leave it all the same. */
    void clearWithdrawn(OpenTable open, TableSchema source) {
        ColumnLedger ledger = ColumnLedger.of(open.state());
        List<ColumnLedger.Entry> withdrawn = ledger == null
                ? List.of()
                : ledger.withdrawn(source, open.names().layout().softDelete());
        OwnRows rows = open.names().ownRows(open.state().source(), source.database());
        StoredTable present = withdrawn.isEmpty() ? null : open.target().describe(rows.table());
        if (ledger == null || present == null) {
            return;
        }
        List<String> columns = withdrawn.stream()
                .map(ColumnLedger.Entry::column)
                .filter(column -> present.column(column, open.names().rules()) != null
                        && !present.primaryKey().contains(column))
                .toList();
        if (!columns.isEmpty()) {
            ObstacleCheck.requireNullable(rows.table(), present, columns);
            open.target().alter(List.of(new SchemaChange.ClearColumns(rows, columns, false)));
        }
        open.update(open.state().redefined(ledger.without(withdrawn).text()));
        reportWithdrawn(open, source, ledger);
    }

    /** Old versions are the user's to erase. So are the values that were there before the replica kept a ledger. */
    private static void reportWithdrawn(OpenTable open, TableSchema source, @Nullable ColumnLedger before) {
        Names names = open.names();
        List<String> columns = before == null
                ? Stream.concat(
                                source.omitted().stream()
                                        .filter(column -> column.reason() == OmittedColumn.Reason.EXCLUDED)
                                        .map(OmittedColumn::name),
                                source.fields().stream()
                                        .filter(field -> field.id() == 0)
                                        .map(field -> field.column().name()))
                        .map(names::column)
                        .toList()
                : before.withdrawn(source, names.layout().softDelete()).stream()
                        .map(ColumnLedger.Entry::column)
                        .toList();
        if (before == null) {
            report(open, names.ownRows(open.state().source(), source.database()), columns);
        }
        report(
                open,
                names.ownVersions(open.state().source(), source.database()),
                columns.stream().map(names::inHistory).toList());
    }

    private static void report(OpenTable open, OwnRows rows, List<String> columns) {
        StoredTable present = columns.isEmpty() ? null : open.target().describe(rows.table());
        List<String> filled = columns.stream()
                .filter(column ->
                        present != null && present.column(column, open.names().rules()) != null)
                .toList();
        if (!filled.isEmpty()) {
            LOG.warn(
                    "These columns of {} are dropped or excluded: {}. The replica's table {} still has their old values. To clear them, run: {}",
                    open.state().source(),
                    String.join(", ", filled),
                    rows.table(),
                    open.target().statementToClear(rows, filled));
        }
    }

    /** The next use of the table looks at the database again. */
    void forget(TableState state) {
        byStateId.remove(state.id());
    }

    void forgetAll() {
        byStateId.clear();
    }
}
