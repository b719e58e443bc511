package io.github.mssqlcdc.support;

import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a task again and again until it is stopped. It allocates nothing between two runs. A scheduled executor does, so a heap
 * that is full for a moment ends its schedule for good, without a word.
 */
public final class RepeatingThread {
    private final Runnable task;
    private final long firstNanos;
    private final long delayNanos;
    private final Thread thread;
    private volatile boolean stopped;

    /** The delay runs from the end of one run to the start of the next. */
    public RepeatingThread(ThreadFactory threads, Duration first, Duration delay, Runnable task) {
        this.task = task;
        this.firstNanos = first.toNanos();
        this.delayNanos = delay.toNanos();
        this.thread = threads.newThread(this::run);
    }

    public RepeatingThread start() {
        thread.start();
        return this;
    }

    private void run() {
        for (long dueAt = System.nanoTime() + firstNanos; !stopped; ) {
            Thread.interrupted();
            long wait = dueAt - System.nanoTime();
            if (wait > 0) {
                LockSupport.parkNanos(wait);
            } else if (!stopped) {
                try {
                    task.run();
                } catch (Throwable reportedByTheTask) {
                    // The next run may go better.
                }
                dueAt = System.nanoTime() + delayNanos;
            }
        }
    }

    /** Interrupts a run that is under way, unless that is the caller. */
    public void stop() {
        stopped = true;
        if (!Thread.currentThread().equals(thread)) {
            thread.interrupt();
        }
    }
}
