package io.github.mssqlcdc.route;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.Route;
import org.apache.camel.ServiceStatus;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/**
 * The copy of an Exchange in an in-memory queue, such as seda:. The queue's producer moves the sender's completion callbacks to the copy,
 * and this is one of those callbacks.
 */
final class QueuedCopy extends SynchronizationAdapter {

    /** How many looks in a row, a second apart, must find that the copy can never finish. A route may be starting. */
    private static final int LOOKS = 3;

    final CompletableFuture<Optional<Failure>> outcome = new CompletableFuture<>();
    final Scope scope;
    final String address;
    /** The send that this send is a detour of. */
    final @Nullable QueuedCopy intercepted;

    private final Exchange sender;
    private final Endpoint endpoint;
    private final Set<String> enteredRoutes = ConcurrentHashMap.newKeySet();
    private List<String> subscribers = List.of();
    private volatile @Nullable String awaitedSubscriber;
    private volatile boolean offered = true;
    private volatile boolean detached;
    private int hopelessLooks;

    QueuedCopy(Exchange sender, Endpoint endpoint, Scope scope, @Nullable QueuedCopy intercepted) {
        this.sender = sender;
        this.endpoint = endpoint;
        this.address = Endpoints.address(endpoint);
        this.scope = scope;
        this.intercepted = intercepted;
    }

    /** Call just before the send. The route's own callbacks must see how the sender ends, not its first copy. */
    void attach() {
        Exchange holder = new DefaultExchange(sender.getContext());
        holder.getExchangeExtension().setFromRouteId(sender.getFromRouteId());
        sender.getExchangeExtension().handoverCompletions(holder);
        List<Synchronization> callbacks = holder.getExchangeExtension().handoverCompletions();
        for (Synchronization callback : callbacks == null ? List.<Synchronization>of() : callbacks) {
            if (intercepted != null && callback.equals(intercepted)) {
                intercepted.detached = true;
            } else {
                sender.getExchangeExtension().addOnCompletion(new KeptCallback(callback, scope));
            }
        }
        detached = false;
        sender.getExchangeExtension().addOnCompletion(this);
    }

    /** Call after each send of a detour, which may have taken this callback off the sender. */
    void attachAgain() {
        if (detached) {
            attach();
        }
    }

    /** Call just after the send. A producer that has failed, or that has waited for a reply, has not moved this callback. */
    boolean wasQueued() {
        offered = false;
        return !detached && !sender.getExchangeExtension().containsOnCompletion(this);
    }

    /** With multipleConsumers, Camel gives a change only to the routes that are running. */
    void awaitSubscribers() throws InterruptedException {
        CamelContext context = sender.getContext();
        subscribers = readers()
                .filter(route -> Boolean.TRUE.equals(Endpoints.option(route.getEndpoint(), "isMultipleConsumers")))
                .map(Route::getId)
                .toList();
        for (String id : subscribers) {
            while (isDown(context.getRouteController().getRouteStatus(id)) && !context.isStopped()) {
                awaitedSubscriber = id;
                TimeUnit.MILLISECONDS.sleep(20);
            }
        }
        awaitedSubscriber = null;
    }

    private static boolean isDown(@Nullable ServiceStatus status) {
        return status != null && !status.isStarted() && !status.isSuspending() && !status.isSuspended();
    }

    private Stream<Route> readers() {
        Class<?> type = Endpoints.unwrap(endpoint).getClass();
        return sender.getContext().getRoutes().stream()
                .filter(route -> type.isInstance(Endpoints.unwrap(route.getEndpoint()))
                        && address.equals(Endpoints.address(route.getEndpoint())));
    }

    void entered(Route route) {
        enteredRoutes.add(route.getId());
    }

    /** Call when the copy is done. Null if every subscriber has had it. */
    @Nullable
    String missedSubscriber() {
        return subscribers.stream()
                .filter(id -> !enteredRoutes.contains(id))
                .map(
                        id -> "Route " + id + " did not get the change from " + address
                                + ". All the routes that read this queue must be running, and must spell its URI in the same way.")
                .findFirst()
                .orElse(null);
    }

    /** Call once a second while waiting. If the copy can never finish, this takes it out of the queue and returns why. */
    synchronized @Nullable String whyHopeless() {
        if (!(Endpoints.option(endpoint, "getQueue") instanceof Collection<?> queue)) {
            return null;
        }
        boolean waits = queue.stream().anyMatch(this::isOn);
        boolean hopeless = waits ? readers().findAny().isEmpty() : enteredRoutes.isEmpty() && !outcome.isDone();
        hopelessLooks = hopeless ? hopelessLooks + 1 : 0;
        if (hopelessLooks < LOOKS) {
            return null;
        }
        queue.removeIf(this::isOn);
        return waits
                ? "No route reads " + label() + "."
                : "The change has left " + label() + " without reaching a route, as when the queue is purged.";
    }

    /** A name that the route has computed may hold a row's value. */
    private String label() {
        return (scope instanceof StepCall step && step.hasFixedEndpoint())
                        || readers().findAny().isPresent()
                ? address
                : "a queue whose name the route has computed";
    }

    private boolean isOn(Object queued) {
        return ((Exchange) queued).getExchangeExtension().containsOnCompletion(this);
    }

    /** Null once a route has taken the copy. */
    @Nullable
    String describeWait() {
        String subscriber = awaitedSubscriber;
        if (subscriber != null) {
            return "The change waits at " + address + " for route " + subscriber + ", which is not running.";
        }
        return enteredRoutes.isEmpty() ? "The change waits in " + label() + ", and no route has taken it." : null;
    }

    @Override
    public boolean allowHandover() {
        return offered;
    }

    /** After the copy's other callbacks, which may still change how it ends. */
    @Override
    public int getOrder() {
        return Ordered.LOWEST;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Copies of an Exchange can share its id.
    public void onDone(Exchange finished) {
        if (finished == sender) {
            detached = true;
        } else {
            outcome.complete(Optional.ofNullable(Failure.of(finished)));
        }
    }
}
