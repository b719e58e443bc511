package io.github.mssqlcdc.support;

import java.time.Duration;

/** Lets something, such as a log line, happen at once and then at most once in each period. */
public final class Throttle {
    private final Clock clock;
    private final Duration period;
    private boolean used;
    private long usedAt;

    public Throttle(Clock clock, Duration period) {
        this.clock = clock;
        this.period = period;
    }

    /** For a log line about a failure that lasts. */
    public static Throttle oncePerMinute(Clock clock) {
        return new Throttle(clock, Duration.ofMinutes(1));
    }

    /** Returns true, and starts a new period, if the last period is over. */
    public synchronized boolean tryAcquire() {
        if (used && !clock.hasPassed(period, usedAt)) {
            return false;
        }
        used = true;
        usedAt = clock.nanos();
        return true;
    }

    /** Ends the present period. */
    public synchronized void reset() {
        used = false;
    }
}
