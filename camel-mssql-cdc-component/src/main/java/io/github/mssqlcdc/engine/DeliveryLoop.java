package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.monitor.Status;
import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.source.ChangeReader;
import io.github.mssqlcdc.source.Page;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads from the last finished checkpoint on, and delivers. A batch that fails is sent again, and nothing that must follow it
 * overtakes it. Once anything here has thrown, the engine closes this loop and makes a new one.
 */
final class DeliveryLoop {
    private static final Logger LOG = LoggerFactory.getLogger(DeliveryLoop.class);
    private static final Duration BLOCKED_AFTER = Duration.ofMinutes(1);

    private final EngineParts parts;
    private final RunState state;
    private final ReadAhead pages;
    private final Deque<ChangeBatch> waiting = new ArrayDeque<>();

    private final BatchSender sender;
    private final GroupSearch search;
    private final @Nullable Lanes lanes;

    private int exchangesWaiting;
    private Page.PollResult result = Page.PollResult.MORE;
    private @Nullable String stall;
    private @Nullable RuntimeException readFailure;
    // What the polling thread is sending, or is to send again.
    private volatile @Nullable PendingDelivery current;

    DeliveryLoop(EngineParts parts, RunState state, SourceThread sourceThread, Checkpoint from) {
        this.parts = parts;
        this.state = state;
        this.pages = new ReadAhead(
                new ChangeReader(parts.source(), parts.reading(), from, parts.checkpointer()::saved, parts.clock()),
                parts.sink(),
                sourceThread,
                parts.clock(),
                parts.delivery().slowsWhenIdle());

        this.sender = new BatchSender(parts);
        this.search = new GroupSearch(sender, state, this::finish);
        this.lanes = parts.delivery().concurrency() > 1 ? new Lanes(parts, sender, state, this::finish) : null;
    }

    /** Delivers, or hands to the lanes, as much as one poll may. Returns how many Exchanges that was. */
    int advance() throws InterruptedException {
        if (lanes != null) {
            lanes.verify();
        }
        boolean read;
        int count;
        // A page may hold nothing to deliver, and Camel would then wait before it asked for the next.
        do {
            read = waiting.isEmpty() && result != Page.PollResult.END && readFailure == null && readPage();
            count = deliver();
        } while (count == 0 && read && result == Page.PollResult.MORE);
        // The lanes first finish the pages before the failure, so that none of those changes is repeated.
        if (readFailure != null && isFinished()) {
            throw readFailure;
        }
        if (read
                && result != Page.PollResult.MORE
                && stall == null
                && waiting.isEmpty()
                && oldestUnfinished() == null) {
            parts.metrics().reached(Instant.now());
        }
        return count;
    }

    private boolean readPage() throws InterruptedException {
        Page page;
        try {
            page = pages.next(state);
            if (page != null) {
                parts.replicas()
                        .beforePage(Objects.requireNonNull(parts.checkpointer().done()), page);
            }
        } catch (RuntimeException e) {
            readFailure = e;
            return false;
        }
        if (page != null) {
            for (ChangeBatch batch : page.batches()) {
                waiting.add(batch);
                exchangesWaiting += batch.changes().isEmpty() ? 0 : 1;
            }
            result = page.result();
            stall = page.capture().stall();
            parts.metrics().observe(page.capture(), page.snapshotRows(), page.uncaptured(), page.waiting());
        }
        return page != null;
    }

    private int deliver() throws InterruptedException {
        int size = Math.min(exchangesWaiting, parts.delivery().perPoll());
        int count = 0;
        while (!waiting.isEmpty()) {
            ChangeBatch batch = waiting.element();
            boolean exchange = !batch.changes().isEmpty();
            if (exchange && (count == size || !state.isRunning())) {
                break;
            }
            PendingDelivery again = current;
            if (!pass(again == null ? new PendingDelivery(batch, count, size, parts.clock()) : again)) {
                break;
            }
            waiting.remove();
            if (exchange) {
                count++;
                exchangesWaiting--;
            }
        }
        return count;
    }

    private boolean pass(PendingDelivery delivery) throws InterruptedException {
        ChangeBatch batch = delivery.batch;
        if (lanes != null && !batch.isBarrier()) {
            return lanes.offer(delivery);
        }
        if (lanes != null && !(lanes.awaitEmpty() && state.isRunning())) {
            return false;
        }
        if (!batch.changes().isEmpty()
                || (batch.boundary() != null && !parts.replicas().links().isEmpty())) {
            current = delivery;
            if (!delivery.backoff.isDue() || !send(delivery)) {
                return false;
            }
            current = null;
        }
        finish(batch);
        if (batch.announcement() != null) {
            if (!parts.checkpointer().save()) {
                return false;
            }
            LOG.info("{}", batch.announcement());
        }
        return true;
    }

    private boolean send(PendingDelivery delivery) {
        BatchSender.Outcome outcome = sender.attempt(delivery);
        while (outcome == BatchSender.Outcome.FAILED && search.narrow(delivery) && state.isRunning()) {
            outcome = sender.attempt(delivery);
        }
        return outcome == BatchSender.Outcome.DONE;
    }

    /** Everything up to and including this batch is done. */
    private void finish(ChangeBatch batch) {
        parts.checkpointer().advance(parts.replicas().noteIn(batch.checkpoint()));
        if (!batch.changes().isEmpty()) {
            parts.metrics().reached(batch.last().row().commitTime());
        }
    }

    private boolean isFinished() throws InterruptedException {
        return waiting.isEmpty() && (lanes == null || lanes.awaitEmpty());
    }

    /** Whether a job's last change is done. */
    boolean hasEnded() throws InterruptedException {
        return result == Page.PollResult.END && isFinished();
    }

    /** Whether the lanes have work that a clean stop must wait for. Any thread may ask. */
    boolean isBusy() {
        return lanes != null && lanes.isBusy();
    }

    private @Nullable PendingDelivery oldestUnfinished() {
        PendingDelivery own = current;
        return own == null && lanes != null ? lanes.oldestUnfinished() : own;
    }

    /** Why capture is taken to be stalled; null if it is not. */
    @Nullable
    String stall() {
        return stall;
    }

    /** The oldest change that the route keeps failing; null if there is none. */
    @Nullable
    Status failing() {
        return sender.oldestFailing();
    }

    /** The oldest change, if the route has had it for long and not returned. Any thread may ask. */
    @Nullable
    Status blocked() {
        PendingDelivery oldest = oldestUnfinished();
        if (oldest == null || oldest.age().compareTo(BLOCKED_AFTER) <= 0) {
            return null;
        }
        String where = oldest.whereabouts();
        return oldest.stuck(Wording.of(
                "The route has not finished with the %s%s",
                oldest.batch.describe(), where.isEmpty() ? "" : ". " + where));
    }

    /** The batches that a status can name. Any thread may ask. */
    Stream<PendingDelivery> pending() {
        return Stream.concat(sender.failing().stream(), Stream.ofNullable(oldestUnfinished()));
    }

    /** The oldest unfinished batch, if the route has failed it. */
    @Nullable
    ChangeBatch stuckBatch() {
        PendingDelivery oldest = oldestUnfinished();
        return oldest == null || oldest.backoff.failures() == 0 ? null : oldest.named();
    }

    /** No attempt starts after this, and the lanes no longer move the checkpoint. Any thread may call it. */
    void close() {
        sender.close();
        if (lanes != null) {
            lanes.close();
        }
    }

    void interruptLanes() {
        if (lanes != null) {
            lanes.interrupt();
        }
    }
}
