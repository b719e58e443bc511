package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.monitor.Status;
import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.support.Backoff;
import io.github.mssqlcdc.support.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A batch that is not done yet, and how its attempts have gone. One thread at a time may make them. */
final class PendingDelivery {
    /** It shrinks as the first changes of a failing group get through. */
    volatile ChangeBatch batch;

    final Backoff backoff;
    // Its place in the poll that started it.
    final int index;
    final int size;

    private final Clock clock;
    private volatile @Nullable Thread sender;
    private long firstSentAt;
    private boolean hasBlamed;
    private volatile @Nullable ChangeBatch culprit;
    private volatile Supplier<String> whereabouts = () -> "";

    PendingDelivery(ChangeBatch batch, int index, int size, Clock clock) {
        this.batch = batch;
        this.index = index;
        this.size = size;
        this.clock = clock;
        this.backoff = new Backoff(clock);
    }

    void beginAttempt() {
        if (sender == null) {
            firstSentAt = clock.nanos();
        }
        sender = Thread.currentThread();
    }

    void follow(Supplier<String> attempt) {
        whereabouts = attempt;
    }

    /** Where in the route the batch is, as a sentence; empty if that is not known. */
    String whereabouts() {
        return whereabouts.get();
    }

    /** The first changes of the group are done. */
    void passed(int count) {
        culprit = null;
        batch = batch.part(count, batch.changes().size());
    }

    /** The group's first change has failed alone too. */
    void blame(ChangeBatch first) {
        culprit = first;
        hasBlamed = true;
    }

    boolean hasBlamed() {
        return hasBlamed;
    }

    /** What the status names: the change that makes the group fail, once that is known; otherwise the whole batch. */
    ChangeBatch named() {
        return Objects.requireNonNullElse(culprit, batch);
    }

    boolean isSentByCurrentThread() {
        return Thread.currentThread().equals(sender);
    }

    /** For how long it has been with the sink, over all attempts. */
    Duration age() {
        return sender == null ? Duration.ZERO : clock.since(firstSentAt);
    }

    Status stuck(Wording reason) {
        return new Status(
                Status.Activity.STUCK,
                reason,
                Instant.now().minus(age()),
                named().last().id());
    }
}
