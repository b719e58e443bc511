package io.github.mssqlcdc.testkit.engine;

import io.github.mssqlcdc.testkit.cdc.RowChange;
import io.github.mssqlcdc.testkit.error.SqlError;
import io.github.mssqlcdc.testkit.storage.StoreConnection;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The transaction state of a session, and the changes that it has yet to commit. */
final class Transaction {
    private final Database database;
    private final StoreConnection connection;
    private final AtomicInteger depth = new AtomicInteger();

    private List<RowChange> changes = new ArrayList<>();
    private KeyChanges keyChanges = new KeyChanges();
    private @Nullable LocalDateTime firstWrite;
    private boolean implicit;
    private boolean partlyCommitted;

    Transaction(Database database, StoreConnection connection) {
        this.database = database;
        this.connection = connection;
    }

    /** {@code @@TRANCOUNT}. */
    int depth() {
        return depth.get();
    }

    boolean hasWritten() {
        return firstWrite != null;
    }

    void setImplicit(boolean implicit) {
        this.implicit = implicit;
    }

    /** With IMPLICIT_TRANSACTIONS on, a statement that touches a table opens a transaction. */
    void touch() {
        if (implicit) {
            depth.compareAndSet(0, 1);
        }
    }

    void begin() {
        touch();
        depth.incrementAndGet();
    }

    void commit() {
        requireOpen(3902, "COMMIT");
        depth.decrementAndGet();
        commitUnlessOpen();
    }

    void rollback() {
        requireOpen(3903, "ROLLBACK");
        boolean tooLate = partlyCommitted;
        abort();
        if (tooLate) {
            throw SqlError.unsupported("rolling back the rows that were written before DDL or a system procedure");
        }
    }

    /** The catalog changes outside transactions, and would wait for this one's locks. */
    void commitBeforeDefinition() {
        partlyCommitted |= hasWritten();
        commitWrites();
    }

    void abort() {
        connection.rollback();
        depth.set(0);
        partlyCommitted = false;
        forget();
    }

    /** Runs a statement that writes, as a whole or not at all, and returns its row count. */
    int write(Supplier<Integer> statement) {
        touch();
        if (firstWrite == null) {
            firstWrite = database.clock.datetime();
        }
        connection.beginStatement();
        int logged = changes.size();
        Runnable untrack = keyChanges.mark();
        int count;
        try {
            count = database.catalog.read(statement);
        } catch (RuntimeException e) {
            if (depth() == 0 || (e instanceof SqlError error && error.number() == SqlError.DEADLOCK)) {
                abort();
            } else {
                connection.undoStatement();
                changes.subList(logged, changes.size()).clear();
                untrack.run();
            }
            throw e;
        }
        commitUnlessOpen();
        return count;
    }

    /** The sequence number of the next change. */
    int nextSequence() {
        return changes.size() + 1;
    }

    void log(RowChange change) {
        changes.add(change);
    }

    KeyChanges keyChanges() {
        return keyChanges;
    }

    private void commitUnlessOpen() {
        if (depth() == 0) {
            partlyCommitted = false;
            commitWrites();
        }
    }

    private void commitWrites() {
        if (firstWrite != null) {
            LocalDateTime begin = firstWrite;
            database.tracker.commit(connection, keyChanges, () -> database.log.commit(connection, begin, changes));
            forget();
        }
    }

    private void forget() {
        database.rowVersions.release(this);
        changes = new ArrayList<>();
        keyChanges = new KeyChanges();
        firstWrite = null;
    }

    private void requireOpen(int error, String verb) {
        if (depth() == 0) {
            throw new SqlError(error, "The " + verb + " TRANSACTION request has no corresponding BEGIN TRANSACTION.");
        }
    }
}
