package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.DeliveredColumns;
import io.github.mssqlcdc.checkpoint.ExcludedColumn;
import io.github.mssqlcdc.checkpoint.Fingerprint;
import io.github.mssqlcdc.options.ColumnName;
import io.github.mssqlcdc.options.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that are never read. A column that an entry has once named stays out by its id, for as long as the option has the entry. When
 * the column is dropped, or its table is replaced, the next column of its last name stays out in its place.
 */
final class ExcludedColumns {
    private static final String LAST_USED_IDS =
            "SELECT object_id, max_column_id_used FROM sys.tables WHERE object_id IN (%s)";

    private final Session session;
    private final List<ColumnName> entries;
    private final Map<Integer, Table> tables = new LinkedHashMap<>();
    private final Set<ColumnName> used = new HashSet<>();
    private Map<TableName, Integer> named = Map.of();

    /** A table with excluded columns, under its last known name, and its other columns if they are known. */
    private record Table(
            Fingerprint name,
            List<ExcludedColumn> columns,
            @Nullable DeliveredColumns others) {}

    ExcludedColumns(Session session, List<ColumnName> entries) {
        this.session = session;
        this.entries = entries;
    }

    static String text(ColumnName entry) {
        return fold(entry.toString());
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    List<ColumnName> entries() {
        return entries;
    }

    /** Looks up the tables that the entries name now. */
    void resolve() {
        named = Lookups.tables(
                session,
                entries.stream()
                        .flatMap(entry -> Stream.ofNullable(entry.table()))
                        .toList());
    }

    /** Takes over what an earlier run has found. */
    void resume(Checkpoint saved) {
        saved.tables().stream()
                .filter(table -> !table.excluded().isEmpty())
                .forEach(table -> tables.merge(
                        table.id(),
                        new Table(table.name(), table.excluded(), table.columns()),
                        (known, stored) -> new Table(
                                known.name,
                                Stream.concat(
                                                known.columns.stream(),
                                                stored.columns.stream()
                                                        .filter(column -> known.columns.stream()
                                                                .noneMatch(one -> isSame(one, column))))
                                        .toList(),
                                known.others)));
    }

    private static boolean isSame(ExcludedColumn one, ExcludedColumn other) {
        return one.id() == other.id() && one.name().hash() == other.name().hash();
    }

    /** The ids of the tables that have excluded columns. */
    Set<Integer> tableIds() {
        return Set.copyOf(tables.keySet());
    }

    /** The tables with excluded columns whose last known name one of these tables has. */
    Set<Integer> lastNamedAs(Stream<InstanceDefinition.CapturedTable> others) {
        Set<Integer> names = others.map(
                        other -> Fingerprint.of(String.valueOf(other.name())).hash())
                .collect(Collectors.toSet());
        return tables.entrySet().stream()
                .filter(table -> names.contains(table.getValue().name.hash()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    boolean wasNamed(int tableId, TableName name) {
        Table table = tables.get(tableId);
        return table != null && table.name.matches(name.toString());
    }

    /** Whether an entry that has matched in a table gives this name for that table. */
    boolean isListedAs(int tableId, TableName name) {
        return entries.stream().anyMatch(entry -> name.equals(entry.table()) && hasRecord(tableId, entry));
    }

    /** Notes which of a table's columns are excluded, and returns them with those that it has lost. */
    List<ExcludedColumn> update(int tableId, TableName name, List<TableColumn> columns, Problems problems) {
        // A table without columns has been dropped since it was listed.
        if (columns.isEmpty()) {
            return recorded(tableId);
        }
        List<ExcludedColumn> found = find(tableId, name, columns);
        if (found.isEmpty()) {
            tables.remove(tableId);
        } else {
            List<String> others = columns.stream()
                    .filter(column -> found.stream().noneMatch(one -> one.id() == column.id()))
                    .map(column -> DeliveredColumns.code(column.name(), ""))
                    .toList();
            tables.put(tableId, new Table(Fingerprint.of(name.toString()), found, DeliveredColumns.of(others)));
        }
        for (ColumnName entry : entries) {
            found.stream().filter(one -> one.name().matches(text(entry))).forEach(one -> {
                used.add(entry);
                columns.stream()
                        .filter(column -> column.id() == one.id() && !isNamed(tableId, name, column))
                        .forEach(column -> problems.warn(Wording.of(
                                "Column %s of %s stays out, because {excludeColumns} has %s. That is the column's earlier name, or the name of a column that it replaces.",
                                column.name(), name, entry)));
            });
        }
        return found;
    }

    private List<ExcludedColumn> recorded(int tableId) {
        Table table = tables.get(tableId);
        return table == null ? List.of() : table.columns;
    }

    private boolean namesTable(ColumnName entry, int tableId, TableName name) {
        return entry.table() == null || entry.table().equals(name) || Objects.equals(named.get(entry.table()), tableId);
    }

    /** Whether an entry has the present name of a column. */
    private boolean isNamed(int tableId, TableName name, TableColumn column) {
        return entries.stream()
                .anyMatch(entry ->
                        namesTable(entry, tableId, name) && entry.column().equalsIgnoreCase(column.name()));
    }

    /** Which of a table's columns are excluded, with those that it has lost. */
    List<ExcludedColumn> find(int tableId, TableName name, List<TableColumn> columns) {
        List<String> names = columns.stream().map(TableColumn::name).toList();
        Fingerprint present = Fingerprint.of(name.toString());
        List<ExcludedColumn> predecessors = tables.entrySet().stream()
                .filter(other ->
                        other.getKey() != tableId && other.getValue().name.hash() == present.hash())
                .flatMap(other -> other.getValue().columns.stream())
                .toList();
        Set<ExcludedColumn> found = new LinkedHashSet<>();
        for (ColumnName entry : entries) {
            Fingerprint text = Fingerprint.of(text(entry));
            boolean namesTable = namesTable(entry, tableId, name);
            List<ExcludedColumn> own = recorded(tableId).stream()
                    .filter(old -> old.name().matches(text(entry)) || (namesTable && hadName(old, entry.column())))
                    .toList();
            List<ExcludedColumn> lost = own.stream()
                    .filter(old -> columns.stream().noneMatch(column -> column.id() == old.id()))
                    .toList();
            List<ExcludedColumn> inherited = predecessors.stream()
                    .filter(old -> own.isEmpty() && old.name().matches(text(entry)))
                    .toList();
            List<String> matches = namesTable || !own.isEmpty() || !inherited.isEmpty()
                    ? Names.matches(entry.column(), names)
                    : List.of();
            for (TableColumn column : columns) {
                if (matches.contains(column.name())
                        || own.stream().anyMatch(old -> old.id() == column.id())
                        || wasRenamedTo(lost, column.name())
                        || wasRenamedTo(inherited, column.name())) {
                    found.add(new ExcludedColumn(column.id(), text, renamedTo(entry, column), false));
                }
            }
            lost.forEach(old -> found.add(new ExcludedColumn(old.id(), text, old.renamedTo(), true)));
            // The name of a dropped column stays out of the table's successor too.
            inherited.stream()
                    .filter(ExcludedColumn::dropped)
                    .forEach(old -> found.add(new ExcludedColumn(0, text, old.renamedTo(), true)));
        }
        return List.copyOf(found);
    }

    private static @Nullable Fingerprint renamedTo(ColumnName entry, TableColumn column) {
        return entry.column().equalsIgnoreCase(column.name()) ? null : Fingerprint.of(fold(column.name()));
    }

    static boolean wasRenamedTo(List<ExcludedColumn> columns, String name) {
        return columns.stream()
                .anyMatch(old -> old.renamedTo() != null && old.renamedTo().matches(fold(name)));
    }

    /** With or without a table before it. */
    private static boolean hadName(ExcludedColumn old, String column) {
        return old.name().matches(fold(column)) || old.name().textOr("").endsWith("." + fold(column));
    }

    private boolean hasRecord(int tableId, ColumnName entry) {
        return recorded(tableId).stream().anyMatch(old -> old.name().matches(text(entry)));
    }

    List<ExcludedColumn> recordsOf(ColumnName entry, Predicate<Integer> tableIds) {
        return tables.keySet().stream()
                .filter(tableIds)
                .flatMap(id -> recorded(id).stream())
                .filter(old -> old.name().matches(text(entry)))
                .toList();
    }

    /** The columns that a table had beside its excluded ones. Null if the checkpoint has not kept their names. */
    @Nullable
    DeliveredColumns otherColumnsOf(int tableId) {
        DeliveredColumns others = Objects.requireNonNull(tables.get(tableId)).others;
        return others == null || others.present().text() == null ? null : others;
    }

    /** Whether the table has lost an excluded column of this id or this name. */
    boolean hasLost(int tableId, int columnId, String name) {
        List<ExcludedColumn> lost =
                recorded(tableId).stream().filter(ExcludedColumn::dropped).toList();
        return (columnId != 0 && lost.stream().anyMatch(old -> old.id() == columnId)) || wasRenamedTo(lost, name);
    }

    /** Which of these names an entry keeps out of a table. */
    Set<String> among(int tableId, Collection<String> columns) {
        Set<String> excluded = new HashSet<>();
        for (ColumnName entry : entries) {
            if (entry.table() == null
                    || Objects.equals(named.get(entry.table()), tableId)
                    || hasRecord(tableId, entry)) {
                List<String> matches = Names.matches(entry.column(), columns);
                excluded.addAll(matches);
                if (!matches.isEmpty()) {
                    used.add(entry);
                }
            }
        }
        return excluded;
    }

    /**
     * After a restore the server gives ids out again. So an id that now has another name may be the excluded column or a new one, and only
     * the user knows which. An entry with the present name settles it.
     */
    void afterRestore(Checkpoint before, Problems undecided) {
        Map<Integer, List<Integer>> lastUsed = Lookups.byId(session, LAST_USED_IDS, tableIds(), row -> row.getInt(2));
        Map<Integer, List<ExcludedColumn>> earlier = new HashMap<>();
        before.tables().forEach(table -> earlier.put(table.id(), table.excluded()));
        tables.replaceAll((id, table) -> {
            List<ExcludedColumn> kept = new ArrayList<>();
            for (ExcludedColumn column : table.columns) {
                if (column.id() > lastUsed.getOrDefault(id, List.of(0)).get(0)) {
                    kept.add(column.withoutId());
                } else if (!hasAnotherName(column, earlier.getOrDefault(id, List.of()))) {
                    kept.add(column);
                } else if (table.columns.stream()
                        .noneMatch(one -> one.id() == column.id() && one.renamedTo() == null)) {
                    kept.add(column);
                    undecided.add(Wording.of(
                            "The database was restored, and %s.%s has the id of the excluded column %s. The column may be the excluded column under another name, or a new column. Add it to {excludeColumns}, and start the consumer. If it is a new column, you can then take it out of the option again.",
                            table.name.textOr(""),
                            Objects.requireNonNull(column.renamedTo()).textOr(""),
                            column.name().textOr("")));
                }
            }
            return new Table(table.name, List.copyOf(kept), table.others);
        });
    }

    private static boolean hasAnotherName(ExcludedColumn now, List<ExcludedColumn> earlier) {
        Fingerprint name = now.renamedTo();
        return !now.dropped()
                && name != null
                && earlier.stream().anyMatch(old -> old.id() == now.id())
                && !wasRenamedTo(earlier, name.textOr(""));
    }

    /** Accepts the entries that have matched in a table, although the table is not read now. */
    void acceptEntriesOf(int tableId) {
        entries.stream().filter(entry -> hasRecord(tableId, entry)).forEach(used::add);
    }

    /** A name that matches nothing is most likely mistyped, and the column that was meant would be delivered. */
    void reportUnused(Problems problems) {
        entries.stream()
                .filter(entry -> !used.contains(entry))
                .distinct()
                .forEach(entry -> problems.add(
                        Wording.of("{excludeColumns} has %s, which is not a column of the endpoint's tables.", entry)));
    }
}
