package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.support.NetworkTimeout;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one connection to the source. It is kept between polls, so that a bound and the rows below it come from the same
 * replica, and is given up at any failure.
 */
public final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    private final DataSource dataSource;
    private volatile @Nullable Connection connection;
    private volatile boolean busy;
    private volatile boolean closed;
    private volatile @Nullable SpooledSnapshot spool;
    private int connects;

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

    /** Whether the login may select these columns. Trying it is the one test that also knows of grants on columns. */
    public boolean mayRead(String columns, String table) {
        return ifVisible("SELECT TOP (0) " + columns + " FROM " + table, results -> true) != null;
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
        boolean sound = false;
        try (PreparedStatement statement = connect().prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                // A name or a key must not pass through a code page, whatever sendStringParametersAsUnicode says.
                if (parameters[i] instanceof String text) {
                    statement.setNString(i + 1, text);
                } else {
                    statement.setObject(i + 1, parameters[i]);
                }
            }
            T result;
            try (ResultSet results = statement.executeQuery()) {
                result = reader.read(results);
            }
            sound = true;
            return result;
        } catch (SQLException e) {
            RuntimeException failure = ServerErrors.translate("", e);
            sound = optional && ServerErrors.isNotVisible(failure);
            throw failure;
        } finally {
            // After an Error too, the driver may be in the middle of a reply.
            if (!sound) {
                disconnect();
            }
            busy = false;
            if (closed) {
                disconnect();
            }
        }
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

    /** Closes the spool that was there before, and closes this one with the session. */
    void keep(@Nullable SpooledSnapshot next) {
        SpooledSnapshot last = spool;
        spool = next;
        if (last != null) {
            last.close();
        }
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
        }
        return open;
    }

    /** May be called from any thread. It cuts a running statement short. */
    void close() {
        closed = true;
        disconnect();
        keep(null);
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
