package io.github.mssqlcdc.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The batches of one checkpoint that are with the sink right now. It outlives a consumer, because a call can outlive a stop,
 * and would overwrite what the next consumer delivers.
 */
public final class InFlight {
    private final List<PendingDelivery> deliveries = new ArrayList<>();

    synchronized void add(PendingDelivery delivery) {
        deliveries.add(delivery);
    }

    synchronized void remove(PendingDelivery delivery) {
        deliveries.remove(delivery);
    }

    public synchronized boolean isEmpty() {
        return deliveries.isEmpty();
    }

    synchronized @Nullable PendingDelivery oldest() {
        return deliveries.isEmpty() ? null : deliveries.get(0);
    }

    synchronized boolean includesCurrentThread() {
        return deliveries.stream().anyMatch(PendingDelivery::isSentByCurrentThread);
    }
}
