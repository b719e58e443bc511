package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes consecutive events of one table and epoch, inside a transaction. */
final class TableWriter {
    private final Sql sql;
    private final Names names;
    private final TableSchema source;
    private final Progress progress;
    private final Sweep sweep;
    private final Function<Set<Integer>, TargetTable> definitions;

    /** @param definitions makes the tables fit the source, with these key columns as text */
    TableWriter(Sql sql, Names names, Change first, int family, Function<Set<Integer>, TargetTable> definitions) {
        this.sql = sql;
        this.names = names;
        this.source = first.row().schema();
        this.progress = new Progress(sql, names, first, family);
        this.sweep = new Sweep(sql, names, source, progress);
        this.definitions = definitions;
    }

    /** @param ordered whether the table's events come in the order of their ids */
    void write(List<Event> all, boolean ordered) {
        TargetTable table = open(all);
        progress.raise(
                all.stream().anyMatch(event -> hasAnotherKey(table, event))
                        ? Progress.Use.REKEYED
                        : Progress.Use.WRITTEN);
        List<Event> events = progress.unwritten(all);
        if (events.isEmpty()) {
            return;
        }
        progress.advance(ordered ? events : List.of());
        for (List<Event> run : Replica.runs(events, Event::isSnapshotRow)) {
            boolean snapshot = run.get(0).isSnapshotRow();
            if (snapshot) {
                progress.setCopying(true);
            }
            List<Write> writes = new KeyLog(sql, names, table).apply(Write.allOf(table, run), ordered);
            Collection<List<Write>> byKey = Write.byKey(writes, names.options().isSoftDelete());
            if (table.history() != null && !writes.isEmpty()) {
                new HistoryWriter(sql, table, table.history()).write(byKey, snapshot);
            }
            new RowWriter(sql, table, names.options().isSoftDelete()).write(byKey, snapshot);
            sweep.note(writes.stream()
                    .filter(write -> !write.deletes())
                    .map(Write::key)
                    .toList());
        }
    }

    @SuppressWarnings("ArrayEquals") // A row that the route has left alone is the same array.
    private static boolean hasAnotherKey(TargetTable table, Event event) {
        @Nullable Object[] original = event.change().row().values();
        return !event.values().equals(original) && !table.keyOf(event.values()).equals(table.keyOf(original));
    }

    /** Where it is not known which rows of the replica these are, there can be no sweep. */
    void spare(List<Event> rows) {
        if (!sweep.isOwn()) {
            return;
        }
        if (progress.use() == Progress.Use.WRITTEN) {
            TargetTable table = definitions.apply(exactKeys(rows));
            sweep.note(rows.stream().map(row -> table.keyOf(row.values())).toList());
        } else {
            sweep.giveUp();
        }
    }

    private TargetTable open(List<Event> events) {
        boolean isNew = progress.use() == Progress.Use.RESERVED;
        progress.claim();
        TargetTable table = definitions.apply(exactKeys(events));
        if (isNew) {
            EarlierRows earlier = new EarlierRows(sql, names, table, progress);
            TableName former = progress.takeOverFormerName();
            if (former == null) {
                earlier.migrateGuardTable();
            } else {
                earlier.copyFrom(former);
            }
        }
        return table;
    }

    /** The key columns in which some time would be rounded. */
    static Set<Integer> exactKeys(List<Event> events) {
        return events.isEmpty()
                ? Set.of()
                : Arrays.stream(events.get(0).schema().keyIndexes())
                        .filter(i ->
                                events.stream().anyMatch(event -> Values.isFinerThanAMicrosecond(event.values()[i])))
                        .boxed()
                        .collect(Collectors.toSet());
    }

    /** Begins or ends a snapshot, by a marker that the route has sent here. */
    void mark(Event marker) {
        open(List.of());
        progress.raise(Progress.Use.WRITTEN);
        follow(marker, false);
    }

    /** Likewise, of a table that the route may be keeping away. That is left alone, but for being created if it is empty. */
    void follow(Event marker, boolean isEmpty) {
        List<Event> events = progress.unwritten(List.of(marker));
        if (events.isEmpty() || progress.isTaken()) {
            return;
        }
        if (marker.operation() == Operation.SNAPSHOT_BEGIN) {
            begin(events);
        } else if (progress.use() != Progress.Use.RESERVED) {
            TargetTable table = open(List.of());
            progress.advance(events);
            progress.setCopying(false);
            sweep.end(table, marker.change().row().commitTime());
        } else if (isEmpty && !sweep.isNeeded()) {
            open(List.of());
        } else {
            sweep.giveUp();
        }
    }

    private void begin(List<Event> marker) {
        if (sweep.isNeeded()) {
            progress.claim();
            progress.advance(marker);
            sweep.begin();
        } else {
            sweep.giveUp();
        }
    }
}
