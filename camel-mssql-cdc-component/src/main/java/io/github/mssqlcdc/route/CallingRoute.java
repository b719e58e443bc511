package io.github.mssqlcdc.route;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.ServiceStatus;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.spi.ShutdownPrepared;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/**
 * The route that uses a Kamelet. Camel builds the Kamelet's own route beside it, under a generated id, and would leave that running
 * whatever happens to this one. So this makes a consumer stop, start and go with the calling route.
 */
public final class CallingRoute extends RoutePolicySupport implements ShutdownPrepared {
    private final Route own;
    private volatile boolean heldBack;

    private CallingRoute(Route own) {
        this.own = own;
    }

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

    /** Whether the consumer of a route must wait, because its calling route does not start by itself. It is started with that. */
    public static boolean holdsBack(Route own) {
        Route caller = of(own);
        if (caller == null || caller.equals(own) || caller.isAutoStartup()) {
            return false;
        }
        ServiceStatus status = caller.getCamelContext().getRouteController().getRouteStatus(caller.getId());
        if (status != null && (status.isStarting() || status.isStarted())) {
            return false;
        }
        link(caller, own).heldBack = true;
        return true;
    }

    /** Call at each start of the consumer, because Camel forgets a route's services when it stops. */
    public static void follow(Route caller, Route own) {
        caller.addService(link(caller, own));
    }

    private static CallingRoute link(Route caller, Route own) {
        CallingRoute link = caller.getRoutePolicyList().stream()
                .filter(CallingRoute.class::isInstance)
                .map(CallingRoute.class::cast)
                .findFirst()
                .orElseGet(() -> new CallingRoute(own));
        if (!caller.getRoutePolicyList().contains(link)) {
            caller.getRoutePolicyList().add(link);
        }
        return link;
    }

    /** Comes while the calling route still takes changes. Later, a change would wait for it to return. */
    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {
        ServiceHelper.suspendService(own.getConsumer());
        // Camel waits only for the changes that have entered the calling route. At its time-out it interrupts this
        // thread.
        while (!forced
                && own.getCamelContext().isStarted()
                && !Thread.currentThread().isInterrupted()
                && own.getConsumer() instanceof ShutdownAware consumer
                && consumer.getPendingExchangesSize() > 0) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
    }

    @Override
    public void onResume(Route caller) {
        ServiceHelper.resumeService(own.getConsumer());
    }

    @Override
    public void onStop(Route caller) {
        ServiceHelper.stopService(own.getConsumer());
    }

    @Override
    public void onStart(Route caller) {
        if (ServiceHelper.isStarted(own)) {
            if (heldBack) {
                heldBack = false;
                ServiceHelper.stopService(own.getConsumer());
            }
            ServiceHelper.startService(own.getConsumer());
        }
    }

    @Override
    public void onRemove(Route caller) {
        CamelContext context = own.getCamelContext();
        try {
            if (context.isStarted() && own.equals(context.getRoute(own.getId()))) {
                context.getRouteController().stopRoute(own.getId());
                context.removeRoute(own.getId());
            }
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }
}
