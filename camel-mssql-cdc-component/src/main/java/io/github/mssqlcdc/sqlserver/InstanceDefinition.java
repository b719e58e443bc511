package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** A capture instance as the server's catalog defines it. It is equal to an earlier one until either is altered. */
public interface InstanceDefinition {
    String name();

    CapturedTable table();

    /** The unique index that was chosen as the key; null for the primary key. */
    default @Nullable String keyIndex() {
        return null;
    }

    /**
     * The table of a capture instance.
     *
     * @param name null if the login cannot see the table
     * @param unmasked whether the login sees through masks. A grant alters no table, but changes how each is read
     */
    record CapturedTable(
            int id,
            int schemaId,
            @Nullable TableName name,
            @Nullable LocalDateTime altered,
            boolean unmasked) {
        /** From the object id, the schema's id and name, the table's name, its modify_date and the right to UNMASK, in that order. */
        public static CapturedTable read(ResultSet row, int first) throws SQLException {
            int id = row.getInt(first);
            int schemaId = row.getInt(first + 1);
            String schema = row.getString(first + 2);
            String name = row.getString(first + 3);
            return new CapturedTable(
                    id,
                    schemaId,
                    schema == null || name == null ? null : new TableName(schema, name),
                    row.getObject(first + 4, LocalDateTime.class),
                    row.getInt(first + 5) == 1);
        }
    }
}
