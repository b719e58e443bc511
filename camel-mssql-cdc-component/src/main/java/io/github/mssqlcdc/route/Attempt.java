package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.support.Savepoints;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Route;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.UnitOfWorkHelper;
import org.jspecify.annotations.Nullable;

/**
 * One Exchange on its way through the route, with all the copies that Camel makes of it. It is done when all of them have finished, and
 * its outermost {@link Scope} has ended without a failure.
 */
final class Attempt implements AsyncCallback {

    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    final HeldKeys keys = new HeldKeys();

    private final TrackedExchange root;
    private final @Nullable GroupParts parts;
    private final RouteCheck check;
    private final @Nullable Savepoints savepoints;
    private final Thread waiter = Thread.currentThread();
    // Most routes make no copy, so these are made on demand.
    private @Nullable Map<Exchange, TrackedExchange> running;
    private volatile @Nullable QueueSends queues;
    // Only for the status, which may show an earlier step.
    private @Nullable String latestStep;
    private @Nullable Route latestRoute;
    private boolean returned;
    private boolean closed;
    private @Nullable Failure failure;
    private @Nullable String refusal;

    Attempt(Exchange exchange, @Nullable GroupParts parts, RouteCheck check, @Nullable Savepoints savepoints) {
        this.savepoints = savepoints;
        this.parts = parts;
        this.check = check;
        this.root = new TrackedExchange(this, exchange, null, parts != null);
    }

    /** Returns null if the change is done. */
    @Nullable
    Failure run(AsyncProcessor route) {
        root.attach();
        try {
            route.process(root.exchange, this);
        } catch (RuntimeException | Error e) {
            unwind(e, root);
        }
        while (!close()) {
            // Leaving early would let the next attempt run beside this one.
            Thread.interrupted();
            long parkedAt = System.nanoTime();
            LockSupport.parkNanos(this, SECOND);
            if (root.exchange.getContext().isStopped()) {
                fail(new Failure(new RejectedExecutionException("Camel has stopped"), true));
                break;
            }
            if (System.nanoTime() - parkedAt >= SECOND) {
                Optional.ofNullable(queues).ifPresent(QueueSends::checkLeftCopies);
            }
        }
        return outcome();
    }

    /** An Error between two steps passes Camel's error handling by, so the Exchanges that were on this thread would never finish. */
    void unwind(Throwable cause, TrackedExchange innermost) {
        fail(new Failure(cause, false));
        Set<TrackedExchange> abandoned = new LinkedHashSet<>();
        synchronized (this) {
            if (running != null) {
                running.values().stream()
                        .filter(TrackedExchange::beganOnCurrentThread)
                        .forEach(abandoned::add);
            }
        }
        innermost.ancestry().forEach(abandoned::add);
        for (TrackedExchange copy : abandoned) {
            Exchange exchange = copy.exchange;
            exchange.setException(cause);
            UnitOfWork work = exchange.getUnitOfWork();
            for (Route left = work == null ? null : work.popRoute(); left != null; left = work.popRoute()) {
                exchange.getContext().getInflightRepository().remove(exchange, left.getRouteId());
            }
            UnitOfWorkHelper.doneUow(work, exchange);
        }
        done(true);
    }

    @Override
    public void done(boolean doneSync) {
        root.close();
        Failure own = Failure.of(root.exchange);
        own = own == null ? root.scope.result() : own;
        synchronized (this) {
            failure = failure == null ? own : failure;
            returned = true;
        }
        wake();
    }

    void wake() {
        if (!Thread.currentThread().equals(waiter)) {
            LockSupport.unpark(waiter);
        }
    }

    /** Ends the attempt if nothing is running. After a failure, a copy that is still in a queue is not waited for. */
    private synchronized boolean close() {
        closed = returned && (running == null || running.isEmpty()) && !awaitsQueues();
        return closed;
    }

    private synchronized boolean awaitsQueues() {
        QueueSends sends = queues;
        return failure == null && sends != null && sends.hasLeftCopies();
    }

    private synchronized @Nullable Failure outcome() {
        // A group whose split was cut short is not done, even if its Exchange has ended well.
        keys.end(refusal == null
                && failure == null
                && (parts == null || parts.unreached().isEmpty()));
        if (refusal != null) {
            throw new HaltException(refusal);
        }
        return failure;
    }

    /** For a failure that no handler can take. */
    synchronized void fail(Failure cause) {
        failure = failure == null ? cause : failure;
        wake();
    }

    /** A step begins. */
    void reached(Exchange exchange) {
        latestStep = exchange.getExchangeExtension().getHistoryNodeId();
        latestRoute = ExchangeHelper.getRoute(exchange);
    }

    /** Where the change is now. Any thread may ask. */
    String describeWait() {
        Route route = latestRoute;
        return Optional.ofNullable(queues)
                .flatMap(QueueSends::describeWait)
                .orElse(
                        route == null
                                ? ""
                                : "The last step to begin was " + latestStep + " in route " + route.getId() + ".");
    }

    /** Keeps an Exchange out of a route that can lose it. The start could not see that it leads there. */
    void entering(Route route, Exchange exchange, TrackedExchange tracked) {
        String why = check.guard(route, tracked.grouped);
        if (why != null) {
            refuse(why);
            exchange.setRouteStop(true);
            exchange.setRollbackOnly(true);
        }
        QueueSends sends = queues;
        if (sends != null) {
            sends.entering(route, tracked);
        }
    }

    /** Begins a step of the transaction; null if there is none. A step on another thread would write outside it, and is refused. */
    Savepoints.@Nullable Step beginStep(Object step, Savepoints.Handling handling, Exchange exchange) {
        if (savepoints == null) {
            return null;
        }
        if (!Thread.currentThread().equals(waiter)) {
            refuse(RouteCheck.refusal(List.of("a step of route " + ExchangeHelper.getRouteId(exchange)
                    + UnsafeSteps.LEAVES_TRANSACTION + "Make the preceding step synchronous.")));
            throw new RejectedExecutionException("The step is not on the transaction's thread");
        }
        return savepoints.begin(
                List.of(step, exchange.getExchangeId()),
                handling,
                () -> exchange.getMessage().getHeader(Exchange.REDELIVERY_COUNTER) instanceof Integer count
                        ? count
                        : 0);
    }

    private synchronized void refuse(String why) {
        refusal = why;
    }

    /** A copy has got a unit of work of its own. */
    void copyStarted(Exchange copy, Scope madeIn) {
        TrackedExchange parent = madeIn.tracked;
        GroupParts.Verdict verdict = null;
        if (parts != null && parent.grouped && GroupParts.isPart(copy, parent.exchange)) {
            verdict = awaitQueued(parent) ? parts.begin(copy, parent) : GroupParts.Verdict.HOLD_BACK;
        }
        if (verdict == GroupParts.Verdict.OUT_OF_ORDER) {
            refuse(RouteCheck.refusal(List.of("split" + UnsafeSteps.PARALLEL_SPLIT)));
        }
        if (verdict == GroupParts.Verdict.HOLD_BACK || verdict == GroupParts.Verdict.OUT_OF_ORDER) {
            copy.setRouteStop(true);
            return;
        }
        TrackedExchange tracked =
                new TrackedExchange(this, copy, madeIn, parent.grouped && verdict != GroupParts.Verdict.SINGLE);
        tracked.isPart = verdict != null;
        synchronized (this) {
            if (closed && copy.getProperty(ExchangePropertyKey.ON_COMPLETION) == null) {
                // The change has been sent again, or has been followed by others. This old copy must not land after
                // them.
                copy.setException(new InterruptedException("The attempt that this copy belongs to has ended"));
                copy.setRouteStop(true);
                return;
            }
            running = running == null ? new IdentityHashMap<>() : running;
            running.put(copy, tracked);
        }
        tracked.attach();
    }

    void handlingFailureOfPart(Exchange part) {
        Objects.requireNonNull(parts).correctOriginal(part);
    }

    /** Waits for what earlier parts have left in a queue. Returns false if the attempt has failed, so that no later part may run. */
    private boolean awaitQueued(TrackedExchange split) {
        try {
            for (int waits = 1; awaitsQueues() && split.queuesBehind().isEmpty(); waits++) {
                TimeUnit.MILLISECONDS.sleep(1);
                if (waits % 1000 == 0) {
                    Objects.requireNonNull(queues).checkLeftCopies();
                }
            }
        } catch (InterruptedException e) {
            fail(new Failure(e, true));
        }
        synchronized (this) {
            return failure == null && refusal == null;
        }
    }

    void finished(Exchange exchange) {
        TrackedExchange copy;
        synchronized (this) {
            copy = running == null ? null : running.get(exchange);
        }
        if (copy == null) {
            return;
        }
        try {
            copy.close();
            if (copy.isPart && parts != null) {
                parts.end(exchange, copy.madeIn().tracked);
            }
            WatchedStrategy.install(copy);
            // Camel copies the result back, and this property with it.
            copy.madeIn().enter(exchange);
        } finally {
            stopWaitingFor(exchange);
        }
    }

    synchronized void stopWaitingFor(Exchange copy) {
        if (running != null) {
            running.remove(copy);
        }
        wake();
    }

    void sending(Exchange exchange, Endpoint endpoint, Scope scope) {
        String why = check.guard(endpoint, scope.tracked.grouped);
        if (why != null) {
            refuse(why);
        } else if (Endpoints.isQueue(endpoint)) {
            queues().beforeSend(exchange, endpoint, scope);
        }
    }

    private synchronized QueueSends queues() {
        QueueSends sends = queues == null ? new QueueSends(this) : queues;
        queues = sends;
        return sends;
    }

    void sent(Exchange exchange, Endpoint endpoint) {
        QueueSends sends = queues;
        if (sends != null) {
            sends.afterSend(exchange, endpoint);
        }
    }
}
