package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.UnavailableException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.jspecify.annotations.Nullable;

/**
 * Makes each send of one attempt to an in-memory queue return only when the copy is done, and fail if the copy fails. Unlike
 * waitForTaskToComplete, this has no time-out, and leaves the sender's message as it was.
 */
final class QueueSends {

    /** The sends for which a queue's consumer is waiting, in all attempts, each with the queues that it holds up. */
    private static final Map<QueuedCopy, Set<String>> BLOCKING = new HashMap<>();

    private final Attempt attempt;
    private final Map<Exchange, QueuedCopy> sending = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Set<QueuedCopy> unfinished = ConcurrentHashMap.newKeySet();
    /** The copies that their senders could not wait for. */
    private final Set<QueuedCopy> left = ConcurrentHashMap.newKeySet();

    QueueSends(Attempt attempt) {
        this.attempt = attempt;
    }

    void beforeSend(Exchange exchange, Endpoint queue, Scope scope) {
        QueuedCopy copy = new QueuedCopy(exchange, queue, scope, sending.get(exchange));
        sending.put(exchange, copy);
        unfinished.add(copy);
        copy.attach();
        try {
            copy.awaitSubscribers();
        } catch (InterruptedException e) {
            attempt.fail(new Failure(e, true));
        }
    }

    /** Call after a send to any endpoint. */
    void afterSend(Exchange exchange, Endpoint endpoint) {
        QueuedCopy copy = sending.get(exchange);
        if (copy != null && Endpoints.isQueue(endpoint) && copy.address.equals(Endpoints.address(endpoint))) {
            sending.compute(exchange, (same, done) -> copy.intercepted);
            await(copy, exchange);
        }
        Optional.ofNullable(sending.get(exchange)).ifPresent(QueuedCopy::attachAgain);
    }

    private void await(QueuedCopy copy, Exchange exchange) {
        try {
            boolean wasQueued = copy.wasQueued();
            // When a producer that waits for a reply is interrupted, it says nothing.
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (wasQueued && exchange.getException() == null) {
                if (!mayBlock(copy)) {
                    leave(copy);
                    return;
                }
                block(copy, exchange);
            } else if (Failure.of(exchange) == null && copy.describeWait() == null) {
                failIfAny(copy.missedSubscriber(), exchange);
            }
        } catch (InterruptedException | ExecutionException e) {
            attempt.fail(new Failure(e, true));
            exchange.setException(e);
        }
        unfinished.remove(copy);
    }

    private void block(QueuedCopy copy, Exchange exchange) throws InterruptedException, ExecutionException {
        try {
            while (true) {
                try {
                    copy.outcome.get(1, TimeUnit.SECONDS).ifPresent(failure -> failure.passTo(exchange));
                    failIfAny(copy.missedSubscriber(), exchange);
                    return;
                } catch (TimeoutException stillQueued) {
                    if (failIfAny(copy.whyHopeless(), exchange)) {
                        return;
                    }
                }
            }
        } finally {
            synchronized (BLOCKING) {
                BLOCKING.remove(copy);
            }
        }
    }

    /** A queue's consumer must not wait for a queue whose consumer is waiting for it, directly or through other queues. */
    private static boolean mayBlock(QueuedCopy copy) {
        Set<String> heldUp = copy.scope.tracked.queuesBehind();
        if (heldUp.isEmpty()) {
            return true;
        }
        synchronized (BLOCKING) {
            Set<String> needed = new HashSet<>(Set.of(copy.address));
            boolean grown = true;
            while (grown) {
                grown = needed.addAll(BLOCKING.entrySet().stream()
                        .filter(other -> !Collections.disjoint(other.getValue(), needed))
                        .map(other -> other.getKey().address)
                        .toList());
            }
            if (!Collections.disjoint(needed, heldUp)) {
                return false;
            }
            BLOCKING.put(copy, heldUp);
            return true;
        }
    }

    /** The attempt waits for the copy in place of its sender. */
    @SuppressWarnings("FutureReturnValueIgnored") // The action throws nothing.
    private void leave(QueuedCopy copy) {
        left.add(copy);
        copy.outcome.thenAccept(failure -> {
            failure.ifPresent(attempt::fail);
            failIfAny(copy.missedSubscriber(), null);
            unfinished.remove(copy);
            left.remove(copy);
            attempt.wake();
        });
    }

    /** Whether a copy that no sender waits for is unfinished. */
    boolean hasLeftCopies() {
        return !left.isEmpty();
    }

    /** Call once a second. */
    void checkLeftCopies() {
        left.forEach(copy -> failIfAny(copy.whyHopeless(), null));
    }

    /** The change is not at fault, so the route's error handling does not get this failure. */
    private boolean failIfAny(@Nullable String problem, @Nullable Exchange sender) {
        if (problem != null) {
            attempt.fail(new Failure(new UnavailableException(problem), true));
            Optional.ofNullable(sender).ifPresent(exchange -> exchange.setRollbackOnly(true));
        }
        return problem != null;
    }

    void entering(Route route, TrackedExchange taken) {
        if (!unfinished.isEmpty() && Endpoints.isQueue(route.getEndpoint())) {
            String address = Endpoints.address(route.getEndpoint());
            unfinished.stream()
                    .filter(copy -> copy.address.equals(address) && taken.scope.isWithin(copy.scope))
                    .forEach(copy -> copy.entered(route));
        }
    }

    Optional<String> describeWait() {
        return unfinished.stream()
                .flatMap(copy -> Stream.ofNullable(copy.describeWait()))
                .findFirst();
    }
}
