package io.github.mssqlcdc.support;

import java.util.concurrent.TimeUnit;

/** Spaces attempts out: 100 ms after the first failure, twice as long after each further one, and 10 s at most. */
public final class Backoff {
    private static final long FIRST_MILLIS = 100;
    private static final long LONGEST_MILLIS = 10_000;

    private final Clock clock;
    private volatile int failures;
    private long dueAt;

    public Backoff(Clock clock) {
        this.clock = clock;
    }

    public synchronized void fail() {
        long millis = Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(failures, 20));
        dueAt = clock.nanos() + TimeUnit.MILLISECONDS.toNanos(millis);
        failures = failures + 1;
    }

    public void reset() {
        failures = 0;
    }

    public int failures() {
        return failures;
    }

    public boolean isDue() {
        return failures == 0 || clock.nanos() - dueAt >= 0;
    }
}
