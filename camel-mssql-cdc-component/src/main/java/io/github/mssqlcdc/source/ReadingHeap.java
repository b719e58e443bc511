package io.github.mssqlcdc.source;

import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * The budget for the rows that all consumers of the JVM hold. Before each read, a consumer gets an allowance from what the others
 * leave free. Nobody waits for room, because a consumer that is stuck on its route may never give any back. Pages get smaller
 * instead.
 */
public final class ReadingHeap {
    public static final ReadingHeap JVM = new ReadingHeap(Runtime.getRuntime().maxMemory() / 4);

    /** What a consumer gets when the budget is spent. */
    static final long LEAST_ALLOWANCE = 512L << 10;

    /** A consumer that is idle, or stuck on a few rows, holds less than this. */
    private static final long BUSY_BYTES = 32L << 10;

    private final long budget;
    private final Map<Object, HeapShare> shares = new HashMap<>();

    ReadingHeap(long budget) {
        this.budget = budget;
    }

    /** Counts what the consumer of this source holds, until it leaves. */
    public synchronized void join(Object source) {
        shares.put(source, new HeapShare(this));
    }

    public synchronized void leave(Object source) {
        shares.remove(source);
    }

    /** The share of a source that has not joined is not counted. */
    public synchronized HeapShare shareOf(Object source) {
        HeapShare share = shares.get(source);
        return share == null ? new HeapShare(this) : share;
    }

    /** Works out an allowance, and sets the room for one read aside before any other consumer can ask. */
    synchronized void grant(HeapShare asking) {
        asking.reserve(new Allowance(room(asking, HeapShare::held), room(asking, HeapShare::rows)));
    }

    private long room(HeapShare asking, ToLongFunction<HeapShare> counted) {
        long free = budget;
        int busy = 1;
        for (HeapShare share : shares.values()) {
            long held = share.equals(asking) ? 0 : counted.applyAsLong(share);
            free -= held;
            busy += held >= BUSY_BYTES ? 1 : 0;
        }
        // A consumer seldom fills half of its allowance, so twice an equal part still leaves room for those that come
        // later.
        return Math.max(LEAST_ALLOWANCE, Math.min(free, 2 * budget / busy));
    }
}
