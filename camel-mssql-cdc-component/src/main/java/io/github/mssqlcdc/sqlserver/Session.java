package io.github.mssqlcdc.sqlserver;

import com.microsoft.sqlserver.jdbc.ISQLServerConnection;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.support.NetworkTimeout;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection to the source. It is kept between polls, so that a bound and the rows below it come from the same
 * replica, and is given up at any failure.
 */
public final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    private final DataSource dataSource;
    private volatile @Nullable Connection connection;
    private volatile boolean busy;
    private volatile boolean closed;
    private final SpoolFile spoolFile = new SpoolFile();
    private final TimeLimits limits = new TimeLimits();
    private @Nullable UUID physicalId;
    private int connects;
    private final Map<Integer, Session> sides = new ConcurrentHashMap<>();
    private long quickestNanos = Long.MAX_VALUE;

    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public interface RowAction {
        void accept(ResultSet row) throws SQLException;
    }

    public interface ValueReader<T> {
        @Nullable
        T read(ResultSet row) throws SQLException;
    }

    public Session(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    public void forEach(String sql, RowAction action, Object... parameters) {
        query(
                sql,
                results -> {
                    while (results.next()) {
                        action.accept(results);
                    }
                    return true;
                },
                parameters);
    }

    public <T> List<T> list(String sql, RowReader<T> reader, Object... parameters) {
        List<T> rows = new ArrayList<>();
        forEach(sql, row -> rows.add(reader.read(row)), parameters);
        return rows;
    }

    public boolean exists(String sql, Object... parameters) {
        return query(sql, ResultSet::next, parameters);
    }

    /** What the reader makes of the first row; null if there is none. */
    public <T> @Nullable T first(String sql, ValueReader<T> reader, Object... parameters) {
        return query(sql, firstRow(reader), parameters).orElse(null);
    }

    /** The first row of a view that some servers lack and some logins may not read; null then, too. */
    public <T> @Nullable T firstIfVisible(String sql, ValueReader<T> reader, Object... parameters) {
        List<T> rows = ifVisible(
                sql, results -> firstRow(reader).read(results).stream().toList(), parameters);
        return rows == null || rows.isEmpty() ? null : rows.get(0);
    }

    /** Whether the login may run every query of a batch. */
    public boolean mayRun(String queries) {
        return ifVisible(queries, first -> {
                    Statement statement = first.getStatement();
                    while (statement.getMoreResults() || statement.getUpdateCount() != -1) {
                        // Getting to a query's result is what throws its error.
                    }
                    return true;
                })
                != null;
    }

    private <T> @Nullable T ifVisible(String sql, RowReader<T> reader, Object... parameters) {
        try {
            return run(sql, true, reader, parameters);
        } catch (SetupException e) {
            if (!ServerErrors.isNotVisible(e)) {
                throw e;
            }
            return null;
        }
    }

    private static <T> RowReader<Optional<T>> firstRow(ValueReader<T> reader) {
        return results -> Optional.ofNullable(results.next() ? reader.read(results) : null);
    }

    /** Hands the whole result to the reader, and closes it afterwards. */
    public <T> T query(String sql, RowReader<T> reader, Object... parameters) {
        return run(sql, false, reader, parameters);
    }

    private <T> T run(String sql, boolean optional, RowReader<T> reader, Object... parameters) {
        busy = true;
        boolean reusable = false;
        Connection open = null;
        long begun = 0;
        try {
            open = connect();
            begun = System.nanoTime();
            T result = execute(open, sql, reader, parameters);
            limits.finished(sql, since(begun));
            quickestNanos = Math.min(quickestNanos, System.nanoTime() - begun);
            if (!Objects.equals(physicalId, physicalId(open))) {
                throw new UnavailableException(
                        "The driver has reconnected by itself, perhaps to another replica, so the result of the last read is discarded.");
            }
            reusable = true;
            return result;
        } catch (SQLException e) {
            if (open != null && ServerErrors.isTimeout(e)) {
                throw limits.timedOut(sql, since(begun), e);
            }
            RuntimeException failure = ServerErrors.translate("", e);
            reusable = optional && ServerErrors.isNotVisible(failure);
            throw failure;
        } finally {
            // After an Error too, the driver may be in the middle of a reply.
            if (!reusable) {
                disconnect();
            }
            busy = false;
            if (closed) {
                close();
            }
        }
    }

    private <T> T execute(Connection open, String sql, RowReader<T> reader, Object[] parameters) throws SQLException {
        Duration raised = limits.of(sql);
        int usual = raised == null ? 0 : open.getNetworkTimeout();
        try (PreparedStatement statement = open.prepareStatement(sql)) {
            if (raised != null) {
                open.setNetworkTimeout(Runnable::run, (int) Math.max(usual, raised.toMillis()));
                statement.setQueryTimeout(0);
            }
            for (int i = 0; i < parameters.length; i++) {
                // A name or a key must not pass through a code page, whatever sendStringParametersAsUnicode says.
                if (parameters[i] instanceof String text) {
                    statement.setNString(i + 1, text);
                } else {
                    statement.setObject(i + 1, parameters[i]);
                }
            }
            try (ResultSet results = statement.executeQuery()) {
                return reader.read(results);
            }
        } finally {
            if (raised != null && !open.isClosed()) {
                open.setNetworkTimeout(Runnable::run, usual);
            }
        }
    }

    private static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }

    /** With connectRetryCount, the driver replaces a broken connection unseen. Only this id changes. */
    private static @Nullable UUID physicalId(Connection open) throws SQLException {
        return open.isWrapperFor(ISQLServerConnection.class)
                ? open.unwrap(ISQLServerConnection.class).getClientConnectionId()
                : null;
    }

    /** Keeps a fact about the server until there is a new connection, which may lead to another server. */
    public <T> Supplier<T> perConnection(Supplier<T> read) {
        return new Supplier<>() {
            private @Nullable T value;
            private int readOn;

            @Override
            public T get() {
                if (value == null || readOn != connectionNumber()) {
                    value = read.get();
                    readOn = connectionNumber();
                }
                return value;
            }
        };
    }

    private int connectionNumber() {
        return connection == null ? connects + 1 : connects;
    }

    Duration roundTrip() {
        return Duration.ofNanos(quickestNanos);
    }

    /** A further connection to the same source, for a snapshot. Number 0 is this one. */
    Session side(int number) {
        Session side = number == 0 ? this : sides.computeIfAbsent(number, unused -> new Session(dataSource));
        if (closed) {
            side.close();
        }
        return side;
    }

    /** Each connects again when it is next used. */
    void disconnectSides() {
        sides.values().forEach(Session::disconnect);
    }

    SpoolFile spoolFile() {
        return spoolFile;
    }

    private Connection connect() throws SQLException {
        Connection open = connection;
        if (open == null) {
            if (closed) {
                throw new UnavailableException("The consumer has stopped.");
            }
            open = dataSource.getConnection();
            connection = open;
            connects++;
            // A pool may hand out any mode. An open transaction would freeze a replica's view and block DDL, and a
            // dirty read of the max LSN would pass rows that are not there yet.
            open.setAutoCommit(true);
            open.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            NetworkTimeout.setIfAbsent(open);
            physicalId = physicalId(open);
        }
        return open;
    }

    /** May be called from any thread. It cuts a running statement short. */
    void close() {
        closed = true;
        disconnect();
        sides.values().forEach(Session::close);
        spoolFile.close();
    }

    private void disconnect() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            try (open) {
                if (busy) {
                    open.abort(Runnable::run);
                }
            } catch (SQLException e) {
                LOG.debug("Closing the connection failed with error {}", e.getErrorCode());
            }
        }
    }
}
