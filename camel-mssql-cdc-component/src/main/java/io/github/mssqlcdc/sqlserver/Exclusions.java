package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.ExcludedTable;
import io.github.mssqlcdc.checkpoint.ExcludedTable.State;
import io.github.mssqlcdc.checkpoint.Fingerprint;
import io.github.mssqlcdc.checkpoint.TableState;
import io.github.mssqlcdc.options.ColumnName;
import io.github.mssqlcdc.sqlserver.InstanceDefinition.CapturedTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one source keeps out. A copy has an id of its own, so ids alone cannot keep a copy out. A new table that may be a copy of excluded
 * data therefore waits until someone decides about it.
 */
final class Exclusions {
    private static final String TABLES = """
            SELECT t.object_id, t.schema_id, s.name, t.name
            FROM sys.tables AS t JOIN sys.schemas AS s ON s.schema_id = t.schema_id WHERE t.object_id IN (%s)""";

    /** The names under which SQL Server Management Studio and SQL Server Data Tools rebuild a table. */
    private static final Pattern REBUILD = Pattern.compile("(?is)tmp_(?:ms_xx_)?((.+?)(?:_\\d+)?)");

    private final Session session;
    private final ExcludedTables tables;
    private final ExcludedColumns columns;
    private final Map<Integer, ExcludedTable> waiting = new LinkedHashMap<>();
    private final Set<Integer> admitted = new HashSet<>();
    private final Set<Integer> gone = new HashSet<>();
    private Map<Integer, CapturedTable> existing = Map.of();
    private Set<Integer> justDropped = Set.of();
    private Set<String> orphanedEntries = Set.of();
    private boolean pastFirstStart;

    Exclusions(Session session, SourceOptions options) {
        this.session = session;
        this.tables = new ExcludedTables(session, options.excludeTables());
        this.columns = new ExcludedColumns(session, options.excludeColumns());
    }

    ExcludedColumns columns() {
        return columns;
    }

    /** Takes over what an earlier run has found. */
    void resume(Checkpoint saved) {
        columns.resume(saved);
        for (TableState table : saved.tables()) {
            (table.membership() == TableState.Membership.LEFT ? gone : admitted).add(table.id());
        }
        for (ExcludedTable table : saved.excludedTables()) {
            if (!table.waits()) {
                tables.resume(table);
            } else if (!admitted.contains(table.id())) {
                waiting.putIfAbsent(table.id(), table);
            }
        }
        endFirstStart();
    }

    /** The user has chosen the exclusions for the tables that a first start finds. Each later table is new. */
    void endFirstStart() {
        pastFirstStart = true;
    }

    /** Follows the excluded tables and the tables of the excluded columns to their present names. */
    void resolve(List<? extends InstanceDefinition> listed, Problems missing) {
        Map<Integer, CapturedTable> found = new LinkedHashMap<>();
        listed.forEach(instance -> found.put(instance.table().id(), instance.table()));
        List<Integer> unlisted = Stream.concat(records().stream().map(ExcludedTable::id), columns.tableIds().stream())
                .filter(id -> !found.containsKey(id))
                .toList();
        Lookups.byId(
                        session,
                        TABLES,
                        unlisted,
                        row -> new CapturedTable(
                                row.getInt(1),
                                row.getInt(2),
                                new TableName(row.getString(3), row.getString(4)),
                                null,
                                false))
                .forEach((id, rows) -> found.put(id, rows.get(0)));
        existing = found;
        orphanedEntries = tables.resolve(listed, found, missing);
        orphanedEntries.addAll(entriesOfWaiting(id -> !found.containsKey(id)));
        gone.removeAll(found.keySet());
        Set<Integer> replaced = columns.lastNamedAs(found.values().stream());
        justDropped = columns.tableIds().stream()
                .filter(id -> !found.containsKey(id) && gone.add(id) && !replaced.contains(id))
                .collect(Collectors.toSet());
        waiting.keySet().removeIf(id -> !found.containsKey(id) || tables.contains(id));
    }

    /** Whether excludeTables covers the present name of a table. */
    boolean isNamed(int tableId) {
        return tables.isNamed(tableId);
    }

    boolean keepsOut(int tableId) {
        return tables.contains(tableId) || waiting.containsKey(tableId);
    }

    boolean hasWaitingTables() {
        return !waiting.isEmpty();
    }

    /** The table list names this table, which is the user's decision to read it. */
    void admit(int tableId) {
        tables.release(tableId);
        waiting.remove(tableId);
        admitted.add(tableId);
    }

    /** Decides which of the tables that a wildcard covers must wait. Call it after {@link #resolve}. */
    void review(List<CapturedTable> candidates) {
        List<CapturedTable> fresh = candidates.stream()
                .filter(table -> !admitted.contains(table.id()) && !tables.contains(table.id()))
                .toList();
        List<Integer> toDescribe = fresh.stream()
                .filter(table -> !columns.entries().isEmpty() && mayBeCopy(table))
                .map(CapturedTable::id)
                .toList();
        if (!toDescribe.isEmpty()) {
            columns.resolve();
        }
        Map<Integer, List<TableColumn>> described = TableColumn.of(session, toDescribe);
        for (CapturedTable table : fresh) {
            Optional<ExcludedTable> reason = mayBeCopy(table)
                    ? copiedTable(table).or(() -> copiedColumn(table, described.getOrDefault(table.id(), List.of())))
                    : Optional.empty();
            reason.ifPresentOrElse(found -> waiting.put(table.id(), found), () -> admit(table.id()));
        }
        // A successor that is read must match an entry itself, because a rebuild may have renamed the column.
        Set<Integer> replaced = columns.lastNamedAs(existing.values().stream().filter(table -> !keepsOut(table.id())));
        columns.tableIds().stream().filter(id -> !replaced.contains(id)).forEach(columns::acceptEntriesOf);
    }

    private boolean mayBeCopy(CapturedTable table) {
        return pastFirstStart || !rebuilt(nameOf(table)).isEmpty();
    }

    private static TableName nameOf(CapturedTable table) {
        return Objects.requireNonNull(table.name());
    }

    /** The tables that a tool would rebuild under this name. */
    private static List<TableName> rebuilt(TableName name) {
        Matcher match = REBUILD.matcher(name.name());
        return match.matches()
                ? List.of(new TableName(name.schema(), match.group(1)), new TableName(name.schema(), match.group(2)))
                : List.of();
    }

    private boolean waitsFor(int tableId, State state, String entry) {
        ExcludedTable known = waiting.get(tableId);
        return known != null && known.state() == state && known.name().matches(entry);
    }

    private static boolean rebuilds(CapturedTable table, @Nullable CapturedTable other) {
        return other != null && other.name() != null && rebuilt(nameOf(table)).contains(other.name());
    }

    /** The entries of excludeTables that some of the waiting tables wait for. A copy of such a table waits too. */
    private List<String> entriesOfWaiting(Predicate<Integer> ids) {
        return tables.entries().stream()
                .filter(entry -> waiting.keySet().stream()
                        .anyMatch(id -> ids.test(id) && waitsFor(id, State.MAY_COPY_TABLE, entry)))
                .toList();
    }

    private Optional<ExcludedTable> copiedTable(CapturedTable table) {
        return Stream.of(
                        entriesOfWaiting(id -> id == table.id() || rebuilds(table, existing.get(id))).stream(),
                        rebuilt(nameOf(table)).stream().flatMap(name -> tables.entriesFor(name).stream()),
                        orphanedEntries.stream())
                .flatMap(entries -> entries)
                .findFirst()
                .map(entry -> new ExcludedTable(table.id(), Fingerprint.of(entry), null, State.MAY_COPY_TABLE));
    }

    private Optional<ExcludedTable> copiedColumn(CapturedTable table, List<TableColumn> described) {
        TableName name = nameOf(table);
        List<TableName> replaced = new ArrayList<>(rebuilt(name));
        replaced.add(name);
        for (ColumnName entry : columns.entries()) {
            String text = ExcludedColumns.text(entry);
            Predicate<Integer> mayReplace = id -> id != table.id()
                    && (justDropped.contains(id) || replaced.stream().anyMatch(one -> columns.wasNamed(id, one)));
            if (columns.mayHoldCopy(
                    entry,
                    table.id(),
                    name,
                    described,
                    mayReplace,
                    waitsFor(table.id(), State.MAY_COPY_COLUMN, text))) {
                return Optional.of(new ExcludedTable(table.id(), Fingerprint.of(text), null, State.MAY_COPY_COLUMN));
            }
        }
        return Optional.empty();
    }

    /** What a checkpoint must remember of the tables that stay out. */
    List<ExcludedTable> records() {
        return Stream.concat(tables.records().stream(), waiting.values().stream())
                .toList();
    }

    /** Names each table that stays out although the options do not have its present name. */
    void explain(Problems problems) {
        for (ExcludedTable record : records()) {
            CapturedTable table = existing.get(record.id());
            if (table == null || table.name() == null || tables.isNamed(record.id())) {
                continue;
            }
            String entry = record.name().textOr("an earlier entry");
            problems.warn(
                    switch (record.state()) {
                        case EXCLUDED, DROPPED ->
                            Wording.of(
                                    "%s stays out, because {excludeTables} has %s, which was its name or that of a table that it replaces. To read it, add its name to the table list.",
                                    table.name(), entry);
                        case MAY_COPY_TABLE ->
                            Wording.of(
                                    "%s waits and is not read, because it may be a copy of %s, which is in {excludeTables}. Add it to {excludeTables} too. Or, to read it, add its name to the table list.",
                                    table.name(), entry);
                        case MAY_COPY_COLUMN ->
                            Wording.of(
                                    "%s waits and is not read, because it may hold a copy of %s, which is in {excludeColumns}. Add its own column to {excludeColumns}. If that column has another name, or there is none, also add the table's name to the table list.",
                                    table.name(), entry);
                    });
        }
    }

    /** Forgets the ids that a restore has taken back. Throws if a column may or may not be an excluded one. */
    void afterRestore(Checkpoint before) {
        Problems undecided = new Problems();
        tables.afterRestore();
        columns.afterRestore(before, undecided);
        admitted.retainAll(existing.keySet());
        undecided.throwIfAny();
    }
}
