package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.options.ColumnName;
import io.github.mssqlcdc.options.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The columns that are never read. Each stays excluded for the run, whatever it or its table is renamed to. */
final class ExcludedColumns {
    private final Map<ColumnName, Set<Integer>> tableIds = new LinkedHashMap<>();
    private final Map<Integer, Set<Integer>> columnIds = new HashMap<>();
    private final Set<ColumnName> used = new HashSet<>();

    ExcludedColumns(List<ColumnName> names) {
        names.forEach(name -> tableIds.put(name, new HashSet<>()));
    }

    void resolve(Session session) {
        Map<TableName, Integer> found = Lookups.tables(
                session,
                tableIds.keySet().stream()
                        .flatMap(name -> Stream.ofNullable(name.table()))
                        .toList());
        tableIds.forEach(
                (name, ids) -> Optional.ofNullable(name.table()).map(found::get).ifPresent(ids::add));
    }

    /** The names of those of a table's columns that are excluded. */
    Set<String> of(int tableId, List<TableColumn> columns) {
        Set<String> excluded =
                among(tableId, columns.stream().map(TableColumn::name).toList());
        for (TableColumn column : columns) {
            if (excluded.contains(column.name())) {
                columnIds.computeIfAbsent(tableId, id -> new HashSet<>()).add(column.id());
            } else if (columnIds.getOrDefault(tableId, Set.of()).contains(column.id())) {
                excluded.add(column.name());
            }
        }
        return excluded;
    }

    /** Which of these names are excluded in a table. */
    Set<String> among(int tableId, Collection<String> columns) {
        Set<String> excluded = new HashSet<>();
        tableIds.forEach((name, ids) -> {
            if (name.table() == null || ids.contains(tableId)) {
                List<String> matches = Names.matches(name.column(), columns);
                excluded.addAll(matches);
                if (!matches.isEmpty()) {
                    used.add(name);
                }
            }
        });
        return excluded;
    }

    /** A name that matches nothing is most likely mistyped, and the column that was meant would be delivered. */
    void reportUnused(Problems problems) {
        tableIds.keySet().stream()
                .filter(name -> !used.contains(name))
                .forEach(name ->
                        problems.add("excludeColumns has " + name + ", which is no column of the endpoint's tables."));
    }
}
