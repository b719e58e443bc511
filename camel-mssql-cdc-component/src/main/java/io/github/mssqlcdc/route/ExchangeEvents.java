package io.github.mssqlcdc.route;

import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.spi.ManagementStrategy;
import org.apache.camel.support.EventNotifierSupport;
import org.jspecify.annotations.Nullable;

/** Passes Camel's events about an Exchange to the attempt that the Exchange belongs to. A context has one of these. */
final class ExchangeEvents extends EventNotifierSupport {
    private ExchangeEvents() {
        setIgnoreCamelContextEvents(true);
        setIgnoreCamelContextInitEvents(true);
        setIgnoreRouteEvents(true);
        setIgnoreServiceEvents(true);
        setIgnoreStepEvents(true);
        setIgnoreExchangeAsyncProcessingStartedEvents(true);
    }

    static synchronized void listenTo(CamelContext context) {
        ManagementStrategy management = context.getManagementStrategy();
        if (management.getEventNotifiers().stream().noneMatch(ExchangeEvents.class::isInstance)) {
            ExchangeEvents events = new ExchangeEvents();
            events.start();
            management.addEventNotifier(events);
        }
    }

    @Override
    public void notify(CamelEvent event) {
        if (!(event instanceof CamelEvent.ExchangeEvent about)) {
            return;
        }
        Exchange exchange = about.getExchange();
        Scope scope = Scope.of(exchange);
        if (scope == null
                && event instanceof CamelEvent.ExchangeSendingEvent sending
                && exchange.getUnitOfWork() == null
                && Endpoints.isInMemory(sending.getEndpoint())) {
            scope = adopt(exchange);
        }
        try {
            if (scope != null) {
                track(event, exchange, scope);
            }
            // Also behind a wireTap.
            if (event instanceof CamelEvent.ExchangeSendingEvent sending) {
                JmsBodies.beforeSend(exchange, sending.getEndpoint());
            } else if (event instanceof CamelEvent.ExchangeSentEvent) {
                JmsBodies.afterSend(exchange);
            }
        } catch (RuntimeException | Error e) {
            // Camel would log it and go on, and the change might pass for done.
            if (scope == null) {
                throw e;
            }
            scope.tracked.attempt.fail(new Failure(e, false));
        }
    }

    /** Takes in an Exchange that a step's own code sends to another route, as through a ProducerTemplate. */
    private static @Nullable Scope adopt(Exchange sent) {
        Scope step = StepCall.runningOnThisThread();
        if (step == null) {
            return null;
        }
        Scope scope = step.innermostOpen();
        sent.setProperty(ExchangePropertyKey.CORRELATION_ID, scope.tracked.exchange.getExchangeId());
        scope.enter(sent);
        return scope;
    }

    @SuppressWarnings("ReferenceEquality") // Copies of an Exchange can share its id.
    private static void track(CamelEvent event, Exchange exchange, Scope scope) {
        Attempt attempt = scope.tracked.attempt;
        switch (event.getType()) {
            case ExchangeCreated -> {
                if (exchange == scope.tracked.exchange) {
                    return;
                }
                // Of all the EIPs that copy an Exchange, only wireTap cuts the link to the original.
                if (exchange.getProperty(ExchangePropertyKey.CORRELATION_ID) == null) {
                    Scope.untrack(exchange);
                } else {
                    attempt.copyStarted(exchange, scope);
                }
            }
            case ExchangeCompleted, ExchangeFailed -> attempt.finished(exchange);
            case ExchangeSending ->
                attempt.sending(exchange, ((CamelEvent.ExchangeSendingEvent) event).getEndpoint(), scope);
            case ExchangeSent -> {
                attempt.sent(exchange, ((CamelEvent.ExchangeSentEvent) event).getEndpoint());
                if (scope.innermostOpen() instanceof HandlerRun handler) {
                    handler.sent(exchange);
                }
            }
            case ExchangeRedelivery -> scope.innermostOpen().crossOff(HandlerRun.caught(exchange), hidden -> true);
            case ExchangeFailureHandling -> {
                if (scope.tracked.isPart) {
                    attempt.handlingFailureOfPart(exchange);
                }
                HandlerRun.begin(scope.innermostOpen(), (CamelEvent.ExchangeFailureEvent) event);
            }
            case ExchangeFailureHandled -> {
                if (scope.innermostOpen() instanceof HandlerRun handler) {
                    handler.end(exchange);
                }
            }
            default -> {}
        }
    }
}
