package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.OversizedValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads consecutive key ranges of one table side by side, and joins them into one chunk. So rows come in key order, and one cursor
 * resumes them.
 *
 * <p>A range has no upper bound. It is read a little too far, and cut at the very row that the next range begins after. If writers have
 * removed that row, or pushed it out of reach, the later ranges are thrown away.
 */
final class RangedSnapshot implements TableSnapshot {
    private static final int ROWS_PER_OVERLAP = 50;
    private static final int GROWTH = 3;

    private final SnapshotConnections connections;
    private final CaptureInstance instance;
    private final List<TableSnapshot> readers = new ArrayList<>();
    // What each reader gave to the last chunk.
    private final List<Chunk<@Nullable Object[]>> parts = new ArrayList<>();
    private long rowBytes;
    // It falls when ranges have been thrown away, and grows again when none has.
    private int rangesWanted = 1;

    /** @param first reads by key, on the source's own connection */
    RangedSnapshot(SnapshotConnections connections, CaptureInstance instance, TableSnapshot first) {
        this.connections = connections;
        this.instance = instance;
        readers.add(first);
    }

    @Override
    public Chunk<@Nullable Object[]> next(List<String> after, int maxRows, long maxBytes) {
        // Half of the bytes are spare, because a range that is cut short wastes the later ones.
        int step =
                (int) Math.max(1, Math.min(maxRows - maxRows / ROWS_PER_OVERLAP, maxBytes / 2 / Math.max(1, rowBytes)));
        int count = Math.min(rangesWanted, connections.usable());
        List<List<String>> starts = new ArrayList<>(List.of(after));
        if (count > 1) {
            starts.addAll(keysAfter(after, step, count - 1));
        }
        while (readers.size() < starts.size()) {
            readers.add(instance.snapshot(readers.size()));
        }
        int rows = starts.size() == 1 ? maxRows : Math.min(maxRows, step + step / ROWS_PER_OVERLAP + 1);
        List<Chunk<@Nullable Object[]>> ranges = connections.runAll(starts.size(), i -> {
            Chunk<@Nullable Object[]> range = readers.get(i).next(starts.get(i), rows, maxBytes);
            return i == 0 ? range : beforeLargeRow(range);
        });
        rowBytes = ranges.stream().mapToLong(Chunk::bytes).sum()
                / Math.max(
                        1,
                        ranges.stream().mapToInt(range -> range.rows().size()).sum());
        return join(ranges, starts);
    }

    /** A further connection leaves a large row unread. The next chunk then begins with it, on the source's own. */
    static Chunk<@Nullable Object[]> beforeLargeRow(Chunk<@Nullable Object[]> chunk) {
        List<@Nullable Object[]> whole = chunk.rows().stream()
                .takeWhile(row -> OversizedValue.in(row) == null)
                .toList();
        return new Chunk<>(
                whole,
                chunk.bytes(),
                chunk.last() && whole.size() == chunk.rows().size());
    }

    private Chunk<@Nullable Object[]> join(List<Chunk<@Nullable Object[]>> ranges, List<List<String>> starts) {
        parts.clear();
        List<@Nullable Object[]> rows = new ArrayList<>();
        long bytes = 0;
        for (int i = 0; ; i++) {
            Chunk<@Nullable Object[]> range = ranges.get(i);
            int end = i + 1 < ranges.size() ? indexOf(starts.get(i + 1), range, readers.get(i)) : -1;
            parts.add(end < 0 ? range : new Chunk<>(range.rows().subList(0, end + 1), range.bytes(), false));
            rows.addAll(parts.get(i).rows());
            bytes += range.bytes();
            if (end < 0) {
                rangesWanted = i + 1 == ranges.size() ? Math.min(connections.most(), rangesWanted + GROWTH) : i + 1;
                return new Chunk<>(rows, bytes, range.last());
            }
        }
    }

    /** Keys are only tested for being the same. Their order is the server's business. */
    private static int indexOf(List<String> key, Chunk<@Nullable Object[]> range, TableSnapshot reader) {
        int index = range.rows().size() - 1;
        while (index >= 0
                && (OversizedValue.in(range.rows().get(index)) != null
                        || !reader.keyOf(range, index).equals(key))) {
            index--;
        }
        return index;
    }

    @Override
    public List<String> keyOf(Chunk<@Nullable Object[]> chunk, int index) {
        int part = 0;
        int inPart = index;
        while (inPart >= parts.get(part).rows().size()) {
            inPart -= parts.get(part++).rows().size();
        }
        return readers.get(part).keyOf(parts.get(part), inPart);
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
