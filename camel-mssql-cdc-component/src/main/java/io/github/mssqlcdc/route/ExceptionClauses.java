package io.github.mssqlcdc.route;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Channel;
import org.apache.camel.DelegateProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.CatchDefinition;
import org.apache.camel.model.OnExceptionDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.TryDefinition;
import org.apache.camel.processor.CatchProcessor;
import org.apache.camel.processor.FatalFallbackErrorHandler;
import org.apache.camel.processor.TryProcessor;
import org.apache.camel.support.AsyncProcessorSupport;
import org.jspecify.annotations.Nullable;

/** Knows which exceptions an onException or a doCatch takes. Makes Camel run a clause, and tell of that, where it would drop the exception without a word. */
final class ExceptionClauses {

    static final Set<String> ANY = Set.of(Throwable.class.getName());

    /** By the steps of each clause, which is all that Camel's events tell of the clause. */
    private static final Map<Processor, Set<String>> TAKEN = Collections.synchronizedMap(new WeakHashMap<>());

    private ExceptionClauses() {}

    /** The steps of a clause that has none. */
    static final class NoSteps extends AsyncProcessorSupport {
        @Override
        public boolean process(Exchange exchange, AsyncCallback callback) {
            callback.done(true);
            return true;
        }
    }

    /** The classes of the exceptions that a handler takes. A dead letter channel takes any. */
    static Set<String> takenBy(Processor handler) {
        return TAKEN.getOrDefault(handler, ANY);
    }

    static Set<String> namesOf(@Nullable List<? extends Class<?>> classes) {
        return classes == null || classes.isEmpty()
                ? ANY
                : classes.stream().map(Class::getName).collect(Collectors.toSet());
    }

    static void learn(Route route) {
        for (OnExceptionDefinition clause : clausesOf(route)) {
            Processor steps = route.getOnException(clause.getId());
            if (steps != null) {
                learn(
                        steps,
                        clause.getExceptions().stream()
                                .map(route.getCamelContext()::resolvePropertyPlaceholders)
                                .collect(Collectors.toSet()));
            }
        }
    }

    static void learn(TryProcessor step, TryDefinition definition) {
        // The first is what is tried.
        List<Processor> parts = step.next();
        List<CatchDefinition> clauses = definition.getCatchClauses();
        for (int i = 0; i < clauses.size(); i++) {
            if (parts.get(i + 1) instanceof Channel channel
                    && channel.getNextProcessor() instanceof CatchProcessor clause) {
                learn(clause.getProcessor(), namesOf(clauses.get(i).getExceptionClasses()));
            }
        }
    }

    /** Camel's events take one wrapper off the steps. */
    private static void learn(Processor steps, Set<String> classNames) {
        TAKEN.put(steps instanceof DelegateProcessor wrapper ? wrapper.getProcessor() : steps, classNames);
    }

    /** Gives a step that does nothing to each clause that has no steps. Under a dead letter channel, such a clause leads there. */
    static void fillEmpty(Route route) {
        idsOf(route).stream()
                .filter(id -> route.getOnException(id) == null)
                .forEach(id -> route.setOnException(id, new FatalFallbackErrorHandler(new NoSteps(), false)));
    }

    static void fillEmpty(CatchProcessor clause) {
        if (clause.getProcessor() == null) {
            clause.setProcessor(new NoSteps());
        }
    }

    /** The steps after a kamelet EIP run inside the Kamelet's route, and Camel looks there for the steps of their clauses. */
    static void lend(Route caller, Route kamelet) {
        List<String> own = idsOf(kamelet);
        idsOf(caller).stream()
                .filter(id ->
                        !own.contains(id) && caller.getOnException(id) != null && kamelet.getOnException(id) == null)
                .forEach(id -> kamelet.setOnException(id, caller.getOnException(id)));
    }

    private static List<String> idsOf(Route route) {
        return clausesOf(route).stream().map(ProcessorDefinition::getId).toList();
    }

    /** The definition also holds the clauses of its RouteBuilder and of its route configurations. */
    private static List<OnExceptionDefinition> clausesOf(Route route) {
        return route.getRoute() instanceof RouteDefinition definition
                ? definition.getOutputs().stream()
                        .filter(OnExceptionDefinition.class::isInstance)
                        .map(OnExceptionDefinition.class::cast)
                        .toList()
                : List.of();
    }
}
