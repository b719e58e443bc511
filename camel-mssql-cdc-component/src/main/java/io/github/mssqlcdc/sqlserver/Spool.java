package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.source.Chunk;
import io.github.mssqlcdc.source.ChunkReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one statement, which is read to its end at once, so that neither the heap nor the server waits on the route. What
 * does not fit the first chunk goes into the session's {@link SpoolFile}.
 */
public final class Spool implements ChunkReader<@Nullable Object[]> {
    /** A smaller segment would cost more in headers than it holds. */
    private static final long LEAST_SEGMENT_BYTES = 16 << 10;

    private final Session session;
    private final String select;
    private final Session.ValueReader<@Nullable Object[]> reader;
    private final Object[] parameters;
    private long offset;
    private long segments;
    private boolean started;

    /** @param reader returns null for a row that is not wanted */
    public Spool(Session session, String select, Session.ValueReader<@Nullable Object[]> reader, Object... parameters) {
        this.session = session;
        this.select = select;
        this.reader = reader;
        this.parameters = parameters.clone();
    }

    /** The limits of the first call also cut the later chunks. */
    @Override
    public Chunk<@Nullable Object[]> next(int maxRows, long maxBytes) {
        List<@Nullable Object[]> rows = started
                ? readSegment()
                : session.query(select, results -> readAll(results, maxRows, maxBytes), parameters);
        started = true;
        return new Chunk<>(rows, rows.stream().mapToLong(TableSchema::weigh).sum(), segments == 0);
    }

    private List<@Nullable Object[]> readSegment() {
        SpoolFile.Segment segment = session.spoolFile().read(offset);
        offset = segment.end();
        segments--;
        return segment.rows();
    }

    /** Returns the first chunk. */
    private List<@Nullable Object[]> readAll(ResultSet results, int maxRows, long maxBytes) throws SQLException {
        List<@Nullable Object[]> first = read(results, maxRows, maxBytes);
        while (true) {
            List<@Nullable Object[]> more = read(results, maxRows, Math.max(maxBytes, LEAST_SEGMENT_BYTES));
            if (more.isEmpty()) {
                return first;
            }
            long at = session.spoolFile().append(more);
            offset = segments++ == 0 ? at : offset;
        }
    }

    private List<@Nullable Object[]> read(ResultSet results, int maxRows, long maxBytes) throws SQLException {
        List<@Nullable Object[]> rows = new ArrayList<>();
        long bytes = 0;
        while (rows.size() < maxRows && bytes < maxBytes && results.next()) {
            @Nullable Object[] values = reader.read(results);
            if (values != null) {
                rows.add(values);
                bytes += TableSchema.weigh(values);
            }
        }
        return rows;
    }
}
