package io.github.mssqlcdc.replica.plan;

import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.replica.spi.TableState;
import io.github.mssqlcdc.replica.spi.Transaction;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One source table inside one transaction: its state, which is locked, and the replica's table that belongs to it. */
final class OpenTable {
    private final Transaction target;
    private final Names names;
    private final Origin origin;
    private final TableClaims claims;
    private final int objectId;
    private TableState state;

    /** Finds the table's state by its object id, or makes a state. If the table has been renamed, the replica's table is renamed first. */
    OpenTable(Transaction target, Names names, Origin origin, TableSchema source) {
        this.target = target;
        this.names = names;
        this.origin = origin;
        this.claims = new TableClaims(target, names, origin);
        this.objectId = source.objectId();
        TableSchema now = origin.tables().getOrDefault(objectId, source);
        TableState found = find();
        if (found == null) {
            // Another lane may be making the state too.
            target.lockDefinitions();
            found = find();
        }
        if (found != null && !found.source().equals(now.table())) {
            new TableRenames(target, names, origin)
                    .renameTo(origin.tables().containsKey(objectId) ? origin.tables() : Map.of(objectId, now));
            found = find();
        }
        this.state = found == null ? create(now.table()) : found;
    }

    private @Nullable TableState find() {
        return target.lockStates(origin.database().name(), objectId).stream()
                .filter(claims::isOwn)
                .reduce(claims::preferred)
                .orElse(null);
    }

    private TableState create(TableName source) {
        TableState created = new TableState(
                UUID.randomUUID().toString(),
                origin.database(),
                origin.lineage(),
                objectId,
                source,
                names.target(source),
                TableState.Use.UNWRITTEN,
                TableState.Copy.NONE,
                null,
                null,
                "");
        target.saveState(created);
        return created;
    }

    Transaction target() {
        return target;
    }

    Names names() {
        return names;
    }

    Origin origin() {
        return origin;
    }

    TableState state() {
        return state;
    }

    void update(TableState next) {
        if (!next.equals(state)) {
            target.saveState(next);
            state = next;
        }
    }

    /** Makes the replica's table this source table's. Throws if another source table has it. */
    void claim() {
        if (!state.isWritten()) {
            target.lockDefinitions();
            holders();
            takeOver(claims.requireFree(state.source(), objectId));
            update(state.withUse(TableState.Use.WRITTEN));
        }
    }

    /**
     * Takes the replica's table over from an earlier source table of this name, if there was such a table. It claims nothing else, because
     * the route may be keeping this table's rows away. Returns false if another source table has the replica's table.
     */
    boolean takeOverIfReplaced() {
        if (state.isWritten()) {
            return true;
        }
        List<TableState> holders = holders();
        if (!holders.stream().allMatch(holder -> claims.isPredecessor(holder, state.source()))) {
            return false;
        }
        if (!holders.isEmpty()) {
            claim();
        }
        return true;
    }

    /** A holder that has been renamed moves away first. */
    private List<TableState> holders() {
        if (claims.holders(state.source(), objectId).isEmpty()) {
            return List.of();
        }
        new TableRenames(target, names, origin).renameTo(origin.tables());
        return claims.holders(state.source(), objectId);
    }

    private void takeOver(List<TableState> predecessors) {
        for (TableState predecessor : predecessors) {
            target.deleteState(withoutSweep(target, predecessor));
            update(state.withUse(predecessor.use())
                    .withCopy(state.sweep() == null ? TableState.Copy.NEEDED : state.copy())
                    .redefined(ColumnLedger.byNames(predecessor)));
        }
    }

    /** Whether the replica's table has rows of this source database. */
    boolean hasRows() {
        return claims.hasRows(state.source());
    }

    /** Whether a sweep could find anything. A table that was dropped or emptied may have left current versions in its history. */
    boolean hasRowsOrVersions() {
        return hasRows()
                || (state.isWritten()
                        && names.layout().history()
                        && target.hasRows(
                                names.ownVersions(
                                        state.source(), state.database().name()),
                                List.of()));
    }

    void cancelSweep() {
        update(withoutSweep(target, state));
    }

    static TableState withoutSweep(Transaction target, TableState state) {
        if (state.sweep() != null) {
            target.endSweep(state.sweep().seenKeys());
        }
        return state.withSweep(null);
    }
}
