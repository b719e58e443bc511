package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.Replica;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.Channel;
import org.apache.camel.Endpoint;
import org.apache.camel.Navigate;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.Traceable;
import org.apache.camel.model.CircuitBreakerDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.TryDefinition;
import org.apache.camel.processor.CatchProcessor;
import org.apache.camel.processor.Enricher;
import org.apache.camel.processor.FatalFallbackErrorHandler;
import org.apache.camel.processor.FinallyProcessor;
import org.apache.camel.processor.LogProcessor;
import org.apache.camel.processor.RecipientList;
import org.apache.camel.processor.RoutingSlip;
import org.apache.camel.processor.SendDynamicProcessor;
import org.apache.camel.processor.SendProcessor;
import org.apache.camel.processor.SetHeaderProcessor;
import org.apache.camel.processor.SetPropertyProcessor;
import org.apache.camel.processor.Splitter;
import org.apache.camel.processor.TryProcessor;
import org.apache.camel.processor.errorhandler.RedeliveryErrorHandler;
import org.apache.camel.spi.InterceptSendToEndpoint;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.jspecify.annotations.Nullable;

/**
 * One walk through a route, and through the routes that it reaches through direct:, seda: and Kamelets. It gives each step a {@link StepGuard},
 * and collects the steps that are unknown or unsafe. A wireTap has no children here, so what lies behind a wireTap is never seen.
 */
final class RouteWalk {

    private static final List<Class<?>> KEEP_NOTHING =
            List.of(LogProcessor.class, SetHeaderProcessor.class, SetPropertyProcessor.class);

    final Set<String> problems = new LinkedHashSet<>();
    final Set<Replica> replicas = new LinkedHashSet<>();
    /** The expressions of the steps that compute their endpoints. */
    final Set<String> dynamicTargets = new HashSet<>();
    /** Whether something other than a replica could keep a change. */
    boolean hasOtherSinks;

    private final CamelContext context;
    private final boolean transacted;
    private final Set<Object> seenWithChanges = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Object> seenWithGroups = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<String> circuitBreakerIds = new HashSet<>();
    private final Map<String, TryDefinition> doTryById = new HashMap<>();
    private final Set<Route> withDeadLetter = new HashSet<>();
    private final Map<Route, Set<Route>> kamelets = new HashMap<>();

    /**
     * Where a step is.
     *
     * @param route null in the detour of an endpoint that is computed at run time
     * @param grouped whether the Exchange there holds several changes
     */
    private record Place(@Nullable Route route, boolean grouped, boolean inInterceptor) {
        Place intercepting() {
            return new Place(route, grouped, true);
        }

        Place inside(Processor step) {
            return new Place(route, grouped && !(step instanceof Splitter), inInterceptor);
        }
    }

    RouteWalk(CamelContext context, boolean transacted) {
        this.context = context;
        this.transacted = transacted;
    }

    private boolean isNew(Object node, boolean grouped) {
        return (grouped ? seenWithGroups : seenWithChanges).add(node);
    }

    private void add(Place place, @Nullable String problem) {
        if (problem != null) {
            problems.add(place.route == null ? problem : "Route " + place.route.getId() + ": " + problem);
        }
    }

    void route(Route route, boolean grouped) {
        if (!isNew(route, grouped)) {
            return;
        }
        Place place = new Place(route, grouped, false);
        if (route.getRoute() instanceof RouteDefinition definition) {
            definition.getOutputs().forEach(step -> definition(place, route, step));
        }
        step(place, route.getProcessor());
        List.copyOf(route.getOnExceptions()).forEach(clause -> step(place, clause));
        route.getOnCompletions().forEach(clause -> step(place, clause));
        if (!withDeadLetter.contains(route)) {
            ExceptionClauses.fillEmpty(route);
        }
        for (Processor clause : route.getOnExceptions()) {
            if (clause instanceof FatalFallbackErrorHandler steps) {
                StepGuard.install(steps);
            }
        }
        ExceptionClauses.learn(route);
        kamelets.getOrDefault(route, Set.of()).forEach(kamelet -> ExceptionClauses.lend(route, kamelet));
    }

    private void definition(Place place, Route route, ProcessorDefinition<?> step) {
        if (UnsafeSteps.onlyReportsFailures(context, step)) {
            for (String id : idsOf(step)) {
                if (onCompletion(route, id) instanceof DelegateAsyncProcessor unitOfWork) {
                    ReleasingProcessor.install(unitOfWork);
                    isNew(unitOfWork, place.grouped);
                    return;
                }
            }
        }
        add(place, KnownSteps.problem(step));
        add(place, UnsafeSteps.problem(context, step));
        step.getOutputs().forEach(inner -> definition(place, route, inner));
        if (step instanceof TryDefinition doTry) {
            idsOf(step).forEach(id -> doTryById.put(id, doTry));
        }
        if (step instanceof CircuitBreakerDefinition breaker) {
            circuitBreakerIds.addAll(idsOf(step));
            if (breaker.getOnFallback() != null) {
                breaker.getOnFallback().getOutputs().forEach(inner -> definition(place, route, inner));
            }
        }
    }

    /** The ids that the step's processor may have. */
    private static List<String> idsOf(ProcessorDefinition<?> step) {
        return List.of(String.valueOf(step.getId()), step.getNodePrefixId() + step.getId());
    }

    /** A route keeps these by their ids, and has only a setter that takes an id. */
    private static @Nullable Processor onCompletion(Route route, String id) {
        List<Processor> displaced = new ArrayList<>(route.getOnCompletions());
        Processor probe = new ExceptionClauses.NoSteps();
        route.setOnCompletion(id, probe);
        displaced.removeAll(route.getOnCompletions());
        route.getOnCompletions().remove(probe);
        displaced.forEach(clause -> route.setOnCompletion(id, clause));
        return displaced.isEmpty() ? null : displaced.get(0);
    }

    /** For an endpoint that a change is about to be sent to. */
    void endpoint(Endpoint endpoint, boolean grouped) {
        endpoint(new Place(null, grouped, false), endpoint);
    }

    private void endpoint(Place place, Endpoint endpoint) {
        add(place, UnsafeSteps.problem(endpoint, transacted));
        if (endpoint instanceof InterceptSendToEndpoint detour) {
            step(place.intercepting(), detour.getBefore());
            step(place.intercepting(), detour.getAfter());
        }
    }

    private void step(Place place, @Nullable Processor step) {
        if (step == null || !isNew(step, place.grouped)) {
            return;
        }
        add(place, UnsafeSteps.problem(context, step, place.grouped));
        add(place, transacted ? UnsafeSteps.outsideTransaction(step) : null);
        if (step instanceof Navigate<?> parent && parent.hasNext()) {
            for (Object child : parent.next()) {
                step(place.inside(step), child instanceof Processor next ? next : null);
            }
        }
        if (step instanceof Channel channel) {
            channel(place, channel);
        }
        if (step instanceof TryProcessor doTry) {
            Optional.ofNullable(doTryById.get(doTry.getId()))
                    .ifPresent(definition -> ExceptionClauses.learn(doTry, definition));
        }
        if (step instanceof RedeliveryErrorHandler handler && handler.getDeadLetter() != null) {
            withDeadLetter.add(place.route);
            step(place, handler.getDeadLetter());
        }
        if (step instanceof SendProcessor send) {
            endpoint(place, send.getDestination());
            if (Endpoints.unwrap(send.getDestination()) instanceof Replica replica) {
                replicas.add(replica);
            }
        }
        Optional.ofNullable(targets(step)).ifPresent(dynamicTargets::add);
        hasOtherSinks |= mayKeepChanges(step);
        for (Route other : context.getRoutes()) {
            if (leadsTo(step, other.getEndpoint())) {
                if (isKameletEip(step)) {
                    kamelets.computeIfAbsent(place.route, caller -> new HashSet<>())
                            .add(other);
                }
                route(other, place.grouped);
            }
        }
    }

    private void channel(Place place, Channel channel) {
        Processor step = channel.getNextProcessor();
        if (step instanceof CatchProcessor clause) {
            ExceptionClauses.fillEmpty(clause);
        }
        if (step instanceof CatchProcessor || step instanceof FinallyProcessor) {
            // They share the scope of their doTry, which has the failure.
            return;
        }
        if (place.inInterceptor && UnsafeSteps.problem(context, step, place.grouped) == null) {
            add(place, KnownSteps.problemInInterceptor(step));
        }
        StepGuard.install(channel, KnownSteps.isCircuitBreaker(step, circuitBreakerIds));
        // The step itself has been seen, which leaves its error handler and what intercepts it.
        step(place.intercepting(), channel.getOutput());
    }

    private static boolean isKameletEip(Processor step) {
        return step instanceof Traceable traced && "kamelet".equals(traced.getTraceLabel());
    }

    private static boolean mayKeepChanges(Processor step) {
        if (step instanceof SendProcessor send) {
            return !(Endpoints.unwrap(send.getDestination()) instanceof Replica)
                    && !Endpoints.isInMemory(send.getDestination());
        }
        return !(step instanceof ExceptionClauses.NoSteps)
                && KEEP_NOTHING.stream().noneMatch(type -> type.isInstance(step))
                && !(step instanceof Navigate<?> parent && parent.hasNext());
    }

    private static boolean leadsTo(Processor step, Endpoint from) {
        if (step instanceof SendProcessor send) {
            return Endpoints.isInMemory(send.getDestination())
                    && Endpoints.address(send.getDestination()).equals(Endpoints.address(from));
        }
        if (isKameletEip(step)) {
            String template = String.valueOf(Endpoints.get(step, "getName"));
            return Endpoints.isKamelet(from)
                    && template.split("[/?]", 2)[0].equals(Endpoints.option(from, "getTemplateId"));
        }
        String targets = targets(step);
        return targets != null
                && Endpoints.isInMemory(from)
                && Pattern.compile("(?<![\\w-])" + Pattern.quote(Endpoints.address(from)) + "(?=$|[\\s,;?)}\\]'\"])")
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
