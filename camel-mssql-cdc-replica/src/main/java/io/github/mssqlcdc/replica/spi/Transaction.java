package io.github.mssqlcdc.replica.spi;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes a replica's rows, definitions and bookkeeping together. Closing it without a commit rolls it back. */
public interface Transaction extends TargetReader {
    /** The states that a source table has, one for each layout. Other writers of those tables wait until this transaction ends. */
    List<TableState> lockStates(String database, int objectId);

    /** Other writers wait to change a definition or to claim a table until this transaction ends. */
    void lockDefinitions();

    void saveState(TableState state);

    void deleteState(TableState state);

    /** Returns false, and changes nothing, if the stored position is not the expected one. */
    boolean replacePosition(String database, TablePosition expected, TablePosition next);

    /** Returns false, and changes nothing, if the record is not the expected text. Null stands for no record. */
    boolean replaceRecord(String name, @Nullable String expected, String next);

    /** Some databases cannot alter a table whose rows the transaction has changed, so call this first. */
    void alter(List<SchemaChange> changes);

    /**
     * The last version of each key in a history, or null for a key that has none.
     *
     * @param comparesValues whether to find out if the version has the values of the write
     */
    List<TableBatch.@Nullable LastVersion> lastVersions(ReplicaTable history, List<Write> keys, boolean comparesValues);

    void apply(TableBatch batch);

    Map<String, KeyEntry> keyEntries(List<String> ids);

    /** A page of the entries that may be a table's, that have a spelling and that are older than an event, in the order of their ids. */
    List<KeyEntry> keyEntriesBefore(String stateId, String eventId, @Nullable String afterId);

    void saveKeyEntries(String stateId, List<KeyEntry> entries);

    /** Makes an empty list of seen keys, and returns its name. */
    String beginSweep(int keyParts);

    void keepFromSweep(String sweep, List<List<String>> keys);

    /** Deletes or flags this source's rows whose keys the sweep has not seen, and ends their last versions at a time. */
    void deleteUnseen(ReplicaTable table, String sweep, boolean softDelete, Instant time);

    void endSweep(String sweep);

    /** Whether a current version has a value in one of these columns. It may read the whole history. */
    boolean hasCurrentValues(OwnRows versions, List<String> columns);

    /** Runs an action once all this is committed. If the transaction has joined another, that is later than {@link #commit()}. */
    void onCommit(Runnable action);

    void commit();
}
