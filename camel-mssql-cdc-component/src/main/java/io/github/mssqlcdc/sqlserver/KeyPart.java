package io.github.mssqlcdc.sqlserver;

import java.util.List;

/** A column of the index that identifies a table's rows. */
record KeyPart(int columnId, boolean descending) {
    private static final String KEY = """
            SELECT ic.column_id, ic.is_descending_key
            FROM sys.indexes AS i
            JOIN sys.index_columns AS ic ON ic.object_id = i.object_id AND ic.index_id = i.index_id
            WHERE i.object_id = ? AND ic.key_ordinal > 0 AND %s
            ORDER BY ic.key_ordinal""";

    /** The index that the instance was enabled with, or else the primary key; empty if there is neither. */
    static List<KeyPart> of(Session session, InstanceDefinition instance) {
        Session.RowReader<KeyPart> reader = row -> new KeyPart(row.getInt(1), row.getBoolean(2));
        String index = instance.keyIndex();
        List<KeyPart> named = index == null
                ? List.of()
                : session.list(
                        KEY.formatted("i.name = ?"), reader, instance.table().id(), index);
        return named.isEmpty()
                ? session.list(
                        KEY.formatted("i.is_primary_key = 1"),
                        reader,
                        instance.table().id())
                : named;
    }
}
