package io.github.mssqlcdc.route;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Ordered;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.spi.SynchronizationRouteAware;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/**
 * Makes a send to an in-memory queue, such as seda:, return only when the copy is done, and fail if the copy fails. Unlike
 * waitForTaskToComplete, this has no time-out, and leaves the sender's message as it was.
 *
 * <p>The queue's producer moves the sender's completion callbacks to the copy. This is one of them.
 */
final class QueuedCopy extends SynchronizationAdapter {
    private final CompletableFuture<Optional<Failure>> outcome = new CompletableFuture<>();
    private final TrackedExchange sender;
    private final boolean recursive;
    private volatile boolean offered = true;

    private QueuedCopy(TrackedExchange sender, boolean recursive) {
        this.sender = sender;
        this.recursive = recursive;
    }

    /** Call just before the send. */
    static QueuedCopy prepare(Exchange exchange, Endpoint queue, TrackedExchange sender) {
        keepCallbacks(exchange);
        QueuedCopy copy = new QueuedCopy(sender, sender.cameFrom(Endpoints.address(queue)));
        exchange.getExchangeExtension().addOnCompletion(copy);
        return copy;
    }

    /** The route's own callbacks, such as that of an idempotentConsumer, must see how the sender ends, not its first copy. */
    private static void keepCallbacks(Exchange exchange) {
        Exchange holder = new DefaultExchange(exchange.getContext());
        holder.getExchangeExtension().setFromRouteId(exchange.getFromRouteId());
        exchange.getExchangeExtension().handoverCompletions(holder);
        List<Synchronization> callbacks = holder.getExchangeExtension().handoverCompletions();
        if (callbacks != null) {
            callbacks.forEach(callback -> exchange.getExchangeExtension().addOnCompletion(new KeptCallback(callback)));
        }
    }

    /** Call just after the send. */
    void await(Exchange exchange) {
        Attempt attempt = sender.attempt;
        offered = false;
        try {
            // A producer that waits for a reply has not moved this callback. When it is interrupted, it says nothing.
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (exchange.getException() != null
                    || exchange.getExchangeExtension().containsOnCompletion(this)) {
                return;
            }
            if (recursive) {
                // The queue's only consumer may be this thread, or one that waits for it.
                attempt.awaitLater(outcome);
            } else {
                outcome.get().ifPresent(failure -> pass(failure, exchange));
            }
        } catch (InterruptedException | ExecutionException e) {
            attempt.fail(new Failure(e, true));
            exchange.setException(e);
        }
    }

    private void pass(Failure failure, Exchange exchange) {
        failure.passTo(exchange);
        if (!exchange.equals(sender.exchange) && exchange.getProperty(ExchangePropertyKey.SLIP_ENDPOINT) != null) {
            // A routing slip tells of a send only after it has copied the result back.
            failure.passTo(sender.exchange);
            sender.attempt.fail(failure);
        }
    }

    @Override
    public boolean allowHandover() {
        return offered;
    }

    /** After the copy's other callbacks, which may still change how it ends. */
    @Override
    public int getOrder() {
        return Ordered.LOWEST;
    }

    @Override
    public void onDone(Exchange copy) {
        outcome.complete(Optional.ofNullable(Failure.of(copy)));
    }

    /** Another callback, which stays with its Exchange. */
    private static final class KeptCallback extends SynchronizationAdapter {
        private final Synchronization callback;

        KeptCallback(Synchronization callback) {
            this.callback = callback;
        }

        @Override
        public void onComplete(Exchange exchange) {
            callback.onComplete(exchange);
        }

        @Override
        public void onFailure(Exchange exchange) {
            callback.onFailure(exchange);
        }

        @Override
        public boolean allowHandover() {
            return false;
        }

        @Override
        public int getOrder() {
            return callback instanceof Ordered ordered ? ordered.getOrder() : 0;
        }

        @Override
        public @Nullable SynchronizationRouteAware getRouteSynchronization() {
            return callback.getRouteSynchronization();
        }
    }
}
