package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.options.ColumnName;
import io.github.mssqlcdc.options.Names;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The columns that are never read. A table's stay excluded for the run, whatever it is renamed to. */
final class Exclusions {
    private final Map<ColumnName, Set<Integer>> tableIds = new LinkedHashMap<>();
    private final Set<ColumnName> used = new HashSet<>();

    Exclusions(List<ColumnName> names) {
        names.forEach(name -> tableIds.put(name, new HashSet<>()));
    }

    void resolve(Session session) {
        tableIds.forEach((name, ids) -> {
            TableName table = name.table();
            Integer found = table == null ? null : TableResolver.find(session, table);
            if (found != null) {
                ids.add(found);
            }
        });
    }

    /** Which of a table's columns are excluded. */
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
