package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.change.Wording;
import java.sql.Connection;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.camel.processor.idempotent.jdbc.JdbcMessageIdRepository;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * An idempotent repository in a table of SQL Server, PostgreSQL or DuckDB.
 *
 * <p>The repository creates the table if it is missing. It keeps one connection open while it is started, and never
 * joins a route's transaction.
 */
public final class JdbcCheckpointRepository extends JdbcMessageIdRepository implements RecordRepository {
    private static final String KEY = " WHERE processorName = ? AND messageId = ?";
    private static final String PROCESSOR = "mssql-cdc";

    private final KeptConnection connection;
    private final @Nullable String schema;
    private final String name;

    // Known once it has started.
    private CheckpointDialect dialect = CheckpointDialect.SQL_SERVER;
    private String table = "";
    private CheckpointDialect.@Nullable Table resolved;

    /**
     * Makes a repository.
     *
     * @param dataSource the database
     * @param schema the table's schema, without brackets
     * @param name the table's name, without brackets
     */
    public JdbcCheckpointRepository(DataSource dataSource, String schema, String name) {
        this(new KeptConnection(dataSource, false), schema, name);
    }

    JdbcCheckpointRepository(KeptConnection connection, @Nullable String schema, String name) {
        super(connection, PROCESSOR);
        this.connection = connection;
        this.schema = schema;
        this.name = name;
    }

    @Override
    protected void doStart() {
        CheckpointDialect.Table found =
                connection.use(() -> Objects.requireNonNull(jdbcTemplate.execute((Connection open) -> {
                    dialect = CheckpointDialect.of(open);
                    return dialect.table(open, schema, name);
                })));
        table = found.quoted();
        setQueryString("SELECT COUNT(*) FROM " + table + KEY);
        setInsertString("INSERT INTO " + table + " (processorName, messageId, createdAt) VALUES (?, ?, ?)");
        setDeleteString("DELETE FROM " + table + KEY);
        setClearString("DELETE FROM " + table + " WHERE processorName = ?");
        resolved = found;
        createIfMissing(found);
    }

    private void createIfMissing(CheckpointDialect.Table found) {
        if (exists(found)) {
            return;
        }
        try {
            connection.use(() -> dialect.create(jdbcTemplate, found));
        } catch (DataAccessException e) {
            // Another consumer may have been quicker.
            if (!exists(found)) {
                throw new IllegalStateException(
                        "Cannot create the checkpoint table. Run this statement, and grant SELECT, INSERT and UPDATE on the table: "
                                + dialect.definition(found) + ";",
                        e);
            }
        }
    }

    /** The texts of a table by key, which is left uncreated if it is missing. */
    static Map<String, String> readAll(DataSource dataSource, @Nullable String schema, String name) {
        Map<String, String> texts = new TreeMap<>();
        return Objects.requireNonNull(new JdbcTemplate(dataSource).execute((Connection open) -> {
            JdbcTemplate database = new JdbcTemplate(new SingleConnectionDataSource(open, true));
            CheckpointDialect dialect = CheckpointDialect.of(open);
            CheckpointDialect.Table table = dialect.table(open, schema, name);
            if (dialect.exists(database, table)) {
                database.query(
                        "SELECT messageId, COALESCE(content, '') FROM " + table.quoted() + " WHERE processorName = ?",
                        (RowCallbackHandler) row -> texts.put(row.getString(1), row.getString(2)),
                        PROCESSOR);
            }
            return texts;
        }));
    }

    /** The table as its database spells it, whether or not it exists. */
    static TableName resolve(DataSource dataSource, @Nullable String schema, String name) {
        return Objects.requireNonNull(new JdbcTemplate(dataSource).execute((Connection open) -> {
            CheckpointDialect.Table table = CheckpointDialect.of(open).table(open, schema, name);
            return new TableName(table.schema(), table.name());
        }));
    }

    private boolean exists(CheckpointDialect.Table found) {
        return connection.use(() -> dialect.exists(jdbcTemplate, found));
    }

    @Override
    protected void doStop() {
        connection.resetConnection();
    }

    @Override
    public @Nullable String find(String key) {
        List<String> texts = connection.use(() -> jdbcTemplate.query(
                "SELECT messageId, COALESCE(content, '') FROM " + table + KEY,
                (row, number) -> {
                    String stored = row.getString(1);
                    if (!key.equals(stored)) {
                        throw new SetupException(Wording.of(
                                "The collation of %s treats {checkpointName} '%s' as equal to '%s', which is already in the table. To go on from the stored checkpoint, use the stored spelling. Otherwise choose another name.",
                                table, key, stored));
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
        String update = "UPDATE " + table + " SET content = ?, createdAt = " + dialect.now() + KEY
                + " AND COALESCE(content, '') = ?";
        return connection.use(() -> dialect.update(jdbcTemplate, update, text, PROCESSOR, key, expected) == 1);
    }

    @Override
    public String update(String key, Function<@Nullable String, String> change) {
        // The database may have gone back to before the table was created.
        createIfMissing(Objects.requireNonNull(resolved, "The repository is not started."));
        return connection.use(() -> Objects.requireNonNull(transactionTemplate.execute(transaction -> {
            // The row stays locked until the commit.
            jdbcTemplate.update("UPDATE " + table + " SET createdAt = createdAt" + KEY, PROCESSOR, key);
            String found = find(key);
            String text = change.apply(found);
            if (!replace(key, found, text)) {
                throw new UnavailableException("Another consumer is creating the same checkpoint in " + table + ".");
            }
            return text;
        })));
    }

    /** The database's time, at the precision that all its tables keep. */
    LocalDateTime now() {
        return time("SELECT " + dialect.now()).truncatedTo(ChronoUnit.MILLIS);
    }

    /** The database's time at the last write of a key that exists. */
    LocalDateTime writtenAt(String key) {
        return time("SELECT createdAt FROM " + table + KEY, PROCESSOR, key);
    }

    private LocalDateTime time(String query, Object... parameters) {
        return connection.use(
                () -> Objects.requireNonNull(jdbcTemplate.queryForObject(query, LocalDateTime.class, parameters)));
    }

    private boolean insertText(String key, String text) {
        try {
            jdbcTemplate.update(
                    "INSERT INTO " + table + " (processorName, messageId, createdAt, content) VALUES (?, ?, "
                            + dialect.now() + ", ?)",
                    PROCESSOR,
                    key,
                    text);
            return true;
        } catch (DataIntegrityViolationException e) {
            // PostgreSQL answers nothing more in a transaction that has failed.
            if (!(e instanceof DuplicateKeyException) && queryForInt(key) == 0) {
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
