package io.github.mssqlcdc.replica.plan;

import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.replica.spi.OwnRows;
import io.github.mssqlcdc.replica.spi.ReplicaTable;
import io.github.mssqlcdc.replica.spi.SchemaChange;
import io.github.mssqlcdc.replica.spi.StoredTable;
import io.github.mssqlcdc.replica.spi.TableState;
import io.github.mssqlcdc.replica.spi.Transaction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives the replica's tables, and their histories, the names that their source tables have now. */
final class TableRenames {
    private static final Logger LOG = LoggerFactory.getLogger(TableRenames.class);

    private final Transaction target;
    private final Names names;
    private final Origin origin;
    private final TableClaims claims;

    TableRenames(Transaction target, Names names, Origin origin) {
        this.target = target;
        this.names = names;
        this.origin = origin;
        this.claims = new TableClaims(target, names, origin);
    }

    /** All tables move together, because two may have swapped their names. */
    void renameTo(Map<Integer, TableSchema> tables) {
        List<TableState> found = renamed(tables);
        if (found.isEmpty()) {
            return;
        }
        found.forEach(state -> target.lockStates(origin.database().name(), state.objectId()));
        target.lockDefinitions();
        Map<TableState, TableName> moves = new LinkedHashMap<>();
        for (TableState state : renamed(tables)) {
            TableSchema now = Objects.requireNonNull(tables.get(state.objectId()));
            if (!state.isWritten()) {
                // A route that has kept the table away under its old name may let it pass under the new name.
                relabel(OpenTable.withoutSweep(target, state).withCopy(TableState.Copy.NEEDED), now.table());
            } else if (state.target().equals(names.target(now.table()))) {
                relabel(state, now.table());
            } else if (isSameTable(state, now)) {
                moves.put(state, now.table());
            } else {
                // After a restore of the source, another table can get an object id that was in use.
                target.saveState(OpenTable.withoutSweep(target, state).withSource(0, state.source(), state.target()));
            }
        }
        Set<String> wanted = moves.values().stream().map(names::target).collect(Collectors.toSet());
        Map<TableState, TableName> ready = new LinkedHashMap<>();
        moves.forEach((state, to) -> {
            target.onCommit(
                    () -> LOG.info("{} is now called {}, and so is its table in the replica.", state.source(), to));
            String token = UUID.randomUUID().toString().substring(0, 8);
            ready.put(wanted.contains(state.target()) ? move(state, beside(state, "_moving_" + token)) : state, to);
        });
        ready.forEach((state, to) -> {
            claims.requireFree(to, state.objectId()).forEach(this::setAside);
            move(state, to);
        });
    }

    private List<TableState> renamed(Map<Integer, TableSchema> tables) {
        return claims.byObjectId().values().stream()
                .filter(state -> {
                    TableSchema now = tables.get(state.objectId());
                    return now != null && !now.table().equals(state.source());
                })
                .toList();
    }

    /** A table has kept the names of its key, or some column has kept both its id and its name. */
    private boolean isSameTable(TableState state, TableSchema source) {
        StoredTable present = target.describe(names.replica(state.source()));
        ColumnLedger ledger = ColumnLedger.of(state);
        return present == null
                || (ledger != null && source.fields().stream().anyMatch(ledger::hasUnrenamed))
                || Arrays.stream(source.keyIndexes())
                        .mapToObj(i -> names.column(source.columns().get(i).name()))
                        .allMatch(name -> present.primaryKey().stream().anyMatch(name::equalsIgnoreCase));
    }

    private void setAside(TableState replaced) {
        TableName aside = beside(replaced, "_replaced_" + replaced.objectId());
        target.onCommit(() -> LOG.warn(
                "The replica's table {} follows no source table any more, and another table needs its name. The old table is renamed to {}.",
                names.replica(replaced.source()),
                names.replica(aside)));
        target.deleteState(OpenTable.withoutSweep(target, move(replaced, aside)));
    }

    private static TableName beside(TableState state, String suffix) {
        return new TableName(state.source().schema(), state.source().name() + suffix);
    }

    private TableState move(TableState state, TableName to) {
        boolean leavesOthers = isUsedByOthers(state.source());
        boolean joinsOthers = isUsedByOthers(to);
        List<SchemaChange> changes = new ArrayList<>();
        StoredTable rows = target.describe(names.replica(state.source()));
        StoredTable history = target.describe(names.history(state.source()));
        String database = state.database().name();
        if (rows != null) {
            plan(names.ownRows(state.source(), database), rows, names.replica(to), leavesOthers, joinsOthers, changes);
        }
        if (history != null && history.column("is_current", names.rules()) != null) {
            plan(
                    names.ownVersions(state.source(), database),
                    history,
                    names.history(to),
                    leavesOthers,
                    joinsOthers,
                    changes);
        }
        target.requirePossible(changes);
        target.alter(changes);
        return relabel(rows == null ? state.withCopy(TableState.Copy.NEEDED) : state, to);
    }

    private boolean isUsedByOthers(TableName source) {
        return !TableClaims.sharers(target, names, source, origin.database().name())
                .isEmpty();
    }

    /** Where databases share a table, each renames its source table in its own time, so only its own rows move. */
    private void plan(
            OwnRows rows,
            StoredTable from,
            TableName to,
            boolean leavesOthers,
            boolean joinsOthers,
            List<SchemaChange> changes) {
        StoredTable present = target.describe(to);
        if (present == null && !leavesOthers) {
            changes.add(new SchemaChange.RenameTable(rows.table(), to));
            return;
        }
        TableFitter fitter = new TableFitter(target, to, present, name -> name);
        if ((present != null && !joinsOthers) || !fitter.hasKey(from.primaryKey())) {
            throw new SetupException("The replica's table " + rows.table() + " must become " + to
                    + ", because its source table was renamed. The replica has another table of that name. Drop or"
                    + " rename that other table.");
        }
        fitter.fit(
                from.columns().stream()
                        .map(column -> new TableFitter.Wanted(
                                column.name(), TableFitter.typeOf(rows.table(), column), roleOf(column, from)))
                        .toList(),
                from.primaryKey(),
                changes);
        changes.add(new SchemaChange.MoveRows(
                rows, to, from.columns().stream().map(StoredTable.Column::name).toList(), !leavesOthers));
    }

    private static SchemaChange.Role roleOf(StoredTable.Column column, StoredTable table) {
        if (table.primaryKey().contains(column.name())) {
            return SchemaChange.Role.KEY;
        }
        return column.name().equals(ReplicaTable.DELETED) ? SchemaChange.Role.DELETED_FLAG : SchemaChange.Role.VALUE;
    }

    private TableState relabel(TableState state, TableName to) {
        TableState next = state.withSource(state.objectId(), to, names.target(to));
        next = state.isWritten() ? next.redefined(state.columns()) : next;
        target.saveState(next);
        return next;
    }
}
