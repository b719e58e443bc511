package io.github.mssqlcdc.sqlserver;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a source table.
 *
 * @param collation null for a type that has none
 */
public record TableColumn(
        int id,
        String name,
        SqlType type,
        boolean nullable,
        boolean computed,
        @Nullable String collation) {
    private static final String ALL =
            "SELECT c.column_id, c.name, " + SqlType.COLUMNS + ", c.is_nullable, c.is_computed,"
                    + " c.collation_name\nFROM sys.columns AS c WHERE c.object_id = ? ORDER BY c.column_id";

    static List<TableColumn> of(Session session, int tableId) {
        return session.list(
                ALL,
                row -> new TableColumn(
                        row.getInt(1),
                        row.getString(2),
                        SqlType.read(row, 3),
                        row.getBoolean(7),
                        row.getBoolean(8),
                        row.getString(9)),
                tableId);
    }
}
