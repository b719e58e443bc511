package io.github.mssqlcdc.replica.jdbc;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.replica.spi.OwnRows;
import io.github.mssqlcdc.replica.spi.ReplicaTable;
import io.github.mssqlcdc.replica.spi.RowComparison;
import io.github.mssqlcdc.replica.spi.SchemaChange;
import io.github.mssqlcdc.replica.spi.StoredTable;
import io.github.mssqlcdc.replica.spi.TablePosition;
import io.github.mssqlcdc.replica.spi.TableState;
import io.github.mssqlcdc.replica.spi.TargetReader;
import io.github.mssqlcdc.replica.spi.TargetRules;
import io.github.mssqlcdc.replica.spi.TargetType;
import io.github.mssqlcdc.sqlserver.Problems;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a replica through one connection. */
class JdbcReader implements TargetReader {
    final Sql sql;
    final StateStore states;
    private boolean isMigrated;
    private final TemporaryTables temporary;

    /** @param isMigrated whether the schema mssql_cdc is known to have the current version */
    JdbcReader(Sql sql, boolean isMigrated) {
        this.sql = sql;
        this.isMigrated = isMigrated;
        this.states = new StateStore(sql, this::version);
        this.temporary = new TemporaryTables(sql);
    }

    /** It is read only when it is needed, because that takes a right. A writer may migrate the schema while this reader is open. */
    private int version() {
        int version = isMigrated ? BookkeepingSchema.CURRENT : new BookkeepingSchema(sql).version();
        isMigrated = version == BookkeepingSchema.CURRENT;
        return version;
    }

    @Override
    public TargetRules rules() {
        return sql.dialect();
    }

    @Override
    public @Nullable StoredTable describe(TableName table) {
        return sql.dialect().describe(sql, table);
    }

    @Override
    public List<TableName> tables() {
        return sql.dialect().tables(sql);
    }

    @Override
    public Set<TableName> existing(List<TableName> tables) {
        return sql.dialect().existing(sql, tables);
    }

    @Override
    public boolean hasRows(OwnRows rows, List<String> primaryKey) {
        String order = primaryKey.isEmpty() ? "" : sql.dialect().throughIndex(primaryKey);
        return sql.exists(
                "SELECT 1 FROM " + sql.table(rows.table()) + " AS r WHERE " + Rows.areOwn(rows) + order,
                Rows.parameters(rows));
    }

    @Override
    public boolean holdsAll(TableName table, String column, TargetType from, TargetType to) {
        String value = TargetRules.quote(column);
        return sql.dialect()
                .holdsForAll(
                        sql, table, value, Casts.convert(Casts.convert(value, from, to), to, from) + " = " + value);
    }

    @Override
    public List<TableState> states(String database) {
        return states.states(database);
    }

    @Override
    public List<TableState> statesAt(String targetKey) {
        return states.statesAt(targetKey);
    }

    @Override
    public List<TablePosition> positions(String database, String lineage) {
        return states.positions(database, lineage);
    }

    @Override
    public TablePosition position(String stateId, String epoch) {
        return states.position(stateId, epoch);
    }

    @Override
    public @Nullable TablePosition newestPosition(String stateId) {
        return states.newestPosition(stateId);
    }

    @Override
    public Map<String, String> records(String namePrefix) {
        return states.records(namePrefix);
    }

    @Override
    public void requirePossible(List<SchemaChange> changes) {
        changes.forEach(new SchemaChanger(sql)::requirePossible);
    }

    @Override
    public List<String> missingGrants(TableName table, Access access) {
        return sql.dialect().missingGrants(sql, table, access);
    }

    /** A repeated snapshot notes its keys in a new table. A replica that is in use streams without such a table. */
    @Override
    public List<String> checkDatabase(boolean inUse, Problems problems) {
        sql.dialect().checkDatabase(sql, inUse, problems);
        boolean migrates = new BookkeepingSchema(sql).isVersion1();
        List<String> grants = new ArrayList<>();
        grants.addAll(missingGrants(own("version"), Access.READ));
        grants.addAll(missingGrants(own("tables"), migrates ? Access.ALTER : Access.DELETE_ROWS));
        for (String table : List.of("positions", "keys", "records")) {
            grants.addAll(missingGrants(own(table), migrates ? Access.ALTER : Access.KEEP_ROWS));
        }
        List<String> toCopyAgain = missingGrants(own("seen_"), Access.KEEP_ROWS);
        if (!inUse) {
            grants.addAll(toCopyAgain);
        } else if (!toCopyAgain.isEmpty()) {
            problems.warn("Copying a table again needs a further right. In PostgreSQL, run: "
                    + String.join(" ", toCopyAgain));
        }
        return grants;
    }

    private static TableName own(String table) {
        return new TableName(BookkeepingSchema.NAME, table);
    }

    @Override
    public String statementToForget(TableState state, boolean wholeDatabase) {
        return states.statementToForget(state, wholeDatabase);
    }

    @Override
    public String statementToClear(OwnRows rows, List<String> columns) {
        return new SchemaChanger(sql).statementToClear(rows, columns);
    }

    @Override
    public RowComparison compare(ReplicaTable table) {
        return new MismatchedKeys(sql.dialect(), temporary, new RowDigests(sql, table));
    }

    @Override
    public void close() {
        try (Connection connection = sql.connection()) {
            temporary.close();
        } catch (SQLException e) {
            throw Sql.withoutValues(sql.subject(), e);
        }
    }
}
