package io.github.mssqlcdc.route;

import io.github.mssqlcdc.MssqlCdcConstants;
import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.engine.ChangeSink;
import io.github.mssqlcdc.format.BodyFormat;
import io.github.mssqlcdc.source.ChangeBatch;
import java.util.List;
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
    // The first change of that group. Groups have no lanes, so one thread uses it.
    private @Nullable Change failedWithUnknownParts;

    /**
     * Makes one for a run of the consumer.
     *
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
        String refusal = start == null ? null : check.guard(start, grouped);
        if (refusal != null) {
            throw new SetupException(refusal);
        }
    }

    @Override
    public @Nullable String send(ChangeBatch batch, int index, int size) {
        try {
            return grouped ? sendGroup(batch.changes(), "", index, size) : send(batch.changes(), null, "", index, size);
        } catch (HaltException e) {
            throw e;
        } catch (RuntimeException | Error e) {
            // Such as a body that does not fit the heap. It is this batch that fails, and an operator may skip it.
            return e.getClass().getName();
        }
    }

    /**
     * A group whose split did not reach all its changes is followed by the rest of them.
     *
     * @param idSuffix tells a group that follows from the one before it, which had the same last change
     */
    private @Nullable String sendGroup(List<Change> group, String idSuffix, int index, int size) {
        List<Change> rest = group;
        // Parts that nothing identifies have no headers, which may be why they failed. Alone, each change is its own
        // part.
        boolean singly = group.size() > 1 && group.get(0).equals(failedWithUnknownParts);
        while (!rest.isEmpty() && !singly) {
            GroupParts parts = new GroupParts(rest);
            // The shorter the rest, the later its id sorts.
            String suffix = rest.size() == group.size() ? idSuffix : "-%08x".formatted(-rest.size());
            String failure = send(rest, parts, suffix, index, size);
            if (failure != null) {
                failedWithUnknownParts = parts.hasUnknownParts() ? group.get(0) : null;
                return failure;
            }
            singly = parts.unreached().size() == rest.size();
            rest = parts.unreached();
        }
        for (Change change : rest) {
            String failure = sendGroup(List.of(change), "-alone", index, size);
            if (failure != null) {
                return failure;
            }
        }
        return null;
    }

    private @Nullable String send(
            List<Change> changes, @Nullable GroupParts parts, String idSuffix, int index, int size) {
        Exchange exchange = consumer.createExchange(false);
        Change last = changes.get(changes.size() - 1);
        Message message = new ChangeMessage(exchange, last, grouped);
        if (!idSuffix.isEmpty()) {
            message.setHeader(MssqlCdcConstants.EVENT_ID, last.id() + idSuffix);
            message.setHeader(MssqlCdcConstants.CDC_EVENT_ID, last.id() + idSuffix);
        }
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
