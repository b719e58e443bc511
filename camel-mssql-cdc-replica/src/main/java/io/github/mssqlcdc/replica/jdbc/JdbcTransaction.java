package io.github.mssqlcdc.replica.jdbc;

import io.github.mssqlcdc.replica.spi.KeyEntry;
import io.github.mssqlcdc.replica.spi.OwnRows;
import io.github.mssqlcdc.replica.spi.ReplicaTable;
import io.github.mssqlcdc.replica.spi.SchemaChange;
import io.github.mssqlcdc.replica.spi.TableBatch;
import io.github.mssqlcdc.replica.spi.TablePosition;
import io.github.mssqlcdc.replica.spi.TableState;
import io.github.mssqlcdc.replica.spi.Transaction;
import io.github.mssqlcdc.replica.spi.Write;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Writes to a replica in a Spring transaction. */
final class JdbcTransaction extends JdbcReader implements Transaction {
    private final JdbcTarget.Ending ending;

    JdbcTransaction(Sql sql, JdbcTarget.Ending ending) {
        super(sql, true);
        this.ending = ending;
    }

    @Override
    public List<TableState> lockStates(String database, int objectId) {
        return states.lock(database, objectId);
    }

    @Override
    public void lockDefinitions() {
        sql.dialect().lockDefinitions(sql);
    }

    @Override
    public void saveState(TableState state) {
        states.save(state);
    }

    @Override
    public void deleteState(TableState state) {
        states.delete(state);
    }

    @Override
    public boolean replacePosition(String database, TablePosition expected, TablePosition next) {
        return states.replace(database, expected, next);
    }

    @Override
    public boolean replaceRecord(String name, @Nullable String expected, String next) {
        return states.replaceRecord(name, expected, next);
    }

    @Override
    public void alter(List<SchemaChange> changes) {
        changes.forEach(change -> new SchemaChanger(sql.about(change.table().toString())).apply(change));
    }

    @Override
    public List<TableBatch.@Nullable LastVersion> lastVersions(
            ReplicaTable history, List<Write> keys, boolean comparesValues) {
        return new HistoryWriter(writing(history, keys::stream), history).lastVersions(keys, comparesValues);
    }

    @Override
    public void apply(TableBatch batch) {
        Sql writing = writing(
                batch.table(),
                () -> Stream.concat(
                        batch.upserts().stream().map(TableBatch.Upsert::write),
                        batch.added().stream().map(TableBatch.Version::write)));
        ReplicaTable history = batch.table().history();
        if (history != null) {
            new HistoryWriter(writing, history).write(batch);
        }
        new RowWriter(writing, batch).write();
    }

    private Sql writing(ReplicaTable table, Supplier<Stream<Write>> writes) {
        return about(table)
                .explaining(failure -> new UnfitValues(sql, table, writes.get().toList()).explain(failure));
    }

    private Sql about(ReplicaTable table) {
        return sql.about(table.source().table().toString());
    }

    @Override
    public Map<String, KeyEntry> keyEntries(List<String> ids) {
        return new KeyStore(sql).read(ids);
    }

    @Override
    public List<KeyEntry> keyEntriesBefore(String stateId, String eventId, @Nullable String afterId) {
        return new KeyStore(sql).before(stateId, eventId, afterId);
    }

    @Override
    public void saveKeyEntries(String stateId, List<KeyEntry> entries) {
        new KeyStore(sql).save(stateId, entries);
    }

    @Override
    public String beginSweep(int keyParts) {
        return new SweepStore(sql).begin(keyParts);
    }

    @Override
    public void keepFromSweep(String sweep, List<List<String>> keys) {
        new SweepStore(sql).keep(sweep, keys);
    }

    @Override
    public void deleteUnseen(ReplicaTable table, String sweep, boolean softDelete, Instant time) {
        new SweepStore(about(table)).deleteUnseen(table, sweep, softDelete, time);
    }

    @Override
    public boolean hasCurrentValues(OwnRows versions, List<String> columns) {
        return sql.exists(
                "SELECT 1 FROM %s AS r WHERE %s AND r.is_current AND (%s)"
                        .formatted(
                                sql.table(versions.table()),
                                Rows.areOwn(versions),
                                Rows.each(columns, "r.%s IS NOT NULL", " OR ")),
                Rows.parameters(versions));
    }

    @Override
    public void endSweep(String sweep) {
        new SweepStore(sql).end(sweep);
    }

    @Override
    public void onCommit(Runnable action) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                action.run();
            }
        });
    }

    @Override
    public void commit() {
        ending.commit();
    }

    @Override
    public void close() {
        ending.close();
    }
}
