package io.github.mssqlcdc.replica.plan;

import io.github.mssqlcdc.change.DatabaseId;
import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.replica.spi.OwnRows;
import io.github.mssqlcdc.replica.spi.StoredTable;
import io.github.mssqlcdc.replica.spi.TableState;
import io.github.mssqlcdc.replica.spi.TargetReader;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says whose a table of the replica is. Two source tables must never share one: their rows would merge, and each would sweep the other's. */
public record TableClaims(TargetReader target, Names names, Origin origin) {
    /** The states of this source database's tables, under this endpoint's options. */
    public List<TableState> ownStates() {
        return target.states(origin.database().name()).stream()
                .filter(this::isOwn)
                .toList();
    }

    /** The state of each table that the replica follows, by object id. */
    public Map<Integer, TableState> byObjectId() {
        return ownStates().stream()
                .filter(state -> state.objectId() != 0)
                .collect(Collectors.toMap(TableState::objectId, state -> state, this::preferred, TreeMap::new));
    }

    /** Version 1 could leave two states for a renamed table. */
    TableState preferred(TableState one, TableState other) {
        TableSchema now = origin.tables().get(other.objectId());
        return other.isWritten()
                        && (!one.isWritten() || (now != null && now.table().equals(other.source())))
                ? other
                : one;
    }

    boolean isOwn(TableState state) {
        return names.isInLayout(state) && otherDatabase(state) == null;
    }

    /** A restored database is the same source only for the checkpoint that has followed it through the restore. */
    private @Nullable Wording otherDatabase(TableState state) {
        DatabaseId theirs = state.database();
        if (!theirs.name().equals(origin.database().name())) {
            return Wording.of("database %s. Set {databaseColumn}, or another {schema}.", theirs.name());
        }
        if (theirs.isUnrelatedTo(origin.database())) {
            return Wording.of("another database of that name. Give one of the two databases another {schema}.");
        }
        if (theirs.isOnAnotherFork(origin.database()) && !state.lineage().equals(origin.lineage())) {
            return Wording.of(
                    "another database of that name, which stems from the same backup. Give one of the two databases another name or another {schema}.");
        }
        return null;
    }

    /** The other source tables that have written the rows which a table of this name would write. */
    List<TableState> holders(TableName source, int objectId) {
        return target.statesAt(names.target(source)).stream()
                .filter(state -> state.isWritten() && !(state.objectId() == objectId && isOwn(state)))
                .filter(state -> names.databaseColumn() == null
                        || state.database().name().equals(origin.database().name()))
                .toList();
    }

    /** The tables of other source databases that have rows in the replica's table for this name. */
    static List<TableState> sharers(TargetReader target, Names names, TableName source, String database) {
        return names.databaseColumn() == null
                ? List.of()
                : target.statesAt(names.target(source)).stream()
                        .filter(other ->
                                other.isWritten() && !other.database().name().equals(database))
                        .toList();
    }

    /** Whether a holder is an earlier table of this name, which the source has dropped or the endpoint no longer reads. */
    boolean isPredecessor(TableState holder, TableName source) {
        return isOwn(holder)
                && holder.source().toString().equalsIgnoreCase(source.toString())
                && !origin.tables().containsKey(holder.objectId());
    }

    /** Whether the replica's table for this name has rows of this source database. */
    public boolean hasRows(TableName source) {
        OwnRows rows = names.ownRows(source, origin.database().name());
        StoredTable present = target.describe(rows.table());
        String column = rows.databaseColumn();
        return present != null
                && (column == null || present.column(column, names.rules()) != null)
                && target.hasRows(rows, present.primaryKey());
    }

    /** Throws unless every holder is a predecessor, and returns the holders. */
    public List<TableState> requireFree(TableName source, int objectId) {
        List<TableState> holders = holders(source, objectId);
        for (TableState holder : holders) {
            if (!isPredecessor(holder, source)) {
                Wording database = otherDatabase(holder);
                throw new SetupException(Wording.of(
                        "%s of database %s would share the replica's table %s with %s If the first table replaces the second table, run this statement and then use {snapshotAgain()}: %s",
                        source,
                        origin.database().name(),
                        names.replica(source),
                        database == null
                                ? Wording.of(
                                        "%s. Give one of the two tables another {schema}, or leave one table out.",
                                        holder.source())
                                : database,
                        target.statementToForget(holder, database != null)));
            }
        }
        return holders;
    }
}
