package io.github.mssqlcdc.route;

import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/** One Exchange in a doCatch, an onException or a dead letter channel. Camel's events say where it begins and ends. */
final class HandlerRun extends Scope {

    private final Scope around;
    private final @Nullable Throwable exception;
    private boolean lacksDeadLetter;

    private HandlerRun(Scope around, Exchange exchange, boolean deadLetterChannel) {
        super(around.tracked, around);
        this.around = around;
        this.exception = caught(exchange);
        this.lacksDeadLetter = deadLetterChannel;
    }

    static @Nullable Throwable caught(Exchange exchange) {
        return exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, Throwable.class);
    }

    static void begin(Scope around, Exchange exchange, boolean deadLetterChannel) {
        new HandlerRun(around, exchange, deadLetterChannel).enter(exchange);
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
        around.crossOff(exception);
        if (failure != null) {
            around.note(failure);
        }
        around.enter(exchange);
    }
}
