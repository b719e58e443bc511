package io.github.mssqlcdc.kamelets;

import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.builder.NoErrorHandlerBuilder;
import org.apache.camel.spi.Policy;

/**
 * Leaves a Kamelet's failures to the route that uses it. Camel 4.8 does so by itself. Later ones give the Kamelet a copy of that
 * route's error handler, without its onException clauses, and no Kamelet can say otherwise in YAML.
 */
public class NoErrorHandler implements Policy {
    /** Holds for all the Kamelet's steps from here on. */
    @Override
    public final void beforeWrap(Route route, NamedNode definition) {
        route.setErrorHandlerFactory(new NoErrorHandlerBuilder());
    }

    @Override
    public Processor wrap(Route route, Processor steps) {
        return steps;
    }
}
