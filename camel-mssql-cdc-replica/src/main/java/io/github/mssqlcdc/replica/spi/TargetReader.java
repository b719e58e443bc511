package io.github.mssqlcdc.replica.spi;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.sqlserver.Problems;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a replica's definitions and its bookkeeping. One thread at a time may use it. */
public interface TargetReader extends AutoCloseable {
    /** The start of the name of each record that is a copy of a checkpoint. */
    String CHECKPOINT_COPIES = "checkpoint/";

    /** What is done to a table, beside creating it if it is missing. Each use includes the uses before it. */
    enum Access {
        READ,
        KEEP_ROWS,
        DELETE_ROWS,
        ALTER
    }

    TargetRules rules();

    /** Null if there is no such table. */
    @Nullable
    StoredTable describe(TableName table);

    List<TableName> tables();

    /** Those of these tables that exist. */
    Set<TableName> existing(List<TableName> tables);

    /**
     * It is asked before each write, so it must not scan the table.
     *
     * @param primaryKey as the stored table has it. Without it, the table may be scanned
     */
    boolean hasRows(OwnRows rows, List<String> primaryKey);

    /** Whether every value of a column would be the same after a change to this type and back. It may read the whole table. */
    boolean holdsAll(TableName table, String column, TargetType from, TargetType to);

    /** The states of all the tables of the source databases that have this name. */
    List<TableState> states(String database);

    /** The states of all the source tables that go to the replica's table with this key. */
    List<TableState> statesAt(String targetKey);

    /** The positions of all the tables of a source database, in the epochs of one lineage. */
    List<TablePosition> positions(String database, String lineage);

    /** A table's position in an epoch. If nothing has been committed in that epoch, the position has no commits. */
    TablePosition position(String stateId, String epoch);

    /** Null if nothing has been committed to the table. */
    @Nullable
    TablePosition newestPosition(String stateId);

    /** The texts that are kept beside the replica, such as copies of checkpoints, by name. */
    Map<String, String> records(String namePrefix);

    /** Throws if the changes could not be made. It changes nothing. */
    void requirePossible(List<SchemaChange> changes);

    /** The statements that would give the login the rights that it lacks on a table. */
    List<String> missingGrants(TableName table, Access access);

    /**
     * Adds what makes the whole database unfit for a replica, and returns the grants that the bookkeeping lacks.
     *
     * @param inUse whether the database holds tables of this source already
     */
    List<String> checkDatabase(boolean inUse, Problems problems);

    /** What a person can run so that the replica forgets one source table, or all the tables of that source database. */
    String statementToForget(TableState state, boolean wholeDatabase);

    /** What a person can run to set some columns to NULL. */
    String statementToClear(OwnRows rows, List<String> columns);

    /** Begins to compare these columns of a table with its source. The table need not exist. A comparison ends with its reader, and cannot be part of a transaction. */
    RowComparison compare(ReplicaTable table);

    @Override
    void close();
}
