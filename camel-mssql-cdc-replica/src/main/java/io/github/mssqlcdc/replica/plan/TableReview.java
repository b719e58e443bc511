package io.github.mssqlcdc.replica.plan;

import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.replica.spi.TablePosition;
import io.github.mssqlcdc.replica.spi.TableState;
import io.github.mssqlcdc.replica.spi.Transaction;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares what the replica has stored with what the consumer reads, and finds the tables that must be copied again. */
final class TableReview {
    private static final Logger LOG = LoggerFactory.getLogger(TableReview.class);

    /** It takes statements of its own to see that a table is empty, so after the first review the tables take turns. */
    private static final int PROBED_TABLES = 20;

    private final Transaction target;
    private final Names names;
    private final Origin origin;
    private final TableClaims claims;

    TableReview(Transaction target, Names names, Origin origin) {
        this.target = target;
        this.names = names;
        this.origin = origin;
        this.claims = new TableClaims(target, names, origin);
    }

    /** The source tables that a replica can take. */
    private static List<TableSchema> tables(Origin origin) {
        return origin.tables().values().stream()
                .filter(table -> table.keyIndexes().length > 0)
                .sorted(Comparator.comparingInt(TableSchema::objectId))
                .toList();
    }

    /**
     * Notes which tables are lost, and returns the states of the consumer's tables by object id.
     *
     * @param number how many reviews this run has had
     */
    Map<Integer, TableState> update(long number) {
        boolean isFirst = number == 0;
        if (isFirst) {
            adoptVersion1();
        }
        Map<Integer, TableState> states = claims.byObjectId();
        states.keySet().retainAll(origin.tables().keySet());
        Set<TableName> present = target.existing(states.values().stream()
                .map(state -> names.replica(state.source()))
                .toList());
        Set<String> filled = filledTables();
        List<TableSchema> tables = tables(origin);
        for (int i = 0; i < tables.size(); i++) {
            TableSchema table = tables.get(i);
            boolean isProbed = isFirst || (i + number) % (tables.size() / PROBED_TABLES + 1) == 0;
            TableState state = states.get(table.objectId());
            if (state == null) {
                continue;
            }
            boolean isLost = state.isWritten()
                    && state.copy() != TableState.Copy.NEEDED
                    && (!present.contains(names.replica(state.source()))
                            || (isProbed && filled.contains(state.id()) && isEmptied(table, state)));
            if (isLost || !withThisConsumer(state, isFirst).equals(state)) {
                OpenTable open = new OpenTable(target, names, origin, table);
                TableState next = withThisConsumer(open.state(), isFirst);
                open.update(isLost ? next.withCopy(TableState.Copy.NEEDED).redefined(next.columns()) : next);
                states.put(table.objectId(), open.state());
            }
        }
        return states;
    }

    private boolean isEmptied(TableSchema table, TableState state) {
        if (claims.hasRows(state.source())) {
            return false;
        }
        // A lane may just have deleted the last row. Under the table's lock, its rows and its position agree.
        OpenTable open = new OpenTable(target, names, origin, table);
        return filledTables().contains(state.id()) && !open.hasRows();
    }

    /** The lineage and the fork tell this source from another copy of its backup. Another consumer's running snapshot stays that consumer's. */
    private TableState withThisConsumer(TableState state, boolean isFirst) {
        boolean isThisConsumers = state.lineage().equals(origin.lineage())
                || state.lineage().isEmpty()
                || (isFirst && state.copy() != TableState.Copy.RUNNING);
        if (!isThisConsumers) {
            return state;
        }
        TableState next = state.withWriter(origin.database(), origin.lineage());
        boolean isRestored = state.isWritten() && state.database().isOnAnotherFork(origin.database());
        return isRestored ? next.redefined(ColumnLedger.byNames(state)) : next;
    }

    /** The ids of the states whose last write left a row in the table. */
    private Set<String> filledTables() {
        return target.positions(origin.database().name(), origin.lineage()).stream()
                .collect(Collectors.toMap(
                        TablePosition::stateId,
                        position -> position,
                        (one, other) -> one.epoch().compareTo(other.epoch()) > 0 ? one : other))
                .values()
                .stream()
                .filter(TablePosition::hasRows)
                .map(TablePosition::stateId)
                .collect(Collectors.toSet());
    }

    /**
     * Version 1 kept no state for a table that the route keeps away, so such a table gets a state now, and no copy. It could also leave a
     * renamed table with two states, and then neither table is whole.
     */
    private void adoptVersion1() {
        List<TableState> all = claims.ownStates().stream()
                .filter(state -> origin.tables().containsKey(state.objectId()))
                .toList();
        if (all.stream().noneMatch(state -> state.lineage().isEmpty())) {
            return;
        }
        for (TableSchema table : tables(origin)) {
            OpenTable open = new OpenTable(target, names, origin, table);
            for (TableState twin : all) {
                if (twin.objectId() == table.objectId()
                        && !twin.id().equals(open.state().id())) {
                    target.saveState(OpenTable.withoutSweep(target, twin).withSource(0, twin.source(), twin.target()));
                    open.update(twin.isWritten() ? open.state().withCopy(TableState.Copy.NEEDED) : open.state());
                }
            }
        }
    }

    /** @param settled the ids of the tables that await no snapshot */
    static Set<Integer> toCopy(Origin origin, Map<Integer, TableState> states, Set<Integer> settled) {
        Set<Integer> ids = new TreeSet<>();
        for (TableSchema table : tables(origin)) {
            String reason = settled.contains(table.objectId()) ? whyToCopy(origin, states.get(table.objectId())) : null;
            if (reason != null) {
                LOG.warn("{} is copied again, because {}.", table.table(), reason);
                ids.add(table.objectId());
            }
        }
        return ids;
    }

    private static @Nullable String whyToCopy(Origin origin, @Nullable TableState state) {
        if (state != null && state.copy() == TableState.Copy.NEEDED) {
            return "the replica lacks its table or some of its values";
        }
        if (state != null
                && state.copy() == TableState.Copy.RUNNING
                && state.lineage().equals(origin.lineage())) {
            return "the replica has not seen its snapshot end";
        }
        boolean neverCopied = state == null || (state.isWritten() && state.copy() == TableState.Copy.NONE);
        return neverCopied && origin.copiesTables() ? "the replica has had no snapshot of it" : null;
    }
}
