package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableSchema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the pages of one table within a number of bytes, by asking for as many rows as fitted last time. */
public final class PageBudget {
    private long rowBytes;

    public PageBudget(List<CapturedColumn> columns) {
        // Nothing says how large an unbounded value is until one has been read.
        rowBytes = TableSchema.weigh(new Object[columns.size()])
                + columns.stream()
                        .map(CapturedColumn::type)
                        .mapToLong(type -> type.isUnbounded() ? 256 << 10 : Math.min(type.maxLength(), 64))
                        .sum();
    }

    /** Slightly fewer rows than are expected to fit, so that few statements have to be cancelled. */
    public Page page(int maxRows, long maxBytes) {
        return new Page((int) Math.max(1, Math.min(maxRows, maxBytes * 7 / 8 / rowBytes)), maxBytes);
    }

    /** One page, which several statements may fill. */
    public final class Page {
        private final int maxRows;
        private final long maxBytes;
        private int rows;
        private long bytes;

        private Page(int maxRows, long maxBytes) {
            this.maxRows = maxRows;
            this.maxBytes = maxBytes;
        }

        public long bytes() {
            return bytes;
        }

        public int room() {
            return maxRows - rows;
        }

        /** Has each row of a result read, until the page is full. Says whether the result ended before that. */
        public boolean fill(ResultSet results, Session.RowReader<@Nullable Object[]> reader) throws SQLException {
            boolean within = true;
            while (within && results.next()) {
                bytes += TableSchema.weigh(reader.read(results));
                rows++;
                within = bytes <= maxBytes || room() == 0;
            }
            if (!within) {
                // Merely closing the result would fetch the rest of it.
                results.getStatement().cancel();
            }
            rowBytes = rows == 0 ? rowBytes : bytes / rows;
            return within && room() > 0;
        }
    }
}
