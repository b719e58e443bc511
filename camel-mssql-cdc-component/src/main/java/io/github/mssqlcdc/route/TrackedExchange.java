package io.github.mssqlcdc.route;

import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.Route;
import org.apache.camel.spi.SynchronizationRouteAware;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/** Ties an Exchange that has a unit of work of its own to its attempt. It is a callback of that unit of work. */
final class TrackedExchange extends SynchronizationAdapter implements SynchronizationRouteAware {

    final Attempt attempt;
    final Exchange exchange;
    /** From the Exchange's start to its end. */
    final Scope scope;
    /** Whether it may still hold several changes. */
    final boolean grouped;
    /** Whether a split made it of a group. */
    boolean isPart;

    private final Endpoint from;
    private final Thread thread = Thread.currentThread();
    private boolean released;

    /** @param madeIn null for the consumer's own Exchange */
    TrackedExchange(Attempt attempt, Exchange exchange, @Nullable Scope madeIn, boolean grouped) {
        this.attempt = attempt;
        this.exchange = exchange;
        this.grouped = grouped;
        this.from = exchange.getFromEndpoint();
        this.scope = new Scope(this, madeIn);
    }

    void attach() {
        scope.enter(exchange);
        exchange.getExchangeExtension().addOnCompletion(this);
    }

    Scope madeIn() {
        return Objects.requireNonNull(scope.outer);
    }

    /** This Exchange, the Exchange that it was copied from, and so on. */
    Stream<TrackedExchange> ancestry() {
        return Stream.iterate(
                this, Objects::nonNull, copy -> copy.scope.outer == null ? null : copy.scope.outer.tracked);
    }

    boolean beganOnCurrentThread() {
        return Thread.currentThread().equals(thread);
    }

    /** The queues that this Exchange, or an Exchange that waits for it, was taken from. */
    Set<String> queuesBehind() {
        return ancestry()
                .filter(copy -> copy.from != null && Endpoints.isQueue(copy.from))
                .map(copy -> Endpoints.address(copy.from))
                .collect(Collectors.toSet());
    }

    /** From here on, nothing waits for this copy, and its failure does not count. */
    void release() {
        released = true;
        Scope.untrack(exchange);
        attempt.stopWaitingFor(exchange);
    }

    @Override
    public boolean allowHandover() {
        return false;
    }

    /** Before any callback that passes the outcome on. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST;
    }

    @Override
    public void onDone(Exchange completed) {
        close();
    }

    void close() {
        if (!released && !scope.isClosed()) {
            Failure failure = scope.close(exchange);
            if (failure != null && scope.outer != null) {
                scope.outer.noteOfCopy(failure);
            }
        }
    }

    @Override
    public SynchronizationRouteAware getRouteSynchronization() {
        return this;
    }

    @Override
    public void onBeforeRoute(Route route, Exchange entering) {
        if (!released) {
            attempt.entering(route, entering, this);
        }
    }

    @Override
    public void onAfterRoute(Route route, Exchange leaving) {
        if (!released) {
            KeptCallback.wrapOwnCode(leaving, scope);
        }
    }
}
