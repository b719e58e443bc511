package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.support.Clock;
import java.time.Duration;

/**
 * Where consumers can take a checkpoint from each other, one delivers only shortly after it has seen that the checkpoint is
 * its own, and the next one waits that long.
 */
final class Lease {
    static final Duration DURATION = Duration.ofSeconds(3);

    private final Clock clock;
    private volatile long startsAt;
    private volatile long seenAt;

    Lease(Clock clock) {
        this.clock = clock;
    }

    /** @param wasHeld whether the last owner may still be running */
    void acquired(long askedAt, boolean wasHeld) {
        seenAt = askedAt;
        startsAt = clock.nanos() + (wasHeld ? DURATION.toNanos() : 0);
    }

    /** It counts from the question, because the answer may have been so long in coming that it is no longer true. */
    void renewed(long askedAt) {
        seenAt = askedAt;
    }

    boolean isHeld() {
        long now = clock.nanos();
        return now - startsAt >= 0 && now - seenAt < DURATION.toNanos();
    }
}
