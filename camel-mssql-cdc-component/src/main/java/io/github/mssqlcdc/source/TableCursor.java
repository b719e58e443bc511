package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableSchema;
import java.util.ArrayDeque;
import java.util.Deque;

/** The changes of one table that have been read, and not yet merged. */
final class TableCursor {
    private final TableSchema schema;
    private final ChunkReader<ChangeRow> reader;
    private final Deque<ChangeRow> rows = new ArrayDeque<>();
    private Position taken;
    private boolean last;
    private long bytes;
    private long rowBytes;
    private double shareOfPage;

    /**
     * @param before a position before the table's first change
     * @param firstShare the part of a page that its first chunk may take
     */
    TableCursor(TableSchema schema, ChunkReader<ChangeRow> reader, Position before, double firstShare) {
        this.schema = schema;
        this.reader = reader;
        this.taken = before;
        this.shareOfPage = reader.isSpooled() ? 1 : firstShare;
    }

    /** The position of its next row or, while that has not been read, one before it. */
    Position next() {
        return rows.isEmpty() ? taken : rows.element().position();
    }

    int tableId() {
        return schema.objectId();
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    boolean isFinished() {
        return last && rows.isEmpty();
    }

    /** The size of its last chunk. */
    long bytes() {
        return bytes;
    }

    /** The average size of a row in its last chunk. */
    long rowBytes() {
        return rowBytes;
    }

    /** The part of a page that its next chunk may take. */
    double shareOfPage() {
        return shareOfPage;
    }

    void read(int maxRows, long maxBytes) {
        Chunk<ChangeRow> chunk;
        try {
            chunk = reader.next(maxRows, maxBytes);
        } catch (SetupException e) {
            throw e.whileReading(schema.table());
        }
        rows.addAll(chunk.rows());
        last = chunk.last();
        bytes = chunk.bytes();
        rowBytes = bytes / Math.max(1, rows.size());
        shareOfPage = 1;
    }

    ChangeRow take() {
        ChangeRow row = rows.remove();
        taken = row.position();
        return row;
    }
}
