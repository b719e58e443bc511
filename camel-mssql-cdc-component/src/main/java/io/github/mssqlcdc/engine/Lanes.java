package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.source.HeapShare;
import io.github.mssqlcdc.source.ReadingHeap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Delivers several changes at once. A free lane takes the oldest change whose key is not in flight, so a slow or failing
 * key holds up no other until the window is full.
 */
final class Lanes {
    private static final long OFFER_WAIT_MILLIS = 100;
    private static final long RETRY_WAIT_MILLIS = 20;
    private static final long[] NO_HASHES = {};

    private final EngineParts parts;
    private final BatchSender sender;
    private final RunState state;
    private final Consumer<ChangeBatch> onDone;
    private final HeapShare heap;
    private final KeyHasher hasher = new KeyHasher();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition work = lock.newCondition();
    private final Condition progress = lock.newCondition();
    private final LaneSchedule schedule = new LaneSchedule();
    private final Set<LaneSchedule.Item> dueLastAttempt = new HashSet<>();
    private int sending;
    private int free;
    private volatile @Nullable Throwable failure;

    Lanes(EngineParts parts, BatchSender sender, RunState state, Consumer<ChangeBatch> onDone) {
        this.parts = parts;
        this.sender = sender;
        this.state = state;
        this.onDone = onDone;
        this.heap = ReadingHeap.JVM.shareOf(parts.source());
    }

    /** Takes a batch, or returns false after a short wait for room. For the polling thread. */
    boolean offer(PendingDelivery delivery) throws InterruptedException {
        ChangeBatch batch = delivery.batch;
        long[] hashes = batch.changes().isEmpty()
                ? NO_HASHES
                : hasher.hashes(batch.last().row());
        if (!awaitAtMost(hasher.needsBarrier() ? 0 : heap.allowance().gatheredBytes())) {
            return false;
        }
        hasher.barrierPassed();
        while (hashes.length > 0 && threads.size() < parts.delivery().concurrency()) {
            Thread lane = parts.threads().apply("MssqlCdcLane", this::run);
            threads.add(lane);
            update(() -> free++);
            lane.start();
        }
        update(() -> schedule.add(delivery, hashes));
        return true;
    }

    /** Says, after a short wait if need be, whether all that was taken is done. */
    boolean awaitEmpty() throws InterruptedException {
        return awaitAtMost(0);
    }

    private boolean awaitAtMost(long bytes) throws InterruptedException {
        lock.lock();
        try {
            long nanos = TimeUnit.MILLISECONDS.toNanos(OFFER_WAIT_MILLIS);
            while (schedule.bytes() > bytes && nanos > 0) {
                nanos = progress.awaitNanos(nanos);
            }
            return schedule.bytes() <= bytes;
        } finally {
            lock.unlock();
        }
    }

    /** Lets the lanes go on after a pause. Throws what has ended one of them. */
    void verify() {
        Throwable cause = failure;
        if (cause != null) {
            throw SourceThread.unchecked(cause);
        }
        update(() -> {});
    }

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
            if (!sender.isClosed() && failure == null && schedule.collect(onDone)) {
                progress.signal();
            }
            heap.holdInLanes(sender.isClosed() ? 0 : schedule.bytes());
            work.signal();
        } finally {
            lock.unlock();
        }
    }

    @Nullable
    PendingDelivery oldestUnfinished() {
        lock.lock();
        try {
            return schedule.oldest();
        } finally {
            lock.unlock();
        }
    }

    /** Whether a clean stop has anything to wait for. A lane that asks would be waiting for itself. */
    boolean isBusy() {
        lock.lock();
        try {
            return failure == null
                    && !threads.contains(Thread.currentThread())
                    && (sending > 0
                            || (free > 0 && schedule.hasNext(true))
                            || dueLastAttempt.stream().anyMatch(schedule::isOvertaken));
        } finally {
            lock.unlock();
        }
    }

    /** Call once the sender is closed. Each lane then ends when its attempt does. */
    void close() {
        lock.lock();
        try {
            work.signalAll();
        } finally {
            lock.unlock();
        }
    }

    void interrupt() {
        threads.forEach(Thread::interrupt);
    }

    private void run() {
        try {
            while (deliverNext()) {
                // One change at a time, so that no finished one stays reachable from here.
            }
        } catch (Throwable e) {
            failure = e;
        }
    }

    /** A lane keeps a change that fails, so a sink that is down meets no more attempts than there are lanes. */
    private boolean deliverNext() {
        LaneSchedule.Item item = take();
        if (item == null) {
            return false;
        }
        boolean wasLast = false;
        while (sender.attempt(item.delivery) != BatchSender.Outcome.DONE) {
            boolean again = !wasLast || state.isRunning();
            update(() -> {
                sending--;
                if (again) {
                    dueLastAttempt.add(item);
                }
            });
            do {
                if (sender.isClosed()) {
                    return false;
                }
                Thread.interrupted();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(RETRY_WAIT_MILLIS));
            } while (!beginRetry(item));
            wasLast = !state.isRunning();
        }
        update(() -> {
            schedule.finish(item);
            sending--;
            free++;
        });
        return true;
    }

    /** Returns null once the lanes are closed. */
    private LaneSchedule.@Nullable Item take() {
        lock.lock();
        try {
            while (!sender.isClosed()) {
                if (failure == null && schedule.hasNext(!state.isRunning())) {
                    free--;
                    sending++;
                    work.signal();
                    return schedule.next();
                }
                work.awaitUninterruptibly();
                Thread.interrupted();
            }
            return null;
        } finally {
            lock.unlock();
        }
    }

    /** At a stop, a change that has been overtaken gets one more attempt at once, so that the others need not be repeated. */
    private boolean beginRetry(LaneSchedule.Item item) {
        lock.lock();
        try {
            boolean retry = state.isRunning()
                    ? item.delivery.backoff.isDue()
                    : dueLastAttempt.contains(item) && schedule.isOvertaken(item);
            if (retry) {
                dueLastAttempt.remove(item);
                sending++;
            }
            return retry;
        } finally {
            lock.unlock();
        }
    }
}
