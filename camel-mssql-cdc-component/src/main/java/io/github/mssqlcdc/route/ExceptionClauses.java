package io.github.mssqlcdc.route;

import java.util.List;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Route;
import org.apache.camel.model.OnExceptionDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.processor.CatchProcessor;
import org.apache.camel.processor.FatalFallbackErrorHandler;
import org.apache.camel.support.AsyncProcessorConverterHelper;

/** Makes Camel run an onException or a doCatch, and tell of that, where it would drop the exception without a word. */
final class ExceptionClauses {

    static final AsyncProcessor NO_STEPS = AsyncProcessorConverterHelper.convert(exchange -> {});

    private ExceptionClauses() {}

    /** Gives a step that does nothing to each clause that has no steps. Under a dead letter channel, such a clause leads there. */
    static void fillEmpty(Route route) {
        idsOf(route).stream()
                .filter(id -> route.getOnException(id) == null)
                .forEach(id -> route.setOnException(id, new FatalFallbackErrorHandler(NO_STEPS, false)));
    }

    static void fillEmpty(CatchProcessor clause) {
        if (clause.getProcessor() == null) {
            clause.setProcessor(NO_STEPS);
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

    /** The definition also holds the clauses of its RouteBuilder and of its route configurations. */
    private static List<String> idsOf(Route route) {
        return route.getRoute() instanceof RouteDefinition definition
                ? definition.getOutputs().stream()
                        .filter(OnExceptionDefinition.class::isInstance)
                        .map(ProcessorDefinition::getId)
                        .toList()
                : List.of();
    }
}
