package io.github.mssqlcdc.route;

import org.apache.camel.Route;
import org.jspecify.annotations.Nullable;

/** Finds the route that people know a consumer by. That of a Kamelet has a generated id, and hands its changes to the user's. */
public final class CallingRoute {
    private CallingRoute() {}

    /** The route itself, unless a Kamelet has made it. Null while the route that uses the Kamelet is yet to be built. */
    public static @Nullable Route of(Route route) {
        if (!Boolean.parseBoolean(String.valueOf(route.getProperties().get(Route.KAMELET_PROPERTY)))) {
            return route;
        }
        return route.getCamelContext().getRoutes().stream()
                .filter(other -> !other.equals(route)
                        && Endpoints.address(other.getEndpoint()).equals("kamelet:" + route.getId())
                        && other.getConsumer() != null)
                .findFirst()
                .map(CallingRoute::of)
                .orElse(null);
    }
}
