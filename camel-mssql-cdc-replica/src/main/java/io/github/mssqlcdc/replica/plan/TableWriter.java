package io.github.mssqlcdc.replica.plan;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.replica.spi.ReplicaTable;
import io.github.mssqlcdc.replica.spi.TableBatch;
import io.github.mssqlcdc.replica.spi.TablePosition;
import io.github.mssqlcdc.replica.spi.TableState;
import io.github.mssqlcdc.replica.spi.TargetType;
import io.github.mssqlcdc.replica.spi.Transaction;
import io.github.mssqlcdc.replica.spi.Values;
import io.github.mssqlcdc.replica.spi.Write;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the events of one source table and one epoch, inside a transaction. */
final class TableWriter {
    private final OpenTable open;
    private final Transaction target;
    private final Layout layout;
    private final TableDefiner definer;
    private final KnownCommits commits;
    private TablePosition position;

    /** Throws if the table has lost a commit. */
    TableWriter(OpenTable open, Change first, TableDefiner definer, KnownCommits commits) {
        this.open = open;
        this.target = open.target();
        this.layout = open.names().layout();
        this.definer = definer;
        this.commits = commits;
        this.position = target.position(open.state().id(), Positions.epochOf(first.id()));
        commits.require(target, open.state().objectId(), position);
    }

    /** Claims the replica's table, and makes it fit these events, which have one schema. */
    ReplicaTable prepare(List<Event> events) {
        open.claim();
        return definer.define(open, events.get(0).schema(), exactKeys(events));
    }

    /** The key columns in which some time would be rounded. */
    private static Set<Integer> exactKeys(List<Event> events) {
        TableSchema source = events.get(0).schema();
        return Arrays.stream(source.keyIndexes())
                .filter(i -> source.types().get(i).scale() > TargetType.FINEST)
                .filter(i -> events.stream().anyMatch(event -> Values.isFinerThanAMicrosecond(event.values()[i])))
                .boxed()
                .collect(Collectors.toSet());
    }

    /** @param ordered whether the table's events come in the order of their ids */
    void write(List<Event> all, boolean ordered) {
        ReplicaTable table = prepare(all);
        if (all.stream().anyMatch(event -> hasAnotherKey(table, event))) {
            open.update(open.state().withUse(TableState.Use.REKEYED));
        }
        List<Event> events = Positions.unwritten(position, all);
        boolean hasRows = position.hasRows();
        if (hasRows && open.state().copy() != TableState.Copy.NEEDED && !hasRows(table)) {
            // Someone has emptied the table, and this write would hide that.
            open.update(open.state().withCopy(TableState.Copy.NEEDED));
        }
        for (List<Event> run : Writes.runs(events, Event::isSnapshotRow)) {
            List<Write> writes = keyLog(table).apply(Writes.of(table, run), ordered);
            if (!writes.isEmpty()) {
                hasRows = apply(table, writes, run.get(0).isSnapshotRow());
            }
        }
        advance(events, ordered, hasRows);
    }

    /** Returns whether the table has a row afterwards. */
    private boolean apply(ReplicaTable table, List<Write> writes, boolean snapshot) {
        List<List<Write>> byKey = Writes.byKey(writes, layout.softDelete());
        Versions versions =
                table.history() == null ? Versions.NONE : Versions.of(target, table.history(), byKey, snapshot);
        TableBatch batch = Writes.batch(table, byKey, layout.softDelete(), snapshot, versions);
        target.apply(batch);
        // Every consumer that writes to the table notes its keys.
        TableState.Sweep sweep = open.state().sweep();
        if (sweep != null) {
            target.keepFromSweep(
                    sweep.seenKeys(),
                    writes.stream()
                            .filter(write -> !write.deletes())
                            .map(Write::key)
                            .toList());
        }
        return !batch.upserts().isEmpty() || hasRows(table);
    }

    private boolean hasRows(ReplicaTable table) {
        return target.hasRows(table.ownRows(), definer.primaryKeyOf(open));
    }

    @SuppressWarnings("ArrayEquals") // A row that the route has left alone is the same array.
    private static boolean hasAnotherKey(ReplicaTable table, Event event) {
        @Nullable Object[] original = event.change().row().values();
        return !event.values().equals(original) && !table.keyOf(event.values()).equals(table.keyOf(original));
    }

    /** Where it is not known which rows of the replica these are, there can be no sweep. */
    void keepFromSweep(List<Event> rows) {
        TableState.Sweep sweep = ownSweep(rows.get(0));
        if (sweep != null && open.state().use() == TableState.Use.WRITTEN) {
            ReplicaTable table = prepare(rows);
            List<List<String>> keys =
                    rows.stream().map(row -> table.keyOf(row.values())).toList();
            target.keepFromSweep(sweep.seenKeys(), keys);
            keyLog(table).keepFromSweep(keys, sweep.beganAt());
            countCommit();
        } else if (sweep != null) {
            open.cancelSweep();
            countCommit();
        }
    }

    /** A table that the route may be keeping away is left alone, but for being created if it is empty. */
    void onSnapshotBoundary(Event marker, boolean isEmpty) {
        List<Event> events = Positions.unwritten(position, List.of(marker));
        if (events.isEmpty()) {
            return;
        }
        if (!open.takeOverIfReplaced()) {
            open.cancelSweep();
            open.update(open.state().withCopy(TableState.Copy.NONE));
        } else if (marker.operation() == Operation.SNAPSHOT_BEGIN) {
            beginSnapshot(marker);
        } else {
            endSnapshot(marker, isEmpty);
        }
        // After a beginning, only the snapshot's own rows prove that the table has any.
        advance(events, true, marker.operation() == Operation.SNAPSHOT_END && position.hasRows());
    }

    private void beginSnapshot(Event marker) {
        if (open.state().isWritten()) {
            // The snapshot fills a table or a column that has to be created again now.
            definer.forget(open.state());
            prepare(List.of(marker));
        }
        open.cancelSweep();
        // A consumer that leaves deletes out wants the deleted rows to stay.
        if (open.origin().deliversDeletes() && open.hasRowsOrVersions()) {
            int keyParts = marker.schema().keyIndexes().length + (layout.databaseColumn() == null ? 0 : 1);
            open.update(open.state()
                    .withSweep(new TableState.Sweep(
                            target.beginSweep(keyParts), marker.change().id())));
        }
        open.update(open.state()
                .withWriter(open.origin().database(), open.origin().lineage())
                .withCopy(TableState.Copy.RUNNING));
    }

    private void endSnapshot(Event marker, boolean isEmpty) {
        TableState.Sweep sweep = ownSweep(marker);
        if (sweep == null && open.state().sweep() != null) {
            // A later snapshot of another consumer has taken over.
            return;
        }
        if (!open.state().isWritten() && (!isEmpty || open.hasRows())) {
            // The replica's table is not the source's. If the route ever writes to the table, it is copied again.
            open.cancelSweep();
            open.update(open.state().withCopy(TableState.Copy.NONE));
            return;
        }
        ReplicaTable table = prepare(List.of(marker));
        if (sweep != null) {
            target.deleteUnseen(
                    table,
                    sweep.seenKeys(),
                    layout.softDelete(),
                    marker.change().row().commitTime());
            keyLog(table).forgetSwept(sweep.beganAt());
        }
        open.cancelSweep();
        if (open.state().copy() == TableState.Copy.RUNNING) {
            open.update(open.state().withCopy(TableState.Copy.COMPLETE));
        }
    }

    private TableState.@Nullable Sweep ownSweep(Event event) {
        TableState.Sweep sweep = open.state().sweep();
        return sweep != null
                        && Positions.lineageOf(sweep.beganAt())
                                .equals(Positions.lineageOf(event.change().id()))
                ? sweep
                : null;
    }

    private KeyLog keyLog(ReplicaTable table) {
        return new KeyLog(target, layout, table, open.state().id());
    }

    private void advance(List<Event> events, boolean ordered, boolean hasRows) {
        if (events.isEmpty()) {
            commits.note(target, open.state().objectId(), position);
        } else {
            replacePosition(Positions.after(position, ordered ? events : List.of(), hasRows));
        }
    }

    private void countCommit() {
        replacePosition(Positions.after(position, List.of(), position.hasRows()));
    }

    private void replacePosition(TablePosition next) {
        if (!target.replacePosition(open.state().database().name(), position, next)) {
            throw new UnavailableException(
                    "Another consumer is writing " + open.state().source() + " to the replica.");
        }
        position = next;
        commits.note(target, open.state().objectId(), next);
    }
}
