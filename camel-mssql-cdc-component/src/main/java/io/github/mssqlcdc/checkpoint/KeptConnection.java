package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.support.NetworkTimeout;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** One connection of a data source, kept until a failure: without a pool, each commit would otherwise be a new login. */
final class KeptConnection extends SingleConnectionDataSource {

    private final DataSource source;
    private final boolean shared;

    /** @param shared whether the route's statements use it too. They may take any time */
    KeptConnection(DataSource source, boolean shared) {
        this.shared = shared;
        this.source = source;
        setUrl("the checkpoint's data source");
        setSuppressClose(true);
        setAutoCommit(true);
    }

    @Override
    protected Connection getConnectionFromDriver(Properties unused) throws SQLException {
        return source.getConnection();
    }

    @Override
    protected void prepareConnection(Connection connection) throws SQLException {
        super.prepareConnection(connection);
        if (!shared && CheckpointDialect.of(connection).isRemote()) {
            NetworkTimeout.setIfAbsent(connection);
        }
    }

    DataSource source() {
        return source;
    }

    synchronized <T> T use(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            // A transaction that is open on it has yet to be rolled back.
            if (!TransactionSynchronizationManager.hasResource(source)) {
                resetConnection();
            }
            throw e;
        }
    }
}
