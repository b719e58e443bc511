package io.github.mssqlcdc.route;

import java.util.Objects;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Ordered;
import org.apache.camel.Route;
import org.apache.camel.SafeCopyProperty;
import org.apache.camel.spi.SynchronizationRouteAware;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/**
 * Ties an Exchange to its attempt. It is a property that Camel passes to every copy, and that removeProperties does not touch;
 * and it is a callback of the Exchange's unit of work.
 */
final class TrackedExchange extends SynchronizationAdapter implements SafeCopyProperty, SynchronizationRouteAware {
    private static final String PROPERTY = "CamelMssqlCdcAttempt";
    private static final SafeCopyProperty UNTRACKED = new SafeCopyProperty() {
        @Override
        public SafeCopyProperty safeCopy() {
            return this;
        }
    };

    final Attempt attempt;
    final Exchange exchange;
    /** Whether it may still hold several changes. */
    final boolean grouped;
    /** Whether a split made it of a group. */
    boolean isPart;

    private final @Nullable TrackedExchange parent;
    private final Endpoint from;
    private final Thread thread = Thread.currentThread();
    private final boolean afterCompletion;

    TrackedExchange(Attempt attempt, Exchange exchange, @Nullable TrackedExchange parent, boolean grouped) {
        this.attempt = attempt;
        this.exchange = exchange;
        this.parent = parent;
        this.grouped = grouped;
        this.from = exchange.getFromEndpoint();
        this.afterCompletion = parent != null && exchange.getProperty(ExchangePropertyKey.ON_COMPLETION) != null;
    }

    /** Of the Exchange itself or, until a copy has a unit of work of its own, of the one that it was copied from. */
    static @Nullable TrackedExchange of(Exchange exchange) {
        Object tracked = exchange.getExchangeExtension().getSafeCopyProperty(PROPERTY, SafeCopyProperty.class);
        return tracked instanceof TrackedExchange found ? found : null;
    }

    /** Leaves an Exchange, and all that is copied from it, outside the promise. */
    static void untrack(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(PROPERTY, UNTRACKED);
    }

    void attach() {
        tag(exchange);
        exchange.getExchangeExtension().addOnCompletion(this);
    }

    void tag(Exchange other) {
        other.getExchangeExtension().setSafeCopyProperty(PROPERTY, this);
    }

    TrackedExchange parent() {
        return Objects.requireNonNull(parent);
    }

    boolean beganOnCurrentThread() {
        return Thread.currentThread().equals(thread);
    }

    /** Whether onCompletion made it, which passes its failure to nobody. */
    boolean isOnCompletion() {
        return afterCompletion && !parent().afterCompletion;
    }

    /** Whether it, or an Exchange that waits for it, was taken from this queue. */
    boolean cameFrom(String queue) {
        return (from != null && queue.equals(Endpoints.address(from))) || (parent != null && parent.cameFrom(queue));
    }

    boolean cameFromAQueue() {
        return (from != null && Endpoints.isQueue(from)) || (parent != null && parent.cameFromAQueue());
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }

    @Override
    public boolean allowHandover() {
        return false;
    }

    @Override
    public int getOrder() {
        return Ordered.HIGHEST;
    }

    @Override
    public void onComplete(Exchange completed) {

        if (Failure.of(completed) != null || (grouped && attempt.hasUnreachedChanges())) {
            // Camel calls the other callbacks as for a success. An idempotentConsumer would then keep the key, and drop
            // the change when it comes again, unless this is set.
            completed.getExchangeExtension().setFailureHandled(true);
        }
    }

    /** Some EIPs, such as enrich and the topic load balancer, pass a copy's exception back but not its rollback. */
    void takeRollbackOf(Exchange copy) {
        if ((copy.isRollbackOnly() || copy.isRollbackOnlyLast())
                && copy.getException() == null
                && !copy.equals(exchange)) {
            exchange.setRollbackOnly(true);
        }
    }

    /** Takes in an Exchange that a step's own code sends to another route, as through a ProducerTemplate. */
    void adopt(Exchange sent) {
        sent.setProperty(ExchangePropertyKey.CORRELATION_ID, exchange.getExchangeId());
        tag(sent);
    }

    @Override
    public SynchronizationRouteAware getRouteSynchronization() {
        return this;
    }

    @Override
    public void onBeforeRoute(Route route, Exchange entering) {
        attempt.entering(route, entering, grouped);
    }

    @Override
    public void onAfterRoute(Route route, Exchange leaving) {
        // The unit of work tells when it has finished.
    }
}
