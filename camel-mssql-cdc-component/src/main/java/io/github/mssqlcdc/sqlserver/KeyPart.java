package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.options.Names;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A column of a unique index.
 *
 * @param partitions whether the index is partitioned by it
 */
record KeyPart(String index, boolean primary, int columnId, boolean descending, boolean partitions) {
    private static final String KEYS = """
            SELECT i.object_id, i.name, i.is_primary_key, ic.column_id, ic.is_descending_key, ic.partition_ordinal
            FROM sys.indexes AS i
            JOIN sys.index_columns AS ic ON ic.object_id = i.object_id AND ic.index_id = i.index_id
            WHERE i.object_id IN (%s) AND i.is_unique = 1 AND ic.key_ordinal > 0
            ORDER BY i.object_id, i.index_id, ic.key_ordinal""";

    /** The parts of all unique indexes of each table, by its id. */
    static Map<Integer, List<KeyPart>> of(Session session, Collection<Integer> tableIds) {
        return Lookups.byId(
                session,
                KEYS,
                tableIds,
                row -> new KeyPart(
                        row.getString(2), row.getBoolean(3), row.getInt(4), row.getBoolean(5), row.getInt(6) > 0));
    }

    /** The index that an instance was enabled with, or else the primary key; empty if there is neither. */
    static List<KeyPart> key(List<KeyPart> parts, @Nullable String index) {
        List<String> named = index == null
                ? List.of()
                : Names.matches(index, parts.stream().map(KeyPart::index).toList());
        return parts.stream()
                .filter(part -> named.isEmpty() ? part.primary : part.index.equals(named.get(0)))
                .toList();
    }
}
