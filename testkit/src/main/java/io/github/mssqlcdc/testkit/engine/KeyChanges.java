package io.github.mssqlcdc.testkit.engine;

import io.github.mssqlcdc.testkit.catalog.Table;
import io.github.mssqlcdc.testkit.catalog.TrackedTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one transaction has done to tables with Change Tracking, by the id of the table. */
final class KeyChanges {
    private final Map<Integer, List<Change>> changes = new HashMap<>();
    private final Set<Integer> truncated = new HashSet<>();

    record Change(String operation, List<@Nullable Object> key) {}

    void inserted(Table table, List<@Nullable Object[]> rows) {
        rows.forEach(row -> add(table, "I", row));
    }

    void deleted(Table table, List<@Nullable Object[]> rows) {
        rows.forEach(row -> add(table, "D", row));
    }

    /** All deletes come first, since one row may take the key that another gives up. */
    void updated(Table table, List<@Nullable Object[]> before, List<@Nullable Object[]> after) {
        List<@Nullable Object[]> moved = new ArrayList<>();
        for (int i = 0; i < before.size(); i++) {
            boolean sameKey = Arrays.deepEquals(key(table, before.get(i)), key(table, after.get(i)));
            add(table, sameKey ? "U" : "D", before.get(i));
            if (!sameKey) {
                moved.add(after.get(i));
            }
        }
        inserted(table, moved);
    }

    /** Returns what takes back all that is added from now on. */
    Runnable mark() {
        Map<Integer, Integer> sizes = new HashMap<>();
        changes.forEach((table, list) -> sizes.put(table, list.size()));
        return () -> {
            changes.keySet().retainAll(sizes.keySet());
            changes.forEach((table, list) ->
                    list.subList(sizes.getOrDefault(table, 0), list.size()).clear());
        };
    }

    void truncated(Table table) {
        changes.remove(table.objectId());
        truncated.add(table.objectId());
    }

    Map<Integer, List<Change>> byTable() {
        return changes;
    }

    Set<Integer> truncatedTables() {
        return truncated;
    }

    private void add(Table table, String operation, @Nullable Object[] row) {
        changes.computeIfAbsent(table.objectId(), id -> new ArrayList<>())
                .add(new Change(operation, Arrays.asList(key(table, row))));
    }

    private static @Nullable Object[] key(Table table, @Nullable Object[] row) {
        return TrackedTable.keyOf(table).stream()
                .map(column -> row[table.position(column.id())])
                .toArray();
    }
}
