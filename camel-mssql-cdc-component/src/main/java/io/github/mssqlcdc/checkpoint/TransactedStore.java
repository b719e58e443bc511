package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.support.KnownCause;
import io.github.mssqlcdc.support.Savepoints;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A checkpoint table whose connection the route shares. Each delivery is a Spring transaction that ends with the checkpoint's write. That
 * write is the fence, so no lease is needed: a consumer that has been replaced rolls back.
 */
final class TransactedStore implements CheckpointStore {
    private final RecordStore records;
    private final KeptConnection connection;
    private final DataSourceTransactionManager transactions;
    // The last attempt lacked a savepoint, so the route may have a handler that nothing showed beforehand.
    private boolean savepointsEverywhere;

    TransactedStore(RecordStore records, KeptConnection connection) {
        this.records = records;
        this.connection = connection;
        this.transactions = new DataSourceTransactionManager(connection.source());
    }

    @Override
    public TransactedStore transactions() {
        return this;
    }

    /**
     * Returns null if the delivery and the checkpoint are committed, and otherwise how the delivery failed. If it throws, either is possible.
     *
     * @param stopped whether the consumer has stopped meanwhile
     */
    @Nullable
    Wording commit(
            Checkpoint after, Function<@Nullable Savepoints, @Nullable Wording> delivery, BooleanSupplier stopped) {
        records.resolveIfUnsure();
        try {
            return inTransaction(after, delivery, stopped);
        } catch (DataAccessException | TransactionException | SQLException | NotCommitted e) {
            connection.giveUpAfter(e);
            if (records.resolve()) {
                // Only the commit's answer was lost.
                return null;
            }
            // The database's own message can quote a row, as for a deferred constraint.
            return e instanceof NotCommitted ? Wording.messageOf(e) : Wording.of("a failed commit%s", state(e));
        } catch (RuntimeException | Error e) {
            connection.giveUpAfter(e);
            throw e;
        }
    }

    /** Says why a delivery that has ended well cannot be committed. */
    private static final class NotCommitted extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotCommitted(String reason) {
            super(reason);
        }
    }

    private @Nullable Wording inTransaction(
            Checkpoint after, Function<@Nullable Savepoints, @Nullable Wording> delivery, BooleanSupplier stopped)
            throws SQLException {
        RouteConnection shared = new RouteConnection(connection.getConnection(), savepointsEverywhere);
        DataSource key = Objects.requireNonNull(transactions.getDataSource());
        TransactionSynchronizationManager.bindResource(key, shared.holder());
        try {
            TransactionStatus transaction = transactions.getTransaction(null);
            try {
                Wording failure = shared.lend(delivery);
                savepointsEverywhere = shared.isSpoilt();
                if (failure != null) {
                    return failure;
                }
                if (shared.hasLostWrites()) {
                    throw new NotCommitted(
                            "an error after which the database ended the transaction, such as a deadlock");
                }
                if (shared.isSpoilt()) {
                    throw new NotCommitted(
                            "a handled failure that the database cannot undo alone, because there is no savepoint");
                }
                if (stopped.getAsBoolean() || !records.write(after)) {
                    throw new NotCommitted("a checkpoint that could not be saved");
                }
                transactions.commit(transaction);
                records.committed(after);
                return null;
            } finally {
                if (!transaction.isCompleted()) {
                    transactions.rollback(transaction);
                }
            }
        } finally {
            TransactionSynchronizationManager.unbindResourceIfPossible(key);
        }
    }

    private static String state(Throwable failure) {
        Optional<String> known = KnownCause.of(failure);
        if (known.isPresent()) {
            return ": " + known.get();
        }
        return NestedExceptionUtils.getMostSpecificCause(failure) instanceof SQLException sql
                        && sql.getSQLState() != null
                ? " (SQLSTATE " + sql.getSQLState() + ")"
                : "";
    }

    @Override
    public @Nullable Checkpoint reload(Checkpoint reached) {
        return records.reload(reached);
    }

    @Override
    public @Nullable Checkpoint load() {
        return records.load();
    }

    @Override
    public Checkpoint takeOver(Checkpoint loaded) {
        return records.takeOver(loaded);
    }

    @Override
    public void save(Checkpoint checkpoint) {
        records.save(checkpoint);
    }

    @Override
    public void confirm() {
        records.confirm();
    }

    @Override
    public void close() {
        records.close();
    }
}
