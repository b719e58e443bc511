package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.SnapshotBoundary;
import io.github.mssqlcdc.change.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Writes each Exchange in one transaction, which is the consumer's if that is transacted on the same DataSource. */
final class Replica {
    /** Marks a transaction that has changed a definition. That may still be undone, also by a savepoint, so nothing is remembered from it. */
    private static final TransactionSynchronization DEFINED = new TransactionSynchronization() {};

    private final DataSource dataSource;
    private final ReplicaConfiguration options;
    private final TransactionTemplate transactions;

    // What is known to exist. Any failure clears it, because someone may have altered a table.
    private final Map<List<Object>, TargetTable> tables = new ConcurrentHashMap<>();
    private volatile @Nullable Dialect dialect;

    Replica(DataSource dataSource, ReplicaConfiguration options) {
        this.dataSource = dataSource;
        this.options = options;
        this.transactions = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
    }

    /** @param ordered whether each table's events come in the order of their ids, also from one call to the next */
    void write(List<Event> events, boolean ordered, int family) {
        Map<List<Object>, List<Event>> byTable = new LinkedHashMap<>();
        runs(events, Event::schema)
                .forEach(run -> byTable.computeIfAbsent(nameOf(run.get(0).schema()), table -> new ArrayList<>())
                        .addAll(run));
        if (!events.isEmpty()) {
            inTransaction(
                    events.get(0).schema(),
                    sql -> byTable.values().forEach(ofTable -> write(sql, ofTable, ordered, family)));
        }
    }

    private void write(Sql any, List<Event> events, boolean ordered, int family) {
        Sql sql = new Sql(
                any.connection(), any.dialect(), events.get(0).schema().table().toString());
        List<List<Event>> runs =
                runs(events, event -> List.of(event.schema(), event.operation().isMarker()));
        if (runs.size() > 1) {
            // DuckDB cannot alter a table whose rows the transaction has changed.
            runs.forEach(run -> define(sql, run.get(0).schema(), TableWriter.exactKeys(run)));
        }
        for (List<Event> run : runs) {
            if (run.get(0).operation().isMarker()) {
                run.forEach(marker -> writer(sql, marker, family).mark(marker));
            } else {
                writer(sql, run.get(0), family).write(run, ordered);
            }
        }
    }

    /** A table without a key is refused when a row of it arrives. */
    void follow(SnapshotBoundary boundary, int family) {
        Event marker = new Event(boundary.marker(), boundary.marker().row().values());
        if (marker.schema().keyIndexes().length > 0) {
            inTransaction(marker.schema(), sql -> writer(sql, marker, family).follow(marker, boundary.rows() == 0));
        }
    }

    /** Keeps a sweep from removing rows that the source has, and that the route has not sent here. */
    void spare(List<Event> rows, int family) {
        for (List<Event> run : runs(rows, Event::schema)) {
            inTransaction(
                    run.get(0).schema(), sql -> writer(sql, run.get(0), family).spare(run));
        }
    }

    private TableWriter writer(Sql sql, Event first, int family) {
        return new TableWriter(
                sql,
                new Names(sql.dialect(), options),
                first.change(),
                family,
                exactKeys -> define(sql, first.schema(), exactKeys));
    }

    private TargetTable define(Sql sql, TableSchema source, Set<Integer> exactKeys) {
        TargetTable table = tables.get(nameOf(source));
        if (table == null
                || !table.source().equals(source)
                || table.key().stream()
                        .anyMatch(column -> exactKeys.contains(column.index())
                                && column.type().kind() != TargetType.Kind.TEXT)) {
            tables.remove(nameOf(source));
            table = new Definitions(sql, new Names(sql.dialect(), options), source, exactKeys)
                    .ensure(Replica::noteDefinition);
            if (!hasDefined()) {
                tables.put(nameOf(source), table);
            }
        }
        return table;
    }

    private static List<Object> nameOf(TableSchema source) {
        return List.of(source.database(), source.table());
    }

    /** One at a time, also in lanes: DuckDB would fail the second writer, and PostgreSQL could deadlock. */
    private synchronized void inTransaction(TableSchema subject, Consumer<Sql> work) {
        try {
            transactions.executeWithoutResult(
                    status -> work.accept(connect(subject.table().toString())));
        } catch (TransactionException | DataAccessException e) {
            forget();
            // A pool may close the connection at an error, and then the rollback fails too.
            if (e instanceof TransactionSystemException rollback
                    && rollback.getApplicationException() instanceof RuntimeException first) {
                throw first;
            }
            throw Sql.withoutValues(subject.table().toString(), e);
        } catch (RuntimeException e) {
            forget();
            throw e;
        }
    }

    private Sql connect(String subject) {
        Connection connection = DataSourceUtils.getConnection(dataSource);
        Dialect known = dialect;
        try {
            Sql sql = new Sql(connection, known == null ? Dialect.of(connection) : known, subject);
            if (known == null) {
                Progress.createTables(sql, new Names(sql.dialect(), options), Replica::noteDefinition);
                dialect = hasDefined() ? null : sql.dialect();
            }
            return sql;
        } catch (SQLException e) {
            throw Sql.withoutValues(subject, e);
        }
    }

    private static void noteDefinition() {
        TransactionSynchronizationManager.registerSynchronization(DEFINED);
    }

    private static boolean hasDefined() {
        return TransactionSynchronizationManager.getSynchronizations().contains(DEFINED);
    }

    private void forget() {
        tables.clear();
        dialect = null;
    }

    /** Cuts a list wherever something about its items changes. */
    static <T> List<List<T>> runs(List<T> items, Function<T, Object> kind) {
        List<List<T>> runs = new ArrayList<>();
        int start = 0;
        for (int i = 1; i <= items.size(); i++) {
            if (i == items.size() || !kind.apply(items.get(i)).equals(kind.apply(items.get(start)))) {
                runs.add(items.subList(start, i));
                start = i;
            }
        }
        return runs;
    }
}
