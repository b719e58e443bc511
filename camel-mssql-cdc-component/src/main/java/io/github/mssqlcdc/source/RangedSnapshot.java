package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.OversizedValue;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads consecutive key ranges of one table side by side, and joins them into one chunk. So rows come in key order, and one cursor
 * resumes them.
 *
 * <p>A range has no upper bound. It is read a little too far, and cut at the very row that the next range begins after. If writers have
 * removed that row, or pushed it out of reach, the later ranges are thrown away.
 */
final class RangedSnapshot implements TableSnapshot {
    private static final int SPARE_ROW_IN = 50;

    private final SnapshotConnections connections;
    private final CaptureInstance instance;
    private final List<TableSnapshot> readers = new ArrayList<>();
    private final IdentityHashMap<Object, TableSnapshot> readBy = new IdentityHashMap<>();
    // What a range held last time; 0 until a chunk has shown it.
    private int rangeRows;

    /** @param first reads by key, on the source's own connection */
    RangedSnapshot(SnapshotConnections connections, CaptureInstance instance, TableSnapshot first) {
        this.connections = connections;
        this.instance = instance;
        readers.add(first);
    }

    @Override
    public Chunk<@Nullable Object[]> next(List<String> after, int maxRows, long maxBytes) {
        List<List<String>> starts = new ArrayList<>(List.of(after));
        if (rangeRows > 0) {
            starts.addAll(keysAfter(after, rangeRows, connections.count() - 1));
        }
        while (readers.size() < starts.size()) {
            readers.add(instance.snapshot(readers.size()));
        }
        List<Chunk<@Nullable Object[]>> ranges =
                connections.runAll(starts.size(), i -> readers.get(i).next(starts.get(i), maxRows, maxBytes));
        int fewest = ranges.stream()
                .filter(range -> !range.last())
                .mapToInt(range -> range.rows().size())
                .min()
                .orElse(0);
        rangeRows = fewest - fewest / SPARE_ROW_IN;
        readBy.clear();
        List<@Nullable Object[]> rows = new ArrayList<>();
        long bytes = 0;
        for (int i = 0; ; i++) {
            Chunk<@Nullable Object[]> range = ranges.get(i);
            TableSnapshot reader = readers.get(i);
            int end = i + 1 < ranges.size() ? indexOf(starts.get(i + 1), range.rows(), reader) : -1;
            for (@Nullable Object[] row : end < 0 ? range.rows() : range.rows().subList(0, end + 1)) {
                rows.add(row);
                readBy.put(row, reader);
            }
            bytes += range.bytes();
            if (end < 0) {
                return new Chunk<>(rows, bytes, range.last());
            }
        }
    }

    /** Keys are only tested for being the same. Their order is the server's business. */
    private static int indexOf(List<String> key, List<@Nullable Object[]> rows, TableSnapshot reader) {
        int index = rows.size() - 1;
        while (index >= 0
                && (OversizedValue.in(rows.get(index)) != null
                        || !reader.keyOf(rows.get(index)).equals(key))) {
            index--;
        }
        return index;
    }

    @Override
    public List<String> keyOf(@Nullable Object[] row) {
        return Objects.requireNonNull(readBy.get(row)).keyOf(row);
    }

    @Override
    public List<List<String>> keysAfter(List<String> after, int step, int count) {
        return readers.get(0).keysAfter(after, step, count);
    }

    @Override
    public boolean isResumable() {
        return true;
    }

    @Override
    public long estimatedRows() {
        return readers.get(0).estimatedRows();
    }

    @Override
    public @Nullable String hiddenRows(long rowsRead, boolean first, boolean last) {
        return readers.get(0).hiddenRows(rowsRead, first, last);
    }
}
