package io.github.mssqlcdc.checkpoint;

import java.util.List;

/**
 * How far the snapshot of a table has come.
 *
 * @param key the last row's key, as text; empty before the first row and for a table without a key
 */
public record SnapshotCursor(int table, long rows, List<String> key) {
    /** Says nothing of the key, which is a row's value. */
    @Override
    public String toString() {
        return rows + " rows of table " + table;
    }
}
