package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.DeliveredColumns;
import io.github.mssqlcdc.checkpoint.ExcludedColumn;
import io.github.mssqlcdc.options.ColumnName;
import io.github.mssqlcdc.support.Texts;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Judges by its columns' names whether a new table may hold the values of an excluded column. One instance serves one look at the catalog. */
final class ColumnCopies {
    private final Session session;
    private final ExcludedColumns excluded;
    private final Map<Integer, TableName> read;
    private @Nullable List<Table> described;

    /** A table with its present columns. */
    record Table(int id, TableName name, List<TableColumn> columns) {}

    /** @param read the tables that are read already, by their ids */
    ColumnCopies(Session session, ExcludedColumns excluded, Map<Integer, TableName> read) {
        this.session = session;
        this.excluded = excluded;
        this.read = read;
    }

    /** The tables in no particular order, with their columns. */
    List<Table> describe(Map<Integer, TableName> tables) {
        if (tables.isEmpty()) {
            return List.of();
        }
        excluded.resolve();
        Map<Integer, List<TableColumn>> columns = TableColumn.of(session, List.copyOf(tables.keySet()));
        return tables.entrySet().stream()
                .map(one -> new Table(one.getKey(), one.getValue(), columns.getOrDefault(one.getKey(), List.of())))
                .toList();
    }

    /**
     * Whether a table that a wildcard has found could expose what an entry keeps out of another table.
     *
     * @param mayReplace whether this table may be a rebuild of the table of an id. A rebuild can give the column any name
     * @param waits whether the table, or one that it may be a rebuild of, has been waiting because of this entry
     */
    boolean mayHoldCopy(ColumnName entry, Table table, Predicate<Integer> mayReplace, boolean waits) {
        List<ExcludedColumn> others = excluded.recordsOf(entry, other -> other != table.id);
        List<TableColumn> alike = table.columns.stream()
                .filter(column -> entry.column().equalsIgnoreCase(column.name())
                        || ExcludedColumns.wasRenamedTo(others, column.name()))
                .toList();
        long copied = excluded.tableIds().stream()
                .filter(mayReplace)
                .mapToLong(id -> countPresent(excluded.recordsOf(entry, id::equals)))
                .max()
                .orElse(0);
        if (alike.size() < copied || (alike.isEmpty() && waits)) {
            return true;
        }
        return exposed(table).stream()
                .filter(alike::contains)
                .anyMatch(column -> waits || copied > 0 || !isCommonName(column) || resemblesOriginal(entry, table));
    }

    /**
     * Why a table that the table list names must not be read: it replaces a table, and an excluded column of that table may have a new name.
     *
     * @param original the id of the table that it may replace
     * @param byName whether a name connects the two. Otherwise their columns must be similar
     */
    Optional<Wording> whyUnsafe(Table table, int original, boolean byName) {
        List<ExcludedColumn> before = excluded.entries().stream()
                .flatMap(entry -> excluded.recordsOf(entry, id -> id == original).stream())
                .toList();
        DeliveredColumns delivered = excluded.otherColumnsOf(original);
        List<TableColumn> exposed = exposed(table);
        List<String> unknown = exposed.stream()
                .filter(column -> delivered == null || !delivered.hasName(column.name()))
                .map(column -> table.name + "." + column.name())
                .toList();
        long lost = countPresent(before) - (table.columns.size() - exposed.size());
        boolean similar = delivered == null || 2 * (unknown.size() - lost) < table.columns.size();
        return lost <= 0 || unknown.isEmpty() || !(byName || similar)
                ? Optional.empty()
                : Optional.of(Wording.of(
                        "%s may be a rebuild of a table that had %s in {excludeColumns}. The excluded values may now be in one of these columns: %s. Add the right column to {excludeColumns}, and start the consumer. If no column has those values, add any column that is not in the key, and remove it from the option after the consumer has started.",
                        table.name,
                        before.stream()
                                .map(column -> column.name().textOr("a column"))
                                .distinct()
                                .collect(Collectors.joining(", ")),
                        Texts.abbreviate(String.join(", ", unknown))));
    }

    private static long countPresent(List<ExcludedColumn> columns) {
        return columns.stream()
                .filter(column -> !column.dropped())
                .map(ExcludedColumn::id)
                .distinct()
                .count();
    }

    private List<TableColumn> exposed(Table table) {
        Set<Integer> ids = excluded.find(table.id, table.name, table.columns).stream()
                .map(ExcludedColumn::id)
                .collect(Collectors.toSet());
        return table.columns.stream()
                .filter(column -> !ids.contains(column.id()))
                .toList();
    }

    private List<Table> readTables() {
        described = Objects.requireNonNullElseGet(described, () -> describe(read));
        return described;
    }

    /** Whether some table delivers a column of this name. The name alone is then no sign of a copy. */
    private boolean isCommonName(TableColumn column) {
        return readTables().stream().anyMatch(table -> hasNameOf(exposed(table), column));
    }

    /** Whether the table shares most columns with a table that has the entry's column, or there is no such table to compare it with. */
    private boolean resemblesOriginal(ColumnName entry, Table table) {
        List<Table> originals = readTables().stream()
                .filter(other -> excluded.find(other.id, other.name, other.columns).stream()
                        .anyMatch(column -> column.name().matches(ExcludedColumns.text(entry))))
                .toList();
        return originals.isEmpty() || originals.stream().anyMatch(original -> shareMostColumns(original, table));
    }

    private static boolean shareMostColumns(Table one, Table other) {
        long shared = one.columns.stream()
                .filter(column -> hasNameOf(other.columns, column))
                .count();
        return 2 * shared > Math.min(one.columns.size(), other.columns.size());
    }

    private static boolean hasNameOf(List<TableColumn> columns, TableColumn column) {
        return columns.stream().anyMatch(other -> other.name().equalsIgnoreCase(column.name()));
    }
}
