package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.Replica;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.engine.Replicas;
import io.github.mssqlcdc.support.Texts;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Route;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.spi.InterceptSendToEndpoint;
import org.apache.camel.support.NormalizedUri;
import org.jspecify.annotations.Nullable;

/** Knows which routes of one consumer are safe, from a {@link RouteWalk} through each. */
final class RouteCheck {

    private final CamelContext context;
    private final boolean transacted;
    private final Replicas replicas;
    private final Set<String> dynamicTargets = new ConcurrentSkipListSet<>();
    private volatile boolean hasOtherSinks;
    private final Map<Object, Optional<String>> ofChanges = new ConcurrentHashMap<>();
    private final Map<Object, Optional<String>> ofGroups = new ConcurrentHashMap<>();

    /** @param replicas gets the replicas among the endpoints of the routes that are checked */
    RouteCheck(CamelContext context, boolean transacted, Replicas replicas) {
        this.replicas = replicas;
        this.context = context;
        this.transacted = transacted;
    }

    /** Whether the routes that have been checked lead to a replica, and to nothing else that could keep a change. */
    boolean leadsOnlyToReplicas() {
        return !hasOtherSinks && !replicas.links().isEmpty();
    }

    /** The expressions of the steps that compute their endpoints, in the routes that have been checked. */
    String routing() {
        return String.join("\n", dynamicTargets);
    }

    /** Null if the endpoint is gone. */
    @Nullable
    Replica findReplica(String uri) {
        try {
            // Camel would encode a RAW value a second time.
            NormalizedUri known = NormalizedUri.newNormalizedUri(uri, true);
            return Endpoints.unwrap(context.getCamelContextExtension().getEndpoint(known)) instanceof Replica replica
                    ? replica
                    : null;
        } catch (RuntimeCamelException | SetupException gone) {
            return null;
        }
    }

    /**
     * Puts a {@link StepGuard} on each step of a route, and of those that it leads to. Returns why it is refused; null if it is safe.
     *
     * @param grouped whether the Exchange that enters it holds several changes
     */
    @Nullable
    String guard(Route route, boolean grouped) {
        return guard(route, grouped, walk -> walk.route(route, grouped));
    }

    /** Likewise for an endpoint, and for the detour of an interceptor that leads there. */
    @Nullable
    String guard(Endpoint endpoint, boolean grouped) {
        if (endpoint instanceof InterceptSendToEndpoint) {
            return guard(endpoint, grouped, walk -> walk.endpoint(endpoint, grouped));
        }
        String problem = UnsafeSteps.problem(endpoint, transacted);
        return problem == null ? null : refusal(List.of(problem));
    }

    private @Nullable String guard(Object start, boolean grouped, Consumer<RouteWalk> through) {
        Map<Object, Optional<String>> known = grouped ? ofGroups : ofChanges;
        Optional<String> refusal = known.get(start);
        if (refusal == null) {
            RouteWalk walk = new RouteWalk(context, transacted);
            // A walk changes the routes, which consumers may share.
            synchronized (RouteCheck.class) {
                through.accept(walk);
            }
            walk.replicas.forEach(replicas::add);
            dynamicTargets.addAll(walk.dynamicTargets);
            if (walk.hasOtherSinks) {
                hasOtherSinks = true;
            }
            refusal = walk.problems.isEmpty() ? Optional.empty() : Optional.of(refusal(walk.problems));
            forgetRemoved();
            known.put(start, refusal);
        }
        return refusal.orElse(null);
    }

    /** A route that is reloaded is another object each time. */
    private void forgetRemoved() {
        Set<Object> present = new HashSet<>(context.getRoutes());
        present.addAll(context.getEndpoints());
        ofChanges.keySet().retainAll(present);
        ofGroups.keySet().retainAll(present);
    }

    static String refusal(Collection<String> problems) {
        return "This route can lose changes, so mssql-cdc does not deliver to it:" + Texts.list(problems);
    }
}
