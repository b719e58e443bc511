package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.Replica;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.engine.Replicas;
import io.github.mssqlcdc.support.Texts;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.Channel;
import org.apache.camel.Endpoint;
import org.apache.camel.Navigate;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.Traceable;
import org.apache.camel.processor.Enricher;
import org.apache.camel.processor.LogProcessor;
import org.apache.camel.processor.RecipientList;
import org.apache.camel.processor.RoutingSlip;
import org.apache.camel.processor.SendDynamicProcessor;
import org.apache.camel.processor.SendProcessor;
import org.apache.camel.processor.SetHeaderProcessor;
import org.apache.camel.processor.SetPropertyProcessor;
import org.apache.camel.processor.Splitter;
import org.apache.camel.processor.errorhandler.RedeliveryErrorHandler;
import org.apache.camel.support.NormalizedUri;
import org.jspecify.annotations.Nullable;

/** Looks for {@link UnsafeSteps} in a route, and in those that it reaches through direct:, seda: and Kamelets.
 * On its way it gives each step a {@link StepGuard}.
 */
final class RouteCheck {

    private static final List<Class<?>> KEEP_NOTHING =
            List.of(LogProcessor.class, SetHeaderProcessor.class, SetPropertyProcessor.class);

    private final CamelContext context;
    private final boolean transacted;
    private final Replicas replicas;
    private final Set<String> dynamicTargets = new ConcurrentSkipListSet<>();
    private volatile boolean hasOtherSinks;
    private final Map<Route, Optional<String>> ofChanges = new ConcurrentHashMap<>();
    private final Map<Route, Optional<String>> ofGroups = new ConcurrentHashMap<>();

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
        Map<Route, Optional<String>> known = grouped ? ofGroups : ofChanges;
        Optional<String> refusal = known.get(route);
        if (refusal == null) {
            Walk walk = new Walk();
            walk.route(route, grouped);
            refusal = walk.problems.isEmpty() ? Optional.empty() : Optional.of(refusal(walk.problems));
            known.put(route, refusal);
        }
        return refusal.orElse(null);
    }

    private @Nullable String problem(Endpoint endpoint) {
        String outside = transacted ? UnsafeSteps.outsideTransaction(endpoint) : null;
        return outside == null ? UnsafeSteps.problem(endpoint) : outside;
    }

    @Nullable
    String refusal(Endpoint endpoint) {
        String problem = problem(endpoint);
        return problem == null ? null : refusal(List.of(problem));
    }

    static String refusal(Collection<String> problems) {
        return "This route can lose changes, so mssql-cdc does not deliver to it:" + Texts.list(problems);
    }

    /** A wireTap has no children here, so what lies behind one is never seen. */
    private final class Walk {
        private final Set<String> problems = new LinkedHashSet<>();
        private final Set<Object> seenWithChanges = Collections.newSetFromMap(new IdentityHashMap<>());
        private final Set<Object> seenWithGroups = Collections.newSetFromMap(new IdentityHashMap<>());

        private boolean isNew(Object node, boolean grouped) {
            return (grouped ? seenWithGroups : seenWithChanges).add(node);
        }

        private void add(Route route, @Nullable String problem) {
            if (problem != null) {
                problems.add("Route " + route.getId() + ": " + problem);
            }
        }

        void route(Route route, boolean grouped) {
            if (isNew(route, grouped)) {
                add(route, UnsafeSteps.problem(route));
                step(route, route.getProcessor(), grouped);
                route.getOnExceptions().forEach(step -> step(route, step, grouped));
                route.getOnCompletions().forEach(step -> step(route, step, grouped));
            }
        }

        private void step(Route route, @Nullable Processor step, boolean grouped) {
            if (step == null || !isNew(step, grouped)) {
                return;
            }
            add(route, UnsafeSteps.problem(context, step, grouped));
            add(route, transacted ? UnsafeSteps.outsideTransaction(step) : null);
            if (step instanceof Channel channel) {
                StepGuard.install(channel);
                // Its error handler, and what intercepts it.
                step(route, channel.getOutput(), grouped);
            }
            if (step instanceof RedeliveryErrorHandler handler) {
                step(route, handler.getDeadLetter(), grouped);
            }
            if (step instanceof Navigate<?> parent && parent.hasNext()) {
                for (Object child : parent.next()) {
                    step(route, child instanceof Processor next ? next : null, grouped && !(step instanceof Splitter));
                }
            }
            if (step instanceof SendProcessor send) {
                add(route, problem(send.getDestination()));
                if (Endpoints.unwrap(send.getDestination()) instanceof Replica replica) {
                    replicas.add(replica);
                }
            }
            Optional.ofNullable(targets(step)).ifPresent(dynamicTargets::add);
            if (mayKeepChanges(step)) {
                hasOtherSinks = true;
            }
            context.getRoutes().stream()
                    .filter(other -> leadsTo(step, other.getEndpoint()))
                    .forEach(other -> route(other, grouped));
        }

        private static boolean mayKeepChanges(Processor step) {
            if (step instanceof SendProcessor send) {
                return !(Endpoints.unwrap(send.getDestination()) instanceof Replica)
                        && !Endpoints.isInMemory(send.getDestination());
            }
            return KEEP_NOTHING.stream().noneMatch(type -> type.isInstance(step))
                    && !(step instanceof Navigate<?> parent && parent.hasNext());
        }

        private static boolean leadsTo(Processor step, Endpoint from) {
            if (step instanceof SendProcessor send) {
                return Endpoints.isInMemory(send.getDestination())
                        && Endpoints.address(send.getDestination()).equals(Endpoints.address(from));
            }
            if (step instanceof Traceable traced && "kamelet".equals(traced.getTraceLabel())) {
                String template = String.valueOf(Endpoints.get(step, "getName"));
                return Endpoints.isKamelet(from)
                        && template.split("[/?]", 2)[0].equals(Endpoints.option(from, "getTemplateId"));
            }
            String targets = targets(step);
            return targets != null
                    && Endpoints.isInMemory(from)
                    && Pattern.compile("(?<![\\w-])" + Pattern.quote(Endpoints.address(from)) + "(?![\\w.${-])")
                            .matcher(targets.replace("://", ":"))
                            .find();
        }

        /** The text of a dynamic step's expression. An endpoint that is not written out in it is checked when a change goes there. */
        private static @Nullable String targets(Processor step) {
            if (step instanceof SendDynamicProcessor send) {
                return send.getUri();
            }
            if (step instanceof RecipientList list) {
                return String.valueOf(list.getExpression());
            }
            if (step instanceof RoutingSlip slip) {
                return String.valueOf(slip.getExpression());
            }
            return step instanceof Enricher enricher ? String.valueOf(enricher.getExpression()) : null;
        }
    }
}
