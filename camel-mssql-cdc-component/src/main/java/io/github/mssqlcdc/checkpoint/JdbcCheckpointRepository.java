package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.UnavailableException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.camel.processor.idempotent.jdbc.JdbcMessageIdRepository;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;

/**
 * An idempotent repository in a SQL Server table, which it creates if it is missing. It keeps one connection while it is
 * started, and never joins a route's transaction.
 */
public final class JdbcCheckpointRepository extends JdbcMessageIdRepository implements RecordRepository {
    // Camel's own DDL has a TIMESTAMP column, which in T-SQL is a rowversion and refuses every insert.
    private static final String CREATE =
            "CREATE TABLE %s (processorName nvarchar(100) NOT NULL, messageId nvarchar(255)"
                    + " NOT NULL, createdAt datetime2(3) NOT NULL, content nvarchar(max) NULL, PRIMARY KEY (processorName, messageId))";
    private static final String TABLE_ID = "SELECT OBJECT_ID(?, 'U')";
    private static final String KEY = " WHERE processorName = ? AND messageId = ?";
    private static final String PROCESSOR = "mssql-cdc";

    private final KeptConnection connection;
    private final String table;

    /**
     * Makes a repository.
     *
     * @param dataSource a SQL Server database
     * @param schema the table's schema, without brackets
     * @param name the table's name, without brackets
     */
    public JdbcCheckpointRepository(DataSource dataSource, String schema, String name) {
        this(new KeptConnection(dataSource), new TableName(schema, name).quoted());
    }

    private JdbcCheckpointRepository(KeptConnection connection, String table) {
        super(connection, PROCESSOR);
        this.connection = connection;
        this.table = table;
        setQueryString("SELECT COUNT(*) FROM " + table + KEY);
        setInsertString("INSERT INTO " + table + " (processorName, messageId, createdAt) VALUES (?, ?, ?)");
        setDeleteString("DELETE FROM " + table + KEY);
        setClearString("DELETE FROM " + table + " WHERE processorName = ?");
    }

    @Override
    protected void doStart() {
        if (tableExists()) {
            return;
        }
        try {
            connection.use(() -> jdbcTemplate.update(CREATE.formatted(table)));
        } catch (DataAccessException e) {
            // Another consumer may have been quicker.
            if (!tableExists()) {
                throw new IllegalStateException(
                        "Cannot create the checkpoint table. Run this, and grant SELECT, INSERT and UPDATE on it: "
                                + CREATE.formatted(table) + ";",
                        e);
            }
        }
    }

    private boolean tableExists() {
        return connection.use(() -> jdbcTemplate.queryForObject(TABLE_ID, Integer.class, table) != null);
    }

    @Override
    protected void doStop() {
        connection.resetConnection();
    }

    @Override
    public @Nullable String find(String key) {
        List<String> texts = connection.use(() -> jdbcTemplate.query(
                "SELECT messageId, COALESCE(content, N'') FROM " + table + KEY,
                (row, number) -> {
                    String stored = row.getString(1);
                    if (!key.equals(stored)) {
                        throw new SetupException(
                                "The collation of " + table + " holds checkpointName '" + key + "' equal to '" + stored
                                        + "', which is there already. To go on from that checkpoint, spell the name as it does. Otherwise choose another.");
                    }
                    return row.getString(2);
                },
                PROCESSOR,
                key));
        return texts.isEmpty() ? null : texts.get(0);
    }

    @Override
    public boolean replace(String key, @Nullable String expected, String text) {
        if (expected == null) {
            return connection.use(() -> insertText(key, text));
        }
        String update = "UPDATE " + table + " SET content = ?, createdAt = SYSUTCDATETIME()" + KEY
                + " AND COALESCE(content, N'') = ?";
        // The count of updated rows is not to be had on a server that sets NOCOUNT for every session.
        return connection.use(() -> Objects.equals(
                jdbcTemplate.queryForObject(
                        update + "; SELECT @@ROWCOUNT", Integer.class, text, PROCESSOR, key, expected),
                1));
    }

    @Override
    public String update(String key, Function<@Nullable String, String> change) {
        return connection.use(() -> Objects.requireNonNull(transactionTemplate.execute(transaction -> {
            // The row stays locked until the commit.
            jdbcTemplate.update("UPDATE " + table + " SET createdAt = SYSUTCDATETIME()" + KEY, PROCESSOR, key);
            String found = find(key);
            String text = change.apply(found);
            if (!replace(key, found, text)) {
                throw new UnavailableException("Another consumer is creating the same checkpoint in " + table + ".");
            }
            return text;
        })));
    }

    private boolean insertText(String key, String text) {
        try {
            jdbcTemplate.update(
                    "INSERT INTO " + table
                            + " (processorName, messageId, createdAt, content) VALUES (?, ?, SYSUTCDATETIME(), ?)",
                    PROCESSOR,
                    key,
                    text);
            return true;
        } catch (DataIntegrityViolationException e) {
            if (queryForInt(key) == 0) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public boolean isExclusive() {
        return false;
    }

    @Override
    public boolean add(String key) {
        return connection.use(() -> super.add(key));
    }

    @Override
    public boolean contains(String key) {
        return connection.use(() -> super.contains(key));
    }

    @Override
    public boolean remove(String key) {
        return connection.use(() -> super.remove(key));
    }

    @Override
    public void clear() {
        connection.use(this::delete);
    }
}
