package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.engine.ChangeSink;
import io.github.mssqlcdc.format.BodyFormat;
import io.github.mssqlcdc.source.ChangeBatch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.Route;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.support.BridgeExceptionHandlerToErrorHandler;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.LoggingExceptionHandler;
import org.jspecify.annotations.Nullable;

/** Sends a batch through the route as one Exchange, and waits until the route has finished with it and all its copies. */
public final class ExchangeSender implements ChangeSink {
    private final DefaultConsumer consumer;
    private final AsyncProcessor route;
    private final BodyFormat format;
    private final boolean grouped;
    private final RouteCheck check;
    private final @Nullable ExceptionHandler ownHandler;
    private final ExceptionHandler camelLog;

    /**
     * @param grouped whether the body is a list of changes
     * @param defaultHandler whether the consumer still has the exception handler that Camel gave it
     */
    public ExchangeSender(DefaultConsumer consumer, BodyFormat format, boolean grouped, boolean defaultHandler) {
        CamelContext context = consumer.getEndpoint().getCamelContext();
        this.consumer = consumer;
        this.route = consumer.getAsyncProcessor();
        this.format = format;
        this.grouped = grouped;
        this.check = new RouteCheck(context);
        // The bridge would run the route's onException a second time.
        ExceptionHandler handler = consumer.getExceptionHandler();
        this.ownHandler = defaultHandler || handler instanceof BridgeExceptionHandlerToErrorHandler ? null : handler;
        // Under Camel's name, because the message is the route's and may quote a row.
        this.camelLog = new LoggingExceptionHandler(context, LoggingExceptionHandler.class);
        ExchangeEvents.listenTo(context);
    }

    /** Throws if the route, or one that it leads to, has a step that can lose changes. */
    public void verify(@Nullable Route start) {
        String refusal = start == null ? null : check.refusal(start, grouped);
        if (refusal != null) {
            throw new SetupException(refusal);
        }
    }

    @Override
    public @Nullable String send(ChangeBatch batch, int index, int size) {
        return send(batch.changes(), index, size);
    }

    private @Nullable String send(List<Change> changes, int index, int size) {
        Deque<List<Change>> unsent = null;
        for (List<Change> next = changes; next != null; next = unsent == null ? null : unsent.poll()) {
            GroupParts parts = grouped ? new GroupParts(next) : null;
            String failure = send(next, parts, index, size);
            if (failure != null) {
                return failure;
            }
            if (parts != null) {
                unsent = Objects.requireNonNullElseGet(unsent, ArrayDeque::new);
                parts.pushUnreached(unsent);
            }
        }
        return null;
    }

    private @Nullable String send(List<Change> changes, @Nullable GroupParts parts, int index, int size) {
        Exchange exchange = consumer.createExchange(false);
        Message message = new ChangeMessage(exchange, changes.get(changes.size() - 1), grouped);
        message.setBody(grouped ? format.body(changes) : format.body(changes.get(0)));
        exchange.setIn(message);
        // A pooled Exchange keeps this from its last use.
        exchange.getExchangeExtension().setFailureHandled(false);
        exchange.setProperty(ExchangePropertyKey.BATCH_INDEX, index);
        exchange.setProperty(ExchangePropertyKey.BATCH_SIZE, size);
        exchange.setProperty(ExchangePropertyKey.BATCH_COMPLETE, index == size - 1);
        Failure failure = new Attempt(exchange, parts, check).run(route);
        if (failure != null) {
            report(failure, exchange);
        }
        consumer.releaseExchange(exchange, false);
        return failure == null ? null : failure.kind();
    }

    private void report(Failure failure, Exchange exchange) {
        // An error handler that has seen the exception has logged it.
        ExceptionHandler handler = ownHandler == null && !failure.seenByErrorHandler() ? camelLog : ownHandler;
        if (handler != null && failure.exception() != null) {
            handler.handleException(
                    "The route failed a change, which will be sent again", exchange, failure.exception());
        }
    }
}
