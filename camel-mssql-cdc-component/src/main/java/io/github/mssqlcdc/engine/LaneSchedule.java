package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.source.ChangeBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The batches that the lanes have been given: which may start, and how far the unbroken run of finished ones reaches.
 * Not safe for several threads by itself.
 */
final class LaneSchedule {
    private static final long CHECKPOINT_BYTES = 200;

    /** What has been overtaken must be delivered before a clean stop, and may all belong to one key. */
    private static final int MOST_OVERTAKEN = 200;

    private final Deque<Item> unfinished = new ArrayDeque<>();
    private final Queue<Item> ready = new PriorityQueue<>(Comparator.comparingLong(item -> item.number));
    private final Map<Long, Item> lastWithHash = new HashMap<>();
    private long count;
    private long started;
    private long furthestStarted;
    private long bytes;

    static final class Item {
        final PendingDelivery delivery;
        private final long number;
        private final long[] hashes;
        private final long bytes;
        private final List<Item> followers = new ArrayList<>(0);
        private int awaited;
        private boolean done;

        private Item(PendingDelivery delivery, long number, long[] hashes) {
            this.delivery = delivery;
            this.number = number;
            this.hashes = hashes;
            this.done = delivery.batch.changes().isEmpty();
            this.bytes = done ? CHECKPOINT_BYTES : delivery.batch.last().row().weight();
        }
    }

    /** Adds a batch that starts once every earlier one that shares a hash with it is done. */
    void add(PendingDelivery delivery, long[] hashes) {
        Item item = new Item(delivery, delivery.batch.changes().isEmpty() ? count : ++count, hashes);
        Item previous = unfinished.peekLast();
        if (item.done && previous != null && previous.delivery.batch.changes().isEmpty()) {
            // While one change is stuck, an idle database must not fill the schedule with checkpoints.
            bytes -= unfinished.removeLast().bytes;
        }
        unfinished.add(item);
        bytes += item.bytes;
        for (long hash : hashes) {
            Item earlier = lastWithHash.put(hash, item);
            if (earlier != null) {
                earlier.followers.add(item);
                item.awaited++;
            }
        }
        if (!item.done && item.awaited == 0) {
            ready.add(item);
        }
    }

    /** Whether one may start. When stopping, only those do that a later one has overtaken, so that none is repeated. */
    boolean hasNext(boolean stopping) {
        Item item = ready.peek();
        return item != null && (isOvertaken(item) || (!stopping && item.number - started <= MOST_OVERTAKEN));
    }

    boolean isOvertaken(Item item) {
        return item.number < furthestStarted;
    }

    Item next() {
        Item item = ready.remove();
        started++;
        furthestStarted = Math.max(furthestStarted, item.number);
        return item;
    }

    void finish(Item item) {
        item.done = true;
        for (long hash : item.hashes) {
            lastWithHash.remove(hash, item);
        }
        for (Item follower : item.followers) {
            if (--follower.awaited == 0) {
                ready.add(follower);
            }
        }
    }

    /** Takes the unbroken run of finished batches out, in order, and says whether there was any. */
    boolean collect(Consumer<ChangeBatch> onReached) {
        int before = unfinished.size();
        while (!unfinished.isEmpty() && unfinished.element().done) {
            Item item = unfinished.remove();
            bytes -= item.bytes;
            onReached.accept(item.delivery.batch);
        }
        return unfinished.size() < before;
    }

    @Nullable
    PendingDelivery oldest() {
        return unfinished.isEmpty() ? null : unfinished.element().delivery;
    }

    long bytes() {
        return bytes;
    }
}
