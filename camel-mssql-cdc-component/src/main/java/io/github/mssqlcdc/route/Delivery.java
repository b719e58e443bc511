package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.SnapshotListener;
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
    private final RouteCheck check;
    private final Receipts receipts;
    private final int family;
    private @Nullable Map<String, Change> byId;

    Delivery(List<Change> changes, SendOptions options, RouteCheck check, Receipts receipts, int family) {
        this.receipts = receipts;
        this.family = family;
        this.changes = changes;
        this.options = options;
        this.check = check;
    }

    /** Null for an Exchange that does not stem from a consumer of this JVM. */
    public static @Nullable Delivery of(Exchange exchange) {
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

    /** Tells the source database from another of its name; 0 if the login cannot see that. */
    public int family() {
        return family;
    }

    /** Whether no earlier change of their tables can still come to the endpoint after these. Behind a wireTap one can. */
    public boolean isOrdered(Exchange exchange, SnapshotListener endpoint, List<Change> next) {
        return !options.inLanes() && TrackedExchange.of(exchange) != null && receipts.continues(endpoint, next);
    }

    /** The endpoint has written these. From now on it is told of snapshots, also if the start could not see it. */
    public void received(SnapshotListener endpoint, List<Change> written) {
        receipts.add(endpoint, written);
        if (options.markers() && !check.snapshotListeners().contains(endpoint)) {
            check.snapshotListeners().add(endpoint);
        }
    }

    /** Whether the endpoint gets the bounds of every snapshot. */
    public boolean framesSnapshotsFor(SnapshotListener endpoint) {
        return options.markers() || check.snapshotListeners().contains(endpoint);
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }
}
