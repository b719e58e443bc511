package io.github.mssqlcdc.replica.jdbc;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.replica.spi.SchemaChange;
import io.github.mssqlcdc.replica.spi.StoredTable;
import io.github.mssqlcdc.replica.spi.TargetReader;
import io.github.mssqlcdc.replica.spi.TargetRules;
import io.github.mssqlcdc.sqlserver.Problems;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What differs between PostgreSQL and DuckDB. The other classes of this package have the statements that both databases run alike. */
interface Dialect extends TargetRules {
    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> new PostgresDialect();
            case "DuckDB" -> DuckDbDialect.of(connection);
            default ->
                throw new SetupException(
                        "mssql-cdc-replica writes to PostgreSQL and DuckDB, and this is " + product + ".");
        };
    }

    /** Reads a column's name, its type, whether it refuses NULL, and whether it has a default. */
    static StoredTable.Column column(ResultSet row) throws SQLException {
        String declaration = row.getString(2);
        return new StoredTable.Column(
                row.getString(1), declaration, Casts.parse(declaration), row.getBoolean(3), row.getBoolean(4));
    }

    /** As a statement names it. */
    String schema(String name);

    default String table(TableName table) {
        return schema(table.schema()) + "." + TargetRules.quote(table.name());
    }

    String declaration(SchemaChange.NewColumn column);

    /** Stands for a parameter that is an array of text. */
    String textArray();

    String fromHex(String expression);

    /** The microseconds from 1970 to an instant. */
    String epochMicros(String expression);

    /** A text that compares by its bytes. */
    String inByteOrder(String expression);

    /** Joins each row s of an input, which has an index of its own, to the last version h of its key. */
    String lastVersions(String history, String sameKey, String index);

    /** Ends a query that wants any row r quickly, also where most of the table's rows are deleted or are another database's. */
    String throughIndex(List<String> primaryKey);

    /** Whether the database fails the second writer of a row or a definition, where others would make it wait. */
    boolean failsSecondWriter();

    /** Ends a query whose rows other writers must wait for. */
    String lockingRows();

    /** Keeps other writers from changing definitions until the transaction ends. */
    void lockDefinitions(Sql sql);

    void createSchemaIfAbsent(Sql sql, String name);

    /** Creates the indexes that the lookups in the bookkeeping need. */
    void indexBookkeeping(Sql sql);

    List<TableName> tables(Sql sql);

    /** Those of these tables that exist. */
    Set<TableName> existing(Sql sql, List<TableName> tables);

    /** Null if there is no such table. */
    @Nullable
    StoredTable describe(Sql sql, TableName table);

    /** Whether a condition is true wherever a column is not NULL. A value for which the condition raises an error makes it false. */
    boolean holdsForAll(Sql sql, TableName table, String column, String condition);

    /** The statements that would give the login the rights that it lacks. */
    List<String> missingGrants(Sql sql, TableName table, TargetReader.Access access);

    /**
     * Adds what makes the whole database unfit for a replica.
     *
     * @param inUse whether it holds tables of this source already
     */
    void checkDatabase(Sql sql, boolean inUse, Problems problems);

    /** Gives a new table the owner and the rights of another table. Both are named as in a statement. */
    void copyRights(Sql sql, String from, String to);

    /** Empty if the database can hold every character. */
    Optional<Wording> encodingProblem(Sql sql);

    /** Throws if something of the user's keeps a column from getting another type. */
    void requireChangeableType(Sql sql, SchemaChange.ChangeType change);

    void changeType(Sql sql, SchemaChange.ChangeType change);

    void renameColumn(Sql sql, SchemaChange.RenameColumn change);

    /** The new name's schema exists. */
    void renameTable(Sql sql, SchemaChange.RenameTable change);

    /** Keeps a connection in auto-commit mode on one session of the server, which its temporary tables belong to. */
    void holdSession(Sql sql);

    /** Commits, or rolls back after a failed statement. The session stays held. */
    void commitInHeldSession(Sql sql);

    void releaseSession(Sql sql);
}
