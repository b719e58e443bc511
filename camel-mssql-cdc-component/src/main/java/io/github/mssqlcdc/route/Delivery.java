package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.Replica;
import io.github.mssqlcdc.change.ReplicaLink;
import io.github.mssqlcdc.engine.Replicas;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/** What the consumer has put into an Exchange. It stays with the Exchange and its copies, whatever becomes of the body. */
public final class Delivery implements SafeCopyProperty {
    private static final String PROPERTY = "CamelMssqlCdcDelivery";

    private final List<Change> changes;
    private final SendOptions options;
    private final Replicas replicas;
    private final Receipts receipts;
    private @Nullable Map<String, Change> byId;

    Delivery(List<Change> changes, SendOptions options, Replicas replicas, Receipts receipts) {
        this.receipts = receipts;
        this.changes = changes;
        this.options = options;
        this.replicas = replicas;
    }

    /**
     * Null for an Exchange that does not stem from a consumer of this JVM. An Exchange that a step's own code has made, as with a
     * ProducerTemplate, belongs to the delivery that the step is working on.
     */
    public static @Nullable Delivery of(Exchange exchange) {
        Delivery own = attachedTo(exchange);
        Scope running = own == null ? StepCall.runningOnThisThread() : null;
        return running == null ? own : attachedTo(running.tracked.exchange);
    }

    private static @Nullable Delivery attachedTo(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(PROPERTY, SafeCopyProperty.class)
                        instanceof Delivery found
                ? found
                : null;
    }

    void attachTo(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(PROPERTY, this);
    }

    /** The change with this event id; null if it is not one of this delivery's. */
    public synchronized @Nullable Change change(@Nullable Object id) {
        if (byId == null) {
            byId = changes.stream().collect(Collectors.toMap(Change::id, change -> change));
        }
        return byId.get(id);
    }

    /** Null if it has several. */
    public @Nullable Change onlyChange() {
        return changes.size() == 1 ? changes.get(0) : null;
    }

    /** What the consumer has sent. */
    public List<Change> changes() {
        return changes;
    }

    public Origin origin() {
        return replicas.origin();
    }

    /**
     * The consumer's link to a replica. It is null if the consumer cannot tell the replica where each snapshot begins: the start could
     * not see the replica in the route, and no marker announces a snapshot.
     */
    public @Nullable ReplicaLink linkTo(Replica replica) {
        boolean unframed = !options.markers()
                && !replicas.contains(replica)
                && changes.stream().anyMatch(change -> change.row().operation() == Operation.SNAPSHOT);
        return unframed ? null : replicas.linkTo(replica);
    }

    /** Whether no earlier change of their tables can still come to the replica after these. Behind a wireTap one can. */
    public boolean isOrdered(Exchange exchange, Replica replica, List<Change> next) {
        return !options.inLanes() && Scope.of(exchange) != null && receipts.continues(replica, next);
    }

    /** The replica has written these. */
    public void received(Replica replica, List<Change> written) {
        receipts.add(replica, written);
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }
}
