package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.source.Chunk;
import io.github.mssqlcdc.source.TableSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a table that cannot be paged by its key, with one statement. */
record SpooledSnapshot(Spool spool, HiddenRows hidden) implements TableSnapshot {
    @Override
    public Chunk<@Nullable Object[]> next(List<String> after, int maxRows, long maxBytes) {
        return spool.next(maxRows, maxBytes);
    }

    @Override
    public List<String> keyOf(Chunk<@Nullable Object[]> chunk, int index) {
        return List.of();
    }

    @Override
    public boolean isResumable() {
        return false;
    }

    @Override
    public long estimatedRows() {
        return hidden.storedRows();
    }

    @Override
    public @Nullable String hiddenRows(long rowsRead, boolean first, boolean last) {
        return hidden.check(rowsRead, first, last);
    }
}
