package io.github.mssqlcdc.route;

import io.github.mssqlcdc.MssqlCdcConstants;
import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.Replica;
import io.github.mssqlcdc.change.ReplicaLink;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.SnapshotBoundary;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.engine.ChangeSink;
import io.github.mssqlcdc.engine.Replicas;
import io.github.mssqlcdc.format.Bodies;
import io.github.mssqlcdc.format.DebeziumBodies;
import io.github.mssqlcdc.format.EnvelopeWriter;
import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Savepoints;
import io.github.mssqlcdc.support.Throttle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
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
    private static final long LARGE_ROW = 16 << 10;

    private final DefaultConsumer consumer;
    private final AsyncProcessor route;
    private final Bodies bodies;
    private final @Nullable DebeziumBodies debezium;
    private final boolean grouped;
    private final SendOptions options;
    private final RouteCheck check;
    private final Replicas replicas;
    private final @Nullable ExceptionHandler ownHandler;
    private final ExceptionHandler camelLog;
    private final Throttle camelLogs = Throttle.oncePerMinute(Clock.SYSTEM);
    private String routing = "";
    // The first change of that group. Groups have no lanes, so one thread uses it.
    private @Nullable Change failedWithUnknownParts;

    /** A batch's body if that was prepared, its place in its poll, and its transaction. */
    private record Turn(
            @Nullable String body,
            int index,
            int size,
            @Nullable Savepoints savepoints,
            Receipts receipts,
            Consumer<Supplier<String>> whereabouts) {}

    /**
     * Makes one for a run of the consumer.
     *
     * @param defaultHandler whether the consumer still has the exception handler that Camel gave it
     */
    public ExchangeSender(DefaultConsumer consumer, SendOptions options, Replicas replicas, boolean defaultHandler) {
        CamelContext context = consumer.getEndpoint().getCamelContext();
        this.consumer = consumer;
        this.route = consumer.getAsyncProcessor();
        this.options = options;
        this.bodies = options.bodies();
        this.debezium = bodies instanceof DebeziumBodies format ? format : null;
        this.grouped = options.grouped();
        this.check = new RouteCheck(context, options.transacted(), replicas);
        this.replicas = replicas;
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
        routing = check.routing();
    }

    /** Writes the JSON of single changes for as long as the delivering thread is busy, so that neither thread waits. */
    @Override
    public List<ChangeBatch> prepare(List<ChangeBatch> page, long mostCharacters, BooleanSupplier awaited) {
        if (grouped || !(bodies instanceof EnvelopeWriter json)) {
            return page;
        }
        List<ChangeBatch> prepared = new ArrayList<>(page);
        long length = 0;
        for (int i = 0; i < page.size() && length <= mostCharacters && !awaited.getAsBoolean(); i++) {
            ChangeBatch batch = page.get(i);
            if (!batch.changes().isEmpty() && batch.last().row().weight() <= LARGE_ROW) {
                String body = json.of(batch.last());
                length += body.length();
                prepared.set(i, batch.withBody(body));
            }
        }
        return prepared;
    }

    @Override
    public String routing() {
        return routing;
    }

    @Override
    public @Nullable Replica findReplica(String uri) {
        return check.findReplica(uri);
    }

    /** Call after {@link #verify}. */
    public boolean leadsOnlyToReplicas() {
        return check.leadsOnlyToReplicas();
    }

    @Override
    public @Nullable Wording send(
            ChangeBatch batch,
            int index,
            int size,
            @Nullable Savepoints savepoints,
            Consumer<Supplier<String>> whereabouts) {
        Turn turn = new Turn(batch.body(), index, size, savepoints, new Receipts(batch.changes()), whereabouts);
        try {
            // Debezium's format has no markers.
            Wording failure = batch.changes().isEmpty() || (debezium != null && batch.boundary() != null)
                    ? null
                    : grouped ? sendGroup(batch.changes(), "", turn) : send(batch.changes(), null, "", turn);
            if (failure == null && (batch.boundary() != null || batch.isInSnapshot())) {
                replicas.links().forEach((replica, link) -> tell(replica, link, batch.boundary(), turn));
            }
            return failure;
        } catch (HaltException e) {
            throw e;
        } catch (RuntimeException | Error e) {
            // Such as a body that does not fit the heap. It is this batch that fails, and an operator may skip it.
            return new Failure(e, false).kind();
        }
    }

    private void tell(Replica replica, ReplicaLink link, @Nullable SnapshotBoundary boundary, Turn turn) {
        List<Change> missed = turn.receipts.missedSnapshotRows(replica);
        if (!missed.isEmpty()) {
            link.keepFromSweep(replicas.origin(), missed);
        }
        if (boundary != null) {
            link.onSnapshotBoundary(replicas.origin(), boundary);
        }
    }

    /**
     * A group whose split did not reach all its changes is followed by the rest of them.
     *
     * @param idSuffix tells a group that follows from the one before it, which had the same last change
     */
    private @Nullable Wording sendGroup(List<Change> group, String idSuffix, Turn turn) {
        List<Change> rest = group;
        // Parts that nothing identifies have no headers, which may be why they failed. Alone, each change is its own
        // part.
        boolean singly = group.size() > 1 && group.get(0).equals(failedWithUnknownParts);
        while (!rest.isEmpty() && !singly) {
            GroupParts parts = new GroupParts(rest, debezium);
            // The shorter the rest, the later its id sorts.
            String suffix = rest.size() == group.size() ? idSuffix : "-%08x".formatted(-rest.size());
            Wording failure = send(rest, parts, suffix, turn);
            if (failure != null) {
                failedWithUnknownParts = parts.hasUnknownParts() ? group.get(0) : null;
                return failure;
            }
            singly = parts.unreached().size() == rest.size();
            rest = parts.unreached();
        }
        for (Change change : rest) {
            Wording failure = sendGroup(List.of(change), "-alone", turn);
            if (failure != null) {
                return failure;
            }
        }
        return null;
    }

    private @Nullable Wording send(List<Change> changes, @Nullable GroupParts parts, String idSuffix, Turn turn) {
        Object body = turn.body != null ? turn.body : grouped ? bodies.of(changes) : bodies.of(changes.get(0));
        Exchange exchange = consumer.createExchange(false);
        Change last = changes.get(changes.size() - 1);
        Message message = new ChangeMessage(exchange, last, grouped);
        if (!idSuffix.isEmpty()) {
            message.setHeader(MssqlCdcConstants.EVENT_ID, last.id() + idSuffix);
            message.setHeader(MssqlCdcConstants.CDC_EVENT_ID, last.id() + idSuffix);
        }
        if (!grouped) {
            ChangeMessage.setDebeziumHeaders(message, last, debezium);
        }
        message.setBody(body);
        exchange.setIn(message);
        // A pooled Exchange keeps this from its last use.
        exchange.getExchangeExtension().setFailureHandled(false);
        exchange.setProperty(ExchangePropertyKey.BATCH_INDEX, turn.index);
        exchange.setProperty(ExchangePropertyKey.BATCH_SIZE, turn.size);
        exchange.setProperty(ExchangePropertyKey.BATCH_COMPLETE, turn.index == turn.size - 1);
        // Camel then keeps the Exchange on this thread.
        exchange.getExchangeExtension().setTransacted(turn.savepoints != null);
        new Delivery(changes, options, replicas, turn.receipts).attachTo(exchange);
        Attempt attempt = new Attempt(exchange, parts, check, turn.savepoints);
        turn.whereabouts.accept(attempt::describeWait);
        Failure failure = attempt.run(route);
        if (failure != null) {
            report(failure, exchange);
        }
        consumer.releaseExchange(exchange, false);
        return failure == null ? null : failure.kind();
    }

    private void report(Failure failure, Exchange exchange) {
        // An error handler that has seen the exception has logged it.
        ExceptionHandler handler = ownHandler == null && !failure.seenByErrorHandler() ? camelLog : ownHandler;
        if (handler != null && failure.exception() != null && (ownHandler != null || camelLogs.tryAcquire())) {
            handler.handleException(
                    "The route failed a change, which will be sent again", exchange, failure.exception());
        }
    }
}
