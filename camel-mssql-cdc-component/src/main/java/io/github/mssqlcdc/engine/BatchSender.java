package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.monitor.Status;
import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.support.Savepoints;
import io.github.mssqlcdc.support.Throttle;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the attempts to deliver batches, and knows which ones the sink keeps failing. Any thread may use it. */
final class BatchSender {
    private static final Logger LOG = LoggerFactory.getLogger(BatchSender.class);

    private final EngineParts parts;
    private final Throttle log;
    private final Map<PendingDelivery, Status> stuck = new HashMap<>();
    private boolean logged;
    private volatile boolean closed;

    BatchSender(EngineParts parts) {
        this.parts = parts;
        this.log = Throttle.oncePerMinute(parts.clock());
    }

    /** How a send has gone. */
    enum Outcome {
        DONE,
        FAILED,
        /** The checkpoint does not allow an attempt now. */
        NOT_SENT
    }

    Outcome attempt(PendingDelivery delivery) {
        return attempt(delivery, delivery.batch, true);
    }

    /** Sends the first changes of a failing group. */
    Outcome attemptPart(PendingDelivery delivery, ChangeBatch part) {
        return attempt(delivery, part, false);
    }

    private Outcome attempt(PendingDelivery delivery, ChangeBatch batch, boolean whole) {
        parts.checkpointer().saveIfDue();
        if (!parts.checkpointer().allowsDelivery()) {
            return Outcome.NOT_SENT;
        }
        Wording failure;
        try {
            // In this order, whoever closes this sender and then finds nothing in flight knows that nothing will start.
            parts.inFlight().add(delivery);
            if (closed) {
                return Outcome.NOT_SENT;
            }
            delivery.beginAttempt();
            failure = parts.checkpointer()
                    .deliver(
                            parts.replicas().noteIn(batch.checkpoint()),
                            savepoints -> send(delivery, batch, savepoints));
        } finally {
            delivery.follow(() -> "");
            parts.inFlight().remove(delivery);
            // An interrupt that is left now was meant for the sink. A stop does not rely on one.
            Thread.interrupted();
        }
        if (failure != null && whole) {
            delivery.backoff.fail();
            parts.metrics().failed(delivery.named().last().row());
            report(delivery, failure);
        } else if (failure != null && batch.changes().size() == 1) {
            if (!delivery.hasBlamed()) {
                // The line that names the change must not wait a minute behind the line that named its group.
                log.reset();
            }
            delivery.blame(batch);
            report(delivery, failure);
        }
        if (failure != null) {
            return Outcome.FAILED;
        }
        if (whole && delivery.backoff.failures() > 0) {
            passed(delivery);
        }
        for (Change change : batch.changes()) {
            parts.metrics().delivered(change.row());
        }
        return Outcome.DONE;
    }

    private @Nullable Wording send(PendingDelivery delivery, ChangeBatch batch, @Nullable Savepoints savepoints) {
        Wording failure = parts.sink().send(batch, delivery.index, delivery.size, savepoints, delivery::follow);
        if (failure == null && savepoints != null) {
            // The transaction is about to save this checkpoint.
            parts.replicas().confirm(batch.checkpoint());
        }
        return failure;
    }

    private synchronized void report(PendingDelivery delivery, Wording cause) {
        Wording reason = Wording.of(
                "The route failed the %s with %s (attempt %s)",
                delivery.named().describe(), cause, delivery.backoff.failures());
        Status status = stuck.merge(
                delivery,
                delivery.stuck(reason),
                (first, now) -> new Status(now.activity(), reason, first.since(), now.eventId()));
        if (!closed && log.tryAcquire()) {
            logged = true;
            LOG.warn(
                    "{}. It is sent again until it succeeds, and the changes that must follow it wait. Its event id is {}.",
                    reason,
                    status.eventId());
        }
    }

    private synchronized void passed(PendingDelivery delivery) {
        stuck.remove(delivery);
        if (stuck.isEmpty() && logged) {
            logged = false;
            LOG.info("The {} went through, and nothing is stuck any more.", delivery.batch.describe());
        }
    }

    /** The status of the oldest batch that the sink keeps failing; null if there is none. */
    synchronized @Nullable Status oldestFailing() {
        return stuck.values().stream()
                .min(Comparator.comparing(status -> String.valueOf(status.eventId())))
                .orElse(null);
    }

    synchronized List<PendingDelivery> failing() {
        return List.copyOf(stuck.keySet());
    }

    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }
}
