package io.github.mssqlcdc.route;

import java.util.Set;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.spi.CamelEvent;
import org.jspecify.annotations.Nullable;

/** One Exchange in a doCatch, an onException or a dead letter channel. Camel's events say where it begins and ends. */
final class HandlerRun extends Scope {

    private final Scope around;
    private final @Nullable Throwable exception;
    private final Set<String> takes;
    private boolean lacksDeadLetter;

    private HandlerRun(Scope around, CamelEvent.ExchangeFailureEvent event) {
        super(around.tracked, around);
        this.around = around;
        this.exception = caught(event.getExchange());
        this.takes = ExceptionClauses.takenBy(event.getFailureHandler());
        this.lacksDeadLetter = event.isDeadLetterChannel();
    }

    static @Nullable Throwable caught(Exchange exchange) {
        return exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, Throwable.class);
    }

    static void begin(Scope around, CamelEvent.ExchangeFailureEvent event) {
        new HandlerRun(around, event).enter(event.getExchange());
    }

    /** The handler itself has sent the Exchange somewhere, which only a dead letter channel does. */
    void sent(Exchange exchange) {
        lacksDeadLetter = Failure.of(exchange) != null;
    }

    /** By now Camel has put back an exception that was not handled. But it calls a failure handled even if the dead letter endpoint has failed too. */
    void end(Exchange exchange) {
        if (lacksDeadLetter) {
            Throwable latest = caught(exchange);
            note(new Failure(latest == null ? exception : latest, true));
        }
        Failure failure = close(exchange);
        boolean putBack = failure != null && failure.isBehind(exception);
        around.crossOff(exception, hidden -> !putBack && hidden.isOneOf(takes));
        if (failure != null) {
            around.note(failure);
        }
        around.enter(exchange);
    }
}
