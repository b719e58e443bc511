package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.GapException;
import io.github.mssqlcdc.change.GapPolicy;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.DatabaseIdentity;
import io.github.mssqlcdc.checkpoint.ExcludedColumn;
import io.github.mssqlcdc.checkpoint.ExcludedTable;
import io.github.mssqlcdc.checkpoint.TableState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Works out the checkpoint that an operator's command leads to. Each throws, and changes nothing, if it cannot be done. */
public final class OperatorCommands {
    private final Source source;
    private final ReadOptions options;

    public OperatorCommands(Source source, ReadOptions options) {
        this.source = source;
        this.options = options;
    }

    public Checkpoint snapshotAgain(Checkpoint checkpoint, TableName name) {
        Catalog catalog = source.catalog();
        List<Catalog.Table> alike = catalog.tables().stream()
                .filter(table -> table.isCaptured() && table.name().equalsIgnoreCase(name.toString()))
                .toList();
        int id = alike.stream()
                .filter(table -> alike.size() == 1 || table.name().equals(name.toString()))
                .findFirst()
                .orElseThrow(() ->
                        new SetupException(name + " is not one of this endpoint's tables: " + catalog.describe() + "."))
                .id();
        if (checkpoint.tables().stream()
                .noneMatch(table -> table.id() == id && table.membership() != TableState.Membership.LEFT)) {
            throw new SetupException("The consumer has not begun to read " + name + ".");
        }
        return checkpoint.withSnapshot(table -> table.id() == id, TableState.PendingSnapshot.REPEAT);
    }

    /** Adds a snapshot of these tables. The route has missed no delete, so only a table without a key needs markers. */
    public Checkpoint copyAgain(Checkpoint checkpoint, Set<Integer> tableIds) {
        Set<Integer> keyless = source.catalog().instancesAfter(checkpoint.position()).stream()
                .map(CaptureInstance::schema)
                .filter(schema -> schema.keyIndexes().length == 0)
                .map(TableSchema::objectId)
                .collect(Collectors.toSet());
        Predicate<TableState> wanted = table -> tableIds.contains(table.id());
        Predicate<TableState> framed =
                table -> keyless.contains(table.id()) || table.snapshot() == TableState.PendingSnapshot.REPEAT;
        return checkpoint
                .withSnapshot(wanted.and(framed), TableState.PendingSnapshot.REPEAT)
                .withSnapshot(wanted.and(framed.negate()), TableState.PendingSnapshot.FIRST);
    }

    /** Whether the server still holds every change that follows a checkpoint. */
    public boolean hasNoGapAfter(Checkpoint checkpoint) {
        try {
            passGaps(checkpoint, GapPolicy.FAIL);
            return true;
        } catch (GapException gap) {
            return false;
        }
    }

    /** Applies a policy to the gaps that there are now, and to no later one. */
    public Checkpoint passGaps(Checkpoint checkpoint, GapPolicy policy) {
        ReadOptions once = options.withOnGap(policy);
        GapDetector gaps = new GapDetector(source, once, new ChangeSequencer(once));
        Checkpoint sameDatabase = gaps.checkIdentity(checkpoint);
        return gaps.checkTables(gaps.checkHistory(sameDatabase, source.newest(), true), source.catalog());
    }

    /** Leaves it to the consumer whether a table that it has never seen joins, and with a snapshot. */
    public static Checkpoint withoutNewTables(Checkpoint before, Checkpoint after) {
        Set<Integer> ids = before.tables().stream().map(TableState::id).collect(Collectors.toSet());
        Set<Integer> names =
                before.tables().stream().map(table -> table.name().hash()).collect(Collectors.toSet());
        return after.withTables(after.tables().stream()
                .filter(table -> table.isFormerName()
                        || ids.contains(table.id())
                        || names.contains(table.name().hash()))
                .toList());
    }

    /** A first start at that point, but for the pending snapshots. A new epoch keeps the ids in order after a rewind. */
    public Checkpoint moveTo(Checkpoint checkpoint, StartPoint point) {
        DatabaseIdentity identity = source.identity();
        Wording foreign = GapDetector.foreign(checkpoint.identity(), identity);
        if (foreign != null) {
            throw new SetupException(foreign);
        }
        if (GapDetector.differs(checkpoint.identity().fork(), identity.fork())
                || checkpoint.position().isAfter(source.newest())) {
            source.afterRestore(checkpoint);
        }
        Checkpoint first = FirstCheckpoint.of(source, point, null).checkpoint();
        Map<Integer, TableState> earlier = new LinkedHashMap<>();
        checkpoint.tables().stream()
                .filter(table -> !table.isFormerName())
                .forEach(table -> earlier.put(table.id(), table));
        Catalog catalog = source.catalog();
        List<TableState> tables = new ArrayList<>();
        for (TableState table : first.tables()) {
            TableState old = earlier.remove(table.id());
            tables.add(
                    table.awaitsSnapshot()
                            ? table.withSnapshot(TableState.PendingSnapshot.REPEAT)
                            : old == null
                                    ? table.withSnapshot(snapshotOfNew(table, catalog, checkpoint, first.position()))
                                    : table.withSnapshot(old.snapshot()).withColumns(old.columns()));
        }
        earlier.values().forEach(table -> tables.add(table.left()));
        checkpoint.tables().stream().filter(TableState::isFormerName).forEach(tables::add);
        return first.withEpoch(checkpoint.epoch().next())
                .withTables(tables)
                .withReplicas(checkpoint.replicas())
                .withCursor(first.awaitsSnapshot() ? null : checkpoint.cursor());
    }

    /** The snapshot that a table would have got on joining. Under a name that was used before, markers let a sink drop the old rows. */
    private TableState.PendingSnapshot snapshotOfNew(
            TableState table, Catalog catalog, Checkpoint before, Position position) {
        if (!TableTracker.getsSnapshotWhenNew(options, catalog.table(table.id()), position)) {
            return TableState.PendingSnapshot.NONE;
        }
        return before.tables().stream()
                        .anyMatch(other -> other.name().matches(table.name().textOr("")))
                ? TableState.PendingSnapshot.REPEAT
                : TableState.PendingSnapshot.FIRST;
    }

    /** For a command from outside the consumer. With other tables or exclusions than its, the checkpoint would forget some. */
    public void requireOwn(Checkpoint checkpoint) {
        Wording foreign = GapDetector.foreign(checkpoint.identity(), source.identity());
        if (foreign != null) {
            throw new SetupException(foreign);
        }
        source.resume(checkpoint);
        Catalog catalog = source.catalog();
        Set<Integer> keptOut =
                catalog.excluded().stream().map(ExcludedTable::id).collect(Collectors.toSet());
        Set<Integer> entries =
                catalog.excluded().stream().map(table -> table.name().hash()).collect(Collectors.toSet());
        for (ExcludedTable table : checkpoint.excludedTables()) {
            boolean isRead = catalog.tables().stream().anyMatch(one -> one.id() == table.id());
            boolean isForgotten = table.renamedTo() != null
                    && !keptOut.contains(table.id())
                    && !entries.contains(table.name().hash());
            if (isRead || isForgotten) {
                throw new SetupException(Wording.of(
                        "The consumer of this checkpoint keeps a table out because of %s. Give the tables, {excludeTables} and {excludeColumns} that the consumer uses.",
                        table.name().textOr("an exclusion")));
            }
        }
        Map<Integer, List<ExcludedColumn>> excluded = new HashMap<>();
        catalog.instances().forEach(instance -> excluded.put(instance.schema().objectId(), instance.excludedColumns()));
        for (TableState table : checkpoint.tables()) {
            String name = table.name().textOr("");
            if (table.membership() != TableState.Membership.LEFT
                    && catalog.others().contains(table.id())) {
                throw new SetupException("The consumer of this checkpoint also reads " + name
                        + ". Give the table list that the consumer uses.");
            }
            if (!columnIds(excluded.getOrDefault(table.id(), table.excluded()))
                    .containsAll(columnIds(table.excluded()))) {
                throw new SetupException(Wording.of(
                        "The consumer of this checkpoint excludes columns of %s. Give the {excludeColumns} that the consumer uses.",
                        name));
            }
        }
    }

    private static List<Integer> columnIds(List<ExcludedColumn> columns) {
        return columns.stream().map(ExcludedColumn::id).toList();
    }
}
