package io.github.mssqlcdc.replica.plan;

import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.replica.spi.TableState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings the replica's names and columns up to date between changes, and finds the tables that must be copied again. */
final class Reviewer {
    private static final Logger LOG = LoggerFactory.getLogger(Reviewer.class);

    private final Transactions transactions;
    private final OtherEndpoints others;
    // For each table, the schema and the state that its columns were last reviewed with.
    private final Map<Integer, List<Object>> reviewed = new HashMap<>();
    private long reviews;

    Reviewer(Transactions transactions, OtherEndpoints others) {
        this.transactions = transactions;
        this.others = others;
    }

    /** Returns the ids of the settled tables that must be copied again. */
    synchronized Set<Integer> review(Origin origin, Set<Integer> settled) {
        transactions.run(
                Transactions.ALL_TABLES,
                transaction -> new TableRenames(transaction, transactions.names(transaction), origin)
                        .renameTo(origin.tables()));
        Map<Integer, TableState> states = transactions.call(
                Transactions.ALL_TABLES,
                transaction -> new TableReview(transaction, transactions.names(transaction), origin).update(reviews));
        reviews++;
        states.replaceAll((id, state) ->
                reviewColumns(origin, Objects.requireNonNull(origin.tables().get(id)), state));
        return TableReview.toCopy(origin, states, settled);
    }

    /** A column that is dropped, excluded or retyped must not wait for the table's next change, which may never come. */
    private TableState reviewColumns(Origin origin, TableSchema source, TableState state) {
        List<Object> subject = List.of(source, state.definition(), state.copy());
        if (!state.isWritten() || subject.equals(reviewed.get(source.objectId()))) {
            return state;
        }
        ColumnLedger ledger = ColumnLedger.of(state);
        TableDefiner definer = transactions.definer();
        TableState next = state;
        if (ledger == null
                || !ledger.describes(source)
                || (ledger.hasRetyped() && state.copy() != TableState.Copy.RUNNING)) {
            try {
                definer.forget(state);
                next = redefine(origin, source, open -> definer.define(open, source, Set.of()));
            } catch (SetupException refused) {
                next = redefine(origin, source, open -> definer.clearWithdrawn(open, source));
                LOG.warn("{} The table's next change will wait until this problem is fixed.", refused.getMessage());
            }
        }
        reviewed.put(source.objectId(), List.of(source, next.definition(), next.copy()));
        return next;
    }

    private TableState redefine(Origin origin, TableSchema source, Consumer<OpenTable> work) {
        return transactions.call(source.table().toString(), transaction -> {
            OpenTable open = transactions.open(transaction, origin, source);
            if (!others.write(open)) {
                work.accept(open);
            }
            return open.state();
        });
    }
}
