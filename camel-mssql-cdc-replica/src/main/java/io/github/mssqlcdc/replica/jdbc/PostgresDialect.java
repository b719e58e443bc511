package io.github.mssqlcdc.replica.jdbc;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.replica.spi.ReplicaTable;
import io.github.mssqlcdc.replica.spi.SchemaChange;
import io.github.mssqlcdc.replica.spi.StoredTable;
import io.github.mssqlcdc.replica.spi.TargetReader;
import io.github.mssqlcdc.replica.spi.TargetRules;
import io.github.mssqlcdc.replica.spi.TargetType;
import io.github.mssqlcdc.sqlserver.Problems;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** PostgreSQL 13 and later. {@link RowDigests} calls trim_scale, which came with that version. */
final class PostgresDialect implements Dialect {
    private static final int LONGEST_NAME = 63;
    private static final Set<String> SYSTEM_COLUMNS = Set.of("xmin", "xmax", "cmin", "cmax", "ctid", "tableoid");
    private static final String COLUMNS = """
            SELECT attname, format_type(atttypid, atttypmod), attnotnull, atthasdef OR attidentity <> '' FROM pg_attribute
            WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";
    private static final String KEY = """
            SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey)
            WHERE indrelid = to_regclass(?) AND indisprimary ORDER BY array_position(CAST(indkey AS smallint[]), attnum)""";
    private static final String OBSTACLES = """
            WITH t AS (SELECT to_regclass(?) AS id)
            SELECT 'unique index ' || indexrelid::regclass FROM pg_index, t
              WHERE indrelid = t.id AND (indisunique OR indisexclusion) AND NOT indisprimary
            UNION ALL SELECT 'foreign key ' || conname || ' of ' || conrelid::regclass FROM pg_constraint, t
              WHERE contype = 'f' AND t.id IN (conrelid, confrelid)
            UNION ALL SELECT 'GENERATED ALWAYS on column ' || attname FROM pg_attribute, t WHERE attrelid = t.id AND attidentity = 'a'
            UNION ALL SELECT 'DEFERRABLE on its primary key' FROM pg_index, t WHERE indrelid = t.id AND indisprimary AND NOT indimmediate
            UNION ALL SELECT 'row-level security for this login' FROM t WHERE row_security_active(t.id)
            UNION ALL SELECT 'rule ' || rulename FROM pg_rewrite, t WHERE ev_class = t.id AND ev_enabled <> 'D'
            UNION ALL SELECT 'inheritance by ' || inhrelid::regclass || ', whose rows would be deleted' FROM pg_inherits, pg_class c, t
              WHERE inhparent = t.id AND c.oid = inhrelid AND NOT relispartition
            UNION ALL SELECT 'collation ' || collname || ' on its key, which would merge rows' FROM pg_index, pg_collation c, t
              WHERE indrelid = t.id AND indisprimary AND c.oid = ANY (indcollation) AND NOT collisdeterministic""";

    private static final String TABLES = """
            SELECT nspname, relname FROM pg_class JOIN pg_namespace AS n ON n.oid = relnamespace WHERE relkind IN ('r', 'p')""";
    private static final String INDEX_NAMES_IN_USE = """
            SELECT i.relname FROM pg_index JOIN pg_class AS i ON i.oid = indexrelid JOIN pg_class AS other ON other.relname = i.relname
            WHERE indrelid = to_regclass(?) AND other.relnamespace = to_regnamespace(?)""";
    // A held session is idle in its transaction while the source is being read.
    private static final String MAY_IDLE = "SET LOCAL idle_in_transaction_session_timeout = 0";
    private static final String EXISTING = """
            SELECT s, t FROM unnest(CAST(? AS text[]), CAST(? AS text[])) AS wanted (s, t)
            JOIN pg_namespace AS n ON nspname = CAST(s AS name)
            JOIN pg_class ON relname = CAST(t AS name) AND relnamespace = n.oid WHERE relkind IN ('r', 'p')""";
    private static final String LAST_VERSIONS =
            ", LATERAL (SELECT * FROM %s AS h WHERE %s ORDER BY h.event_id DESC LIMIT 1) AS h";

    /** PostgreSQL would cut a longer name without a word, and two could become one. */
    @Override
    public String name(String wanted) {
        byte[] bytes = wanted.getBytes(StandardCharsets.UTF_8);
        if (bytes.length <= LONGEST_NAME) {
            return wanted;
        }
        String hash = "_" + UUID.nameUUIDFromBytes(bytes).toString().substring(0, 8);
        CharBuffer start = CharBuffer.wrap(wanted);
        StandardCharsets.UTF_8.newEncoder().encode(start, ByteBuffer.allocate(LONGEST_NAME - hash.length()), true);
        return wanted.substring(0, start.position()) + hash;
    }

    @Override
    public boolean isReserved(String column) {
        return SYSTEM_COLUMNS.contains(column);
    }

    @Override
    public boolean isSystemSchema(String name) {
        return name.startsWith("pg_");
    }

    @Override
    public String fold(String name) {
        return name;
    }

    /** A text without a length never has to be widened, which PostgreSQL refuses under a view. */
    @Override
    public TargetType fit(TargetType type) {
        return type.kind() == TargetType.Kind.TEXT ? TargetType.TEXT : type;
    }

    @Override
    public String schema(String name) {
        return TargetRules.quote(name);
    }

    @Override
    public String declaration(SchemaChange.NewColumn column) {
        boolean isTextKey =
                column.role() == SchemaChange.Role.KEY && column.type().kind() == TargetType.Kind.TEXT;
        return isTextKey ? inByteOrder(Casts.declaration(column.type())) : Casts.declaration(column.type());
    }

    @Override
    public String inByteOrder(String expression) {
        return expression + " COLLATE \"C\"";
    }

    @Override
    public String epochMicros(String expression) {
        // Before version 14 the epoch is a float, which has no room for the microseconds of every year.
        return "CAST(extract(epoch FROM date_trunc('second', %1$s AT TIME ZONE 'UTC')) AS bigint) * 1000000 + CAST(extract(microseconds FROM %1$s) AS bigint) %% 1000000"
                .formatted(expression);
    }

    @Override
    public String lastVersions(String history, String sameKey, String index) {
        return LAST_VERSIONS.formatted(history, sameKey);
    }

    @Override
    public String throughIndex(List<String> primaryKey) {
        // A purge deletes the lowest keys, and their index entries stay until a vacuum.
        return " ORDER BY " + Rows.each(primaryKey, "r.%s DESC", ", ");
    }

    @Override
    public boolean failsSecondWriter() {
        return false;
    }

    @Override
    public String lockingRows() {
        return " FOR UPDATE";
    }

    @Override
    public boolean holdsNul() {
        return false;
    }

    /** The subquery hides the array's size. The planner then looks each key up, where it might scan the table. */
    @Override
    public String textArray() {
        return "(SELECT CAST(? AS text[]))";
    }

    @Override
    public String fromHex(String expression) {
        return "decode(" + expression + ", 'hex')";
    }

    /** IF NOT EXISTS would ask for the right to create one even if it exists. */
    @Override
    public void createSchemaIfAbsent(Sql sql, String name) {
        if (!sql.exists("SELECT 1 FROM pg_namespace WHERE nspname = ?", name)) {
            sql.update("CREATE SCHEMA " + schema(name));
        }
    }

    @Override
    public void indexBookkeeping(Sql sql) {
        sql.update("CREATE INDEX ON " + sql.own("tables") + " (source_database, object_id)");
        sql.update("CREATE INDEX ON " + sql.own("tables") + " (target)");
        sql.update("CREATE INDEX ON " + sql.own("positions") + " (source_database)");
    }

    @Override
    public List<TableName> tables(Sql sql) {
        return sql.list(TABLES, row -> new TableName(row.getString(1), row.getString(2)));
    }

    @Override
    public Set<TableName> existing(Sql sql, List<TableName> tables) {
        return Set.copyOf(sql.list(
                EXISTING,
                row -> new TableName(row.getString(1), row.getString(2)),
                tables.stream().map(TableName::schema).toArray(String[]::new),
                tables.stream().map(TableName::name).toArray(String[]::new)));
    }

    @Override
    public @Nullable StoredTable describe(Sql sql, TableName name) {
        String table = table(name);
        List<StoredTable.Column> columns = sql.list(COLUMNS, Dialect::column, table);
        return columns.isEmpty() ? null : new StoredTable(columns, sql.texts(KEY, table), sql.texts(OBSTACLES, table));
    }

    /** A failed cast would end the transaction. Class 22 is a value that does not fit, and 42846 is a cast that does not exist. */
    @Override
    public boolean holdsForAll(Sql sql, TableName table, String column, String condition) {
        Connection connection = sql.connection();
        try {
            Savepoint before = connection.getAutoCommit() ? null : connection.setSavepoint();
            try (PreparedStatement query = connection.prepareStatement(
                            "SELECT 1 FROM " + table(table) + " WHERE NOT (" + condition + ") LIMIT 1");
                    ResultSet counterexample = query.executeQuery()) {
                return !counterexample.next();
            } catch (SQLException e) {
                if (!String.valueOf(e.getSQLState()).matches("22.*|42846")) {
                    throw e;
                }
                if (before != null) {
                    connection.rollback(before);
                }
                return false;
            }
        } catch (SQLException e) {
            throw Sql.withoutValues(sql.subject(), e);
        }
    }

    @Override
    public List<String> missingGrants(Sql sql, TableName table, TargetReader.Access access) {
        return PostgresRights.missingGrants(sql, table, access);
    }

    @Override
    public void checkDatabase(Sql sql, boolean inUse, Problems problems) {
        PostgresRights.checkDatabase(sql, inUse, problems);
    }

    @Override
    public void copyRights(Sql sql, String from, String to) {
        PostgresRights.copy(sql, from, to);
    }

    @Override
    public Optional<Wording> encodingProblem(Sql sql) {
        return PostgresRights.encodingProblem(sql);
    }

    @Override
    public Optional<Wording> sizeWarning(ReplicaTable table) {
        return PostgresRowSize.warning(table);
    }

    @Override
    public void requireChangeableType(Sql sql, SchemaChange.ChangeType change) {
        new PostgresViews(sql, change).requireReplaceable();
    }

    @Override
    public void changeType(Sql sql, SchemaChange.ChangeType change) {
        String column = TargetRules.quote(change.column().name());
        String alter = "ALTER TABLE %s ALTER COLUMN %s TYPE %s USING %s"
                .formatted(
                        table(change.table()),
                        column,
                        declaration(change.column()),
                        Casts.convert(column, change.from(), change.column().type()));
        new PostgresViews(sql, change).replaceAround(() -> sql.update(alter));
    }

    @Override
    public void renameColumn(Sql sql, SchemaChange.RenameColumn change) {
        sql.update("ALTER TABLE %s RENAME COLUMN %s TO %s"
                .formatted(table(change.table()), TargetRules.quote(change.from()), TargetRules.quote(change.to())));
    }

    /** A table moves to another schema under a name that is free in both schemas. An index whose name is in use there gets a suffix. */
    @Override
    public void renameTable(Sql sql, SchemaChange.RenameTable change) {
        TableName now = change.table();
        if (!now.schema().equals(change.to().schema())) {
            String suffix = "_" + UUID.randomUUID().toString().substring(0, 8);
            for (String index :
                    sql.texts(INDEX_NAMES_IN_USE, table(now), schema(change.to().schema()))) {
                sql.update("ALTER INDEX " + table(new TableName(now.schema(), index)) + " RENAME TO "
                        + TargetRules.quote(name(index + suffix)));
            }
            String passing = "moving" + suffix;
            sql.update("ALTER TABLE " + table(now) + " RENAME TO " + passing);
            sql.update("ALTER TABLE " + table(new TableName(now.schema(), passing)) + " SET SCHEMA "
                    + schema(change.to().schema()));
            now = new TableName(change.to().schema(), passing);
        }
        sql.update("ALTER TABLE " + table(now) + " RENAME TO "
                + TargetRules.quote(change.to().name()));
    }

    @Override
    public void lockDefinitions(Sql sql) {
        sql.exists("SELECT pg_advisory_xact_lock(hashtext('mssql-cdc-replica'))");
    }

    /** A pooler such as PgBouncer may give the session to another client whenever no transaction is open. */
    @Override
    public void holdSession(Sql sql) {
        sql.execute("BEGIN ISOLATION LEVEL READ COMMITTED; " + MAY_IDLE);
    }

    /** The next transaction begins at once. It is empty, so it holds no lock and no snapshot. */
    @Override
    public void commitInHeldSession(Sql sql) {
        sql.execute("COMMIT AND CHAIN; " + MAY_IDLE);
    }

    @Override
    public void releaseSession(Sql sql) {
        sql.execute("COMMIT");
    }
}
