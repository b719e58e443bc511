package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.ClosedDatabaseException;
import io.github.mssqlcdc.change.GapException;
import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.SlowStatementException;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.monitor.ConsumerMetrics;
import io.github.mssqlcdc.monitor.Status;
import io.github.mssqlcdc.support.Backoff;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Throttle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the engine's status, and spaces out its attempts after a failure. */
public final class EngineStatus {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeEngine.class);

    private final ConsumerMetrics metrics;
    private final Backoff backoff;
    private final Throttle reports;
    private volatile Status status = Status.of(Status.Activity.STARTING, "Not connected yet");

    public EngineStatus(ConsumerMetrics metrics, Clock clock) {
        this.metrics = metrics;
        this.backoff = new Backoff(clock);
        this.reports = Throttle.oncePerMinute(clock);
    }

    public Status current() {
        return status;
    }

    /** Whether the engine has nothing to do until an operator acts. */
    boolean isHalted() {
        return status.activity() == Status.Activity.GAP || status.activity() == Status.Activity.HALTED;
    }

    public boolean isDue() {
        return !isHalted() && backoff.isDue();
    }

    /** Returns what to report: a halt always, another failure once a minute, and otherwise null. */
    public @Nullable RuntimeException failed(Throwable failure) {
        backoff.fail();
        Status.Activity activity = activityAfter(failure);
        RuntimeException report =
                activity == Status.Activity.FAILING ? withoutMessage(failure) : (RuntimeException) failure;
        status = status.then(activity, Wording.messageOf(report));
        return isHalted() || reports.tryAcquire() ? report : null;
    }

    private static Status.Activity activityAfter(Throwable failure) {
        if (failure instanceof HaltException) {
            return failure instanceof GapException ? Status.Activity.GAP : Status.Activity.HALTED;
        }
        if (failure instanceof SlowStatementException) {
            return Status.Activity.SLOW;
        }
        if (failure instanceof UnavailableException || failure instanceof ClosedDatabaseException) {
            return Status.Activity.RECONNECTING;
        }
        return failure instanceof SetupException ? Status.Activity.MISCONFIGURED : Status.Activity.FAILING;
    }

    /** The message of an exception that nobody expected may quote a row. */
    private static RuntimeException withoutMessage(Throwable failure) {
        RuntimeException report = new IllegalStateException("The consumer met an unexpected "
                + failure.getClass().getName() + ". It reads again from its last finished change. "
                + (failure instanceof OutOfMemoryError
                        ? "Give the JVM more memory."
                        : "If the error repeats, report it as a bug, with the stack trace from the log."));
        report.setStackTrace(failure.getStackTrace());
        return report;
    }

    void waitingFor(PendingDelivery earlier) {
        if (status.activity() != Status.Activity.STUCK
                || !earlier.batch.last().id().equals(status.eventId())) {
            status = earlier.stuck(Wording.of(
                    "Waiting for the route to finish with the %s, from before the consumer last started",
                    earlier.batch.describe()));
        }
    }

    /**
     * The source and the checkpoint work.
     *
     * @param failing of the oldest change that the route keeps failing
     * @param stall why capture is taken to be stalled
     */
    void working(@Nullable Status failing, @Nullable String stall) {
        if (backoff.failures() > 0) {
            LOG.info("The consumer goes on, after {} failed attempts.", backoff.failures());
            backoff.reset();
            reports.reset();
        }
        Status before = status;
        long snapshots = metrics.pendingSnapshots();
        if (failing != null) {
            status = failing;
        } else if (stall != null) {
            status = before.then(Status.Activity.CAPTURE_STALLED, Wording.plain(stall));
        } else if (snapshots > 0) {
            status = before.then(Status.Activity.SNAPSHOTTING, Wording.of("Tables to copy: %s", snapshots));
        } else {
            status = before.then(Status.Activity.STREAMING, Wording.plain("Streaming"));
        }
        if (before.activity() != status.activity() && status.activity() == Status.Activity.CAPTURE_STALLED) {
            LOG.warn("{}", stall);
        }
    }
}
