package io.github.mssqlcdc.replica.jdbc;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.replica.spi.ReplicaTable;
import io.github.mssqlcdc.replica.spi.SchemaChange;
import io.github.mssqlcdc.replica.spi.StoredTable;
import io.github.mssqlcdc.replica.spi.TargetReader;
import io.github.mssqlcdc.replica.spi.TargetRules;
import io.github.mssqlcdc.replica.spi.TargetType;
import io.github.mssqlcdc.sqlserver.Problems;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB. Of two transactions that change one definition, it fails the second, so it needs no lock.
 *
 * @param catalog named in every statement, because DuckDB cannot tell a schema from a database file of the same name
 */
record DuckDbDialect(String catalog) implements Dialect {
    private static final int MOST_DIGITS = 38;
    private static final String OF_TABLE = DuckDbTable.OF_TABLE;
    private static final String COLUMNS =
            "SELECT column_name, data_type, NOT is_nullable, column_default IS NOT NULL FROM duckdb_columns()"
                    + OF_TABLE + " ORDER BY column_index";
    private static final String KEY = "SELECT unnest(constraint_column_names) FROM duckdb_constraints()" + OF_TABLE
            + " AND constraint_type = 'PRIMARY KEY'";
    private static final String OBSTACLES = """
            SELECT what FROM (
              SELECT database_name, schema_name, unnest([table_name, referenced_table]) AS table_name,
                'constraint ' || constraint_text || ' of ' || duckdb_constraints.table_name AS what
              FROM duckdb_constraints() WHERE constraint_type IN ('UNIQUE', 'FOREIGN KEY')
              UNION ALL SELECT database_name, schema_name, table_name, 'unique index ' || index_name FROM duckdb_indexes() WHERE is_unique)""" + OF_TABLE;

    /** Throws if the connection would compare all text under a collation. */
    static DuckDbDialect of(Connection connection) throws SQLException {
        DuckDbDialect dialect = new DuckDbDialect(connection.getCatalog());
        if (new Sql(connection, dialect, "its tables")
                .exists("SELECT 1 WHERE length(current_setting('default_collation')) > 0")) {
            throw new SetupException(
                    "The replica's DuckDB has the setting default_collation, which would merge rows whose keys differ. Remove the setting.");
        }
        return dialect;
    }

    @Override
    public String name(String wanted) {
        return wanted;
    }

    @Override
    public boolean isReserved(String column) {
        return false;
    }

    @Override
    public String declaration(SchemaChange.NewColumn column) {
        return Casts.declaration(column.type());
    }

    @Override
    public String epochMicros(String expression) {
        return "epoch_us(" + expression + ")";
    }

    @Override
    public String inByteOrder(String expression) {
        return expression;
    }

    @Override
    public String throughIndex(List<String> primaryKey) {
        // DuckDB would sort the table. Its scan passes over whole row groups.
        return "";
    }

    @Override
    public boolean failsSecondWriter() {
        return true;
    }

    @Override
    public String lockingRows() {
        return "";
    }

    @Override
    public void lockDefinitions(Sql sql) {}

    /** An index would only keep the tables from being altered. */
    @Override
    public void indexBookkeeping(Sql sql) {}

    @Override
    public List<String> missingGrants(Sql sql, TableName table, TargetReader.Access access) {
        return List.of();
    }

    @Override
    public void checkDatabase(Sql sql, boolean inUse, Problems problems) {}

    @Override
    public void copyRights(Sql sql, String from, String to) {}

    @Override
    public Optional<Wording> encodingProblem(Sql sql) {
        return Optional.empty();
    }

    @Override
    public Optional<Wording> sizeWarning(ReplicaTable table) {
        return Optional.empty();
    }

    @Override
    public void requireChangeableType(Sql sql, SchemaChange.ChangeType change) {}

    /** It ignores the case of ASCII letters only. */
    @Override
    public String fold(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 128 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }

    @Override
    public boolean isSystemSchema(String name) {
        return Set.of("information_schema", "pg_catalog").contains(fold(name));
    }

    @Override
    public String schema(String name) {
        return TargetRules.quote(catalog) + "." + TargetRules.quote(name);
    }

    /** Its text has no length. Its times of other precisions are types of their own, of which the finest ends in 2262. */
    @Override
    public TargetType fit(TargetType type) {
        return switch (type.kind()) {
            case TEXT -> TargetType.TEXT;
            case DECIMAL -> type.size() == 0 || type.size() > MOST_DIGITS ? TargetType.TEXT : type;
            case TIME, TIMESTAMP, TIMESTAMPTZ -> new TargetType(type.kind(), 0, TargetType.FINEST);
            default -> type;
        };
    }

    @Override
    public boolean holdsNul() {
        return true;
    }

    @Override
    public String textArray() {
        return "CAST(? AS text[])";
    }

    @Override
    public String fromHex(String expression) {
        return "unhex(" + expression + ")";
    }

    /** For a lateral join it would read all the history's columns. */
    @Override
    public String lastVersions(String history, String sameKey, String index) {
        return " JOIN " + history + " AS h ON " + sameKey + " QUALIFY row_number() OVER (PARTITION BY " + index
                + " ORDER BY h.event_id DESC) = 1";
    }

    @Override
    public void createSchemaIfAbsent(Sql sql, String name) {
        sql.update("CREATE SCHEMA IF NOT EXISTS " + schema(name));
    }

    @Override
    public List<TableName> tables(Sql sql) {
        return sql.list(
                "SELECT schema_name, table_name FROM duckdb_tables() WHERE database_name = current_database()",
                row -> new TableName(row.getString(1), row.getString(2)));
    }

    @Override
    public Set<TableName> existing(Sql sql, List<TableName> tables) {
        Set<String> keys = tables(sql).stream().map(this::keyOf).collect(Collectors.toSet());
        return tables.stream().filter(table -> keys.contains(keyOf(table))).collect(Collectors.toSet());
    }

    @Override
    public boolean holdsForAll(Sql sql, TableName table, String column, String condition) {
        return !sql.exists("SELECT 1 FROM %s WHERE %s IS NOT NULL AND TRY(%s) IS NOT TRUE"
                .formatted(table(table), column, condition));
    }

    @Override
    public @Nullable StoredTable describe(Sql sql, TableName table) {
        String schema = table.schema();
        String name = table.name();
        List<StoredTable.Column> columns = sql.list(COLUMNS, Dialect::column, schema, name);
        if (columns.isEmpty()) {
            return null;
        }
        List<String> key = sql.texts(KEY, schema, name);
        List<String> obstacles = new ArrayList<>(sql.texts(OBSTACLES, schema, name));
        for (StoredTable.Column column : columns) {
            if (key.contains(column.name())
                    && column.declaration().equals("VARCHAR")
                    && new DuckDbTable(sql, table).hasCollation(column.name())) {
                obstacles.add("the collation of key column " + column.name() + ", which would merge rows");
            }
        }
        return new StoredTable(columns, key, obstacles);
    }

    @Override
    public void changeType(Sql sql, SchemaChange.ChangeType change) {
        new DuckDbTable(sql, change.table()).changeType(change);
    }

    @Override
    public void renameColumn(Sql sql, SchemaChange.RenameColumn change) {
        new DuckDbTable(sql, change.table()).renameColumn(change.from(), change.to());
    }

    @Override
    public void renameTable(Sql sql, SchemaChange.RenameTable change) {
        new DuckDbTable(sql, change.table()).rename(change.to());
    }

    /** A connection is its own session. */
    @Override
    public void holdSession(Sql sql) {}

    @Override
    public void commitInHeldSession(Sql sql) {}

    @Override
    public void releaseSession(Sql sql) {}
}
