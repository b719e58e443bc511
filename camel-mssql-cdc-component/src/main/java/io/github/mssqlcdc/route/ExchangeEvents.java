package io.github.mssqlcdc.route;

import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.spi.ManagementStrategy;
import org.apache.camel.support.EventNotifierSupport;

/** Passes Camel's events about an Exchange to the attempt that the Exchange belongs to. A context has one of these. */
final class ExchangeEvents extends EventNotifierSupport {
    private ExchangeEvents() {
        setIgnoreCamelContextEvents(true);
        setIgnoreCamelContextInitEvents(true);
        setIgnoreRouteEvents(true);
        setIgnoreServiceEvents(true);
        setIgnoreStepEvents(true);
        setIgnoreExchangeRedeliveryEvents(true);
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
        TrackedExchange tracked = TrackedExchange.of(exchange);
        if (tracked == null
                && event instanceof CamelEvent.ExchangeSendingEvent sending
                && exchange.getUnitOfWork() == null) {
            tracked = Endpoints.isInMemory(sending.getEndpoint()) ? StepGuard.runningOnThisThread() : null;
            if (tracked != null) {
                tracked.adopt(exchange);
            }
        }
        try {
            if (tracked != null) {
                track(event, exchange, tracked);
            }
            // Also behind a wireTap.
            if (event instanceof CamelEvent.ExchangeSendingEvent sending) {
                JmsBodies.beforeSend(exchange, sending.getEndpoint());
            } else if (event instanceof CamelEvent.ExchangeSentEvent) {
                JmsBodies.afterSend(exchange);
            }
        } catch (RuntimeException | Error e) {
            // Camel would log it and go on, and the change might pass for done.
            if (tracked == null) {
                throw e;
            }
            tracked.attempt.fail(new Failure(e, false));
        }
    }

    @SuppressWarnings("ReferenceEquality") // Copies of an Exchange can share its id.
    private static void track(CamelEvent event, Exchange exchange, TrackedExchange tracked) {
        Attempt attempt = tracked.attempt;
        switch (event.getType()) {
            case ExchangeCreated -> {
                if (exchange == tracked.exchange) {
                    return;
                }
                // Of all the EIPs that copy an Exchange, only wireTap cuts the link to the original.
                if (exchange.getProperty(ExchangePropertyKey.CORRELATION_ID) == null) {
                    TrackedExchange.untrack(exchange);
                } else {
                    attempt.copyStarted(exchange, tracked);
                }
            }
            case ExchangeCompleted, ExchangeFailed -> attempt.finished(exchange);
            case ExchangeSending ->
                attempt.sending(exchange, ((CamelEvent.ExchangeSendingEvent) event).getEndpoint(), tracked);
            case ExchangeSent -> attempt.sent(exchange, ((CamelEvent.ExchangeSentEvent) event).getEndpoint());
            case ExchangeFailureHandling -> {
                if (tracked.isPart) {
                    attempt.handlingFailureOfPart(exchange);
                }
                if (((CamelEvent.ExchangeFailureEvent) event).isDeadLetterChannel()) {
                    attempt.deadLetterStarted(exchange);
                }
            }
            case ExchangeFailureHandled -> {
                if (((CamelEvent.ExchangeFailureEvent) event).isDeadLetterChannel()) {
                    attempt.deadLetterEnded(exchange);
                }
            }
            default -> {}
        }
    }
}
