package io.github.mssqlcdc.support;

import java.time.Duration;

/** The time by which the consumer waits and gives up. One that is in Camel's registry replaces the system's. */
@FunctionalInterface
public interface Clock {
    Clock SYSTEM = System::nanoTime;

    /** Nanoseconds from any fixed point. It never goes back. */
    long nanos();

    default Duration since(long earlierNanos) {
        return Duration.ofNanos(nanos() - earlierNanos);
    }

    default boolean hasPassed(Duration time, long sinceNanos) {
        return nanos() - sinceNanos >= time.toNanos();
    }
}
