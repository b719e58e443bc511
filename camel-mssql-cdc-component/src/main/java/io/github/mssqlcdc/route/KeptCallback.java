package io.github.mssqlcdc.route;

import java.util.ArrayList;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.spi.SynchronizationRouteAware;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/** Wraps a callback of an Exchange. The callback stays with its Exchange, and its failure counts, where Camel would only log the failure. */
final class KeptCallback extends SynchronizationAdapter {
    private final Synchronization callback;
    private final Scope scope;

    KeptCallback(Synchronization callback, Scope scope) {
        this.callback = callback;
        this.scope = scope;
    }

    /** Wraps the callbacks that the route's own code has added. Most routes have none. */
    static void wrapOwnCode(Exchange exchange, Scope scope) {
        UnitOfWork work = exchange.getUnitOfWork();
        if (work == null) {
            return;
        }
        List<Synchronization> found = new ArrayList<>(0);
        // A unit of work shows its callbacks only to this filter.
        work.handoverSynchronization(exchange, callback -> {
            if (!(callback instanceof QueuedCopy)
                    && !callback.getClass().getName().startsWith(KnownSteps.CAMEL)) {
                found.add(callback);
            }
            return false;
        });
        for (Synchronization callback : found) {
            work.removeSynchronization(callback);
            work.addSynchronization(new KeptCallback(callback, scope));
        }
    }

    @Override
    public void onComplete(Exchange exchange) {
        try {
            callback.onComplete(exchange);
        } catch (RuntimeException e) {
            scope.note(new Failure(e, false));
        }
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
