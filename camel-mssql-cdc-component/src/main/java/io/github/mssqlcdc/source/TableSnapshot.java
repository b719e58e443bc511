package io.github.mssqlcdc.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows that a source table holds, in chunks, without locking it. */
public interface TableSnapshot {
    /**
     * Whether the table is read by key. If not, the first chunk reads all of it into a spool, the later ones come from
     * there, and a snapshot that is given up starts over.
     */
    boolean isResumable();

    long estimatedRows();

    /** The rows after a key that {@link #keyOf} gave, in the server's order; with an empty key, from the first. */
    Chunk<@Nullable Object[]> next(List<String> after, int maxRows, long maxBytes);

    /** The keys that are a step of rows apart, from a key on, and no more than a count of them. Without a key, a table has none. */
    default List<List<String>> keysAfter(List<String> after, int step, int count) {
        return List.of();
    }

    /** Of a row of the last chunk. */
    List<String> keyOf(Chunk<@Nullable Object[]> chunk, int index);

    /**
     * Says, with the remedy, that the server may hide rows of the table from the login; null if it does not.
     *
     * @param first whether the table's first chunk is among those just read, or about to be
     * @param last likewise of its last
     */
    @Nullable
    String hiddenRows(long rowsRead, boolean first, boolean last);
}
