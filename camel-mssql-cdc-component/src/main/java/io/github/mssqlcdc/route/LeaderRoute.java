package io.github.mssqlcdc.route;

import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.DelegateEndpoint;
import org.apache.camel.Processor;
import org.apache.camel.Route;

/**
 * A route whose endpoint wraps ours, as master: does. The wrapper starts our consumer when this node becomes leader. It only logs a
 * start that fails, and the node stays leader. So such a consumer must start, and show its problem in its health.
 */
public final class LeaderRoute {
    private LeaderRoute() {}

    /** Empty unless a wrapper has passed this processor on. */
    public static Optional<Route> of(CamelContext context, Processor processor) {
        return context.getRoutes().stream()
                .filter(route -> route.getEndpoint() instanceof DelegateEndpoint && route.getConsumer() != null)
                .filter(route -> route.getEndpoint().equals(route.getConsumer().getEndpoint()))
                .filter(route -> processor.equals(route.getConsumer().getProcessor()))
                .findFirst();
    }
}
