package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Position;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * Merges the changes of all tables into commit order, from a position up to a bound that was fixed before any was read. A table
 * is read only when its next change may be the next of all.
 */
final class ChangeMerger {

    /** So that the first changes of very many tables do not wait for the last. */
    private static final int READS_PER_PAGE = 500;

    /** Tables that are equally busy would run dry together, and hold up the route. So their first chunks differ in size. */
    private static final int FIRST_SIZES = 20;

    private final PriorityQueue<TableCursor> cursors = new PriorityQueue<>(Comparator.comparing(TableCursor::next));
    private final Position upTo;
    private Set<Integer> touched = new HashSet<>();
    private long buffered;
    private int buffers;

    ChangeMerger(Source source, List<CaptureInstance> instances, Position after, Position upTo) {
        this.upTo = upTo;
        // That a table has no changes needs the same proof as a page does.
        instances.forEach(instance -> touched.add(instance.schema().objectId()));
        Map<CaptureInstance, Position> moved = source.withChanges(instances, after, upTo);
        int sizes = Math.min(moved.size(), FIRST_SIZES);
        moved.forEach((instance, before) -> {
            // Below the low-water mark, a cleanup that was cut short may have left parts of transactions.
            Position from = after.max(instance.completeAfter());
            double firstShare = 1 - (double) (cursors.size() % sizes) / sizes;
            cursors.add(new TableCursor(instance.schema(), instance.changes(from, upTo), before.max(from), firstShare));
        });
    }

    /** Reads and merges about a page. None of it may be delivered before the server is known to have held all of it. */
    List<ChangeRow> take(PageSize page) {
        int maxRows = page.rows();
        List<ChangeRow> rows = new ArrayList<>();
        long readBytes = 0;
        // Rows that leave the buffer make room in it, so a page must not take a full buffer along.
        long room = Math.max(page.bytes(), page.bufferBytes() / 2);
        int reads = 0;
        while (!cursors.isEmpty() && rows.size() < maxRows && room > 0) {
            boolean needsRead = cursors.element().isEmpty();
            if (needsRead && (readBytes >= page.bytes() / 2 || reads == READS_PER_PAGE)) {
                break;
            }
            TableCursor first = cursors.remove();
            if (needsRead) {
                read(first, page);
                readBytes += first.bytes();
                reads++;
            } else {
                TableCursor second = cursors.peek();
                do {
                    rows.add(first.take());
                    room -= first.rowBytes();
                } while (!first.isEmpty()
                        && rows.size() < maxRows
                        && room > 0
                        && (second == null || second.next().isAfter(first.next())));
            }
            if (first.isEmpty()) {
                buffered -= first.bytes();
                buffers--;
            }
            if (!first.isFinished()) {
                cursors.add(first);
            }
        }
        return rows;
    }

    private void read(TableCursor cursor, PageSize page) {
        touched.add(cursor.tableId());
        buffers++;
        // Once the buffer is full, a page is shared among the tables that are waiting.
        long free = Math.min(page.bytes(), (page.bufferBytes() - buffered) / 4);
        double share = cursor.shareOfPage();
        int rows = buffers > 1 ? page.sharedRows() : page.rows();
        cursor.read((int) Math.ceil(rows * share), Math.max((long) (free * share), page.bytes() / buffers));
        buffered += cursor.bytes();
    }

    /** The ids of the tables that were asked since the last call. */
    Set<Integer> takeTouched() {
        Set<Integer> ids = touched;
        touched = new HashSet<>();
        return ids;
    }

    /** The size of the chunks that are not yet merged to their end. */
    long bufferedBytes() {
        return buffered;
    }

    boolean isFinished() {
        return cursors.isEmpty();
    }

    Position upTo() {
        return upTo;
    }
}
