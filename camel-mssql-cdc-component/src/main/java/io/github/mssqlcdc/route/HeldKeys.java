package io.github.mssqlcdc.route;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.processor.idempotent.IdempotentConsumer;
import org.apache.camel.processor.idempotent.IdempotentOnCompletion;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.UnitOfWorkHelper;
import org.jspecify.annotations.Nullable;

/**
 * The keys that idempotentConsumer steps have taken in one attempt. Camel would keep a key as soon as its own Exchange has ended, which for
 * the part of a split is long before the change is done. Here a key is kept only if every scope around it ends well.
 */
final class HeldKeys {

    // A forgotten key leaves a null, so that the indexes stay.
    private final List<@Nullable Held> held = new ArrayList<>(0);
    private @Nullable Set<Object> unstored;
    private volatile int count;

    /** @param unstored the repository and the key, if the step is not eager and so has not stored the key */
    private record Held(
            Synchronization completion,
            Exchange exchange,
            Scope scope,
            Object repository,
            @Nullable Object unstored) {}

    int count() {
        return count;
    }

    /** Null for an eager step, and for an Exchange that has no key. */
    static @Nullable Object unstoredKey(IdempotentConsumer step, Exchange exchange) {
        try {
            String key = step.isEager() ? null : step.getMessageIdExpression().evaluate(exchange, String.class);
            return key == null ? null : List.of(step.getIdempotentRepository(), key);
        } catch (RuntimeException theStepWillMeetItToo) {
            return null;
        }
    }

    /** Whether an earlier Exchange of the attempt has this key, which the repository cannot tell yet. */
    synchronized boolean contains(Object key) {
        return unstored != null && unstored.contains(key);
    }

    /** Takes away the callback with which the step would keep or remove its key. */
    synchronized void take(Exchange exchange, Scope scope, Object repository, @Nullable Object key) {
        UnitOfWork work = exchange.getUnitOfWork();
        if (work == null) {
            return;
        }
        Exchange holder = new DefaultExchange(exchange.getContext());
        work.handoverSynchronization(holder, IdempotentOnCompletion.class::isInstance);
        Stream.ofNullable(holder.getExchangeExtension().handoverCompletions())
                .flatMap(List::stream)
                .forEach(completion -> held.add(new Held(completion, exchange, scope, repository, key)));
        if (key != null && held.size() > count) {
            unstored = unstored == null ? new HashSet<>() : unstored;
            unstored.add(key);
        }
        count = held.size();
    }

    /** @param from how many keys there were when the scope began */
    void forget(Scope failed, int from) {
        release(from, key -> key.scope.isWithin(failed), false);
    }

    /** A handler runs inside the steps whose failure it handles. For the handler, their keys must not make the change a duplicate. */
    void forgetAround(Scope handler, Object repository) {
        release(0, key -> key.repository.equals(repository) && handler.isWithin(key.scope), false);
    }

    /** Call at the end of the attempt. */
    void end(boolean done) {
        release(0, key -> true, done);
    }

    private void release(int from, Predicate<Held> which, boolean keep) {
        if (count > from) {
            for (Held key : remove(from, which)) {
                if (keep) {
                    // Like Camel, this only logs it if the repository fails: the change is done all the same.
                    UnitOfWorkHelper.doneSynchronizations(key.exchange, List.of(key.completion));
                } else if (key.unstored == null) {
                    key.completion.onFailure(key.exchange);
                }
            }
        }
    }

    private synchronized List<Held> remove(int from, Predicate<Held> which) {
        List<Held> removed = new ArrayList<>();
        for (int i = from; i < held.size(); i++) {
            Held key = held.get(i);
            if (key != null && which.test(key)) {
                held.set(i, null);
                removed.add(key);
                if (unstored != null) {
                    unstored.remove(key.unstored);
                }
            }
        }
        return removed;
    }
}
