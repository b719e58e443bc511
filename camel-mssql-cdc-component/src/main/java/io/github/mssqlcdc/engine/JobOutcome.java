package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.SlowStatementException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.monitor.Status;
import io.github.mssqlcdc.support.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Decides when a consumer with stopAt has ended, and how. */
final class JobOutcome {
    /** Long enough for a failover. A job that waited for ever would never report its failure. */
    private static final Duration GIVE_UP_AFTER = Duration.ofMinutes(1);

    private final CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    private final Clock clock;
    private boolean unhealthy;
    private long unhealthySince;
    private volatile boolean limitGrows;

    JobOutcome(Clock clock) {
        this.clock = clock;
    }

    void succeed() {
        outcome.complete(true);
    }

    void fail(RuntimeException cause) {
        outcome.completeExceptionally(cause);
    }

    void progress() {
        unhealthy = false;
    }

    /** Call for each failed attempt. One whose statement gets more time next is a step towards the end. */
    void attemptFailed(Throwable failure) {
        limitGrows = failure instanceof SlowStatementException slow && slow.getsLonger();
    }

    /** Call after each poll. */
    CompletableFuture<Boolean> outcome(Status status) {
        if (status.activity().isHealthy() || (limitGrows && status.activity() == Status.Activity.SLOW)) {
            progress();
        } else if (!unhealthy) {
            unhealthy = true;
            unhealthySince = clock.nanos();
        } else if (clock.hasPassed(GIVE_UP_AFTER, unhealthySince)) {
            fail(new HaltException(Wording.of(
                    "The job made no progress for %s seconds, and has ended. %s",
                    GIVE_UP_AFTER.toSeconds(), status.wording())));
        }
        return outcome;
    }
}
