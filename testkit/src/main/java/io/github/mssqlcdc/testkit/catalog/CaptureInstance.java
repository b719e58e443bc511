package io.github.mssqlcdc.testkit.catalog;

import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A capture instance.
 *
 * @param enabledAt where capture began; unlike {@code startLsn}, cleanup does not move it
 * @param columns the captured source columns as they were then, in ordinal order
 * @param key the columns of the index that identifies a row
 */
public record CaptureInstance(
        String name,
        int sourceId,
        int changeTableId,
        Lsn enabledAt,
        Lsn startLsn,
        boolean netChanges,
        @Nullable String role,
        @Nullable String index,
        @Nullable String filegroup,
        List<Column> columns,
        List<Column> key,
        LocalDateTime created) {

    /** How many columns of a change table stand before the captured ones. */
    public static final int LEADING_COLUMNS = 5;

    public CaptureInstance startingAt(Lsn lsn) {
        return new CaptureInstance(
                name,
                sourceId,
                changeTableId,
                enabledAt,
                lsn,
                netChanges,
                role,
                index,
                filegroup,
                columns,
                key,
                created);
    }

    /** The place of a source column among the captured ones, from 0, or -1. */
    public int position(int columnId) {
        return columns.stream().map(Column::id).toList().indexOf(columnId);
    }
}
