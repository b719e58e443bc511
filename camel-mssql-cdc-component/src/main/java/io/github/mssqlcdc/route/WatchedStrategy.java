package io.github.mssqlcdc.route;

import java.util.AbstractMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.RollbackExchangeException;
import org.apache.camel.processor.MulticastProcessor;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the aggregation strategy of a split, a multicast or a recipient list for one part. A strategy that clears the part's exception has
 * handled that failure. The split of a group ends at a part whose failure stays.
 */
final class WatchedStrategy implements AggregationStrategy {

    private final @Nullable AggregationStrategy strategy;
    private final Lookup lookup;

    private WatchedStrategy(@Nullable AggregationStrategy strategy, Lookup lookup) {
        this.strategy = strategy;
        this.lookup = lookup;
    }

    /** Call when a copy has finished. Before Camel aggregates a copy, it looks in a property of the copy for the strategy to use. */
    static void install(TrackedExchange copy) {
        Map<?, ?> present = copy.exchange.getProperty(ExchangePropertyKey.AGGREGATION_STRATEGY, Map.class);
        copy.exchange.setProperty(
                ExchangePropertyKey.AGGREGATION_STRATEGY,
                new Lookup(present instanceof Lookup lookup ? lookup.chosen : present, copy));
    }

    @Override
    public @Nullable Exchange aggregate(@Nullable Exchange result, Exchange part) {
        return aggregate(result, part, part);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Two parts can fail with equal failures.
    public @Nullable Exchange aggregate(@Nullable Exchange result, Exchange part, Exchange input) {
        part.setProperty(ExchangePropertyKey.AGGREGATION_STRATEGY, lookup.chosen);
        TrackedExchange copy = lookup.copy;
        Exchange next;
        try {
            next = strategy == null ? result : strategy.aggregate(result, part, input);
        } catch (Error e) {
            // On a thread of the EIP's own, it would leave the Exchange unfinished.
            copy.attempt.fail(new Failure(e, false));
            throw endWith(new Failure(e, true), input);
        }
        Failure failure = Failure.of(part);
        if (failure == null && copy.scope.result() != null) {
            copy.madeIn().crossOff(noted -> noted == copy.scope.result());
        } else if (failure != null && copy.isPart) {
            throw endWith(failure, input);
        }
        return next;
    }

    /** Camel ends the split when its strategy throws, and sets that exception on the input. */
    private static RuntimeException endWith(Failure failure, Exchange input) {
        failure.passTo(input);
        return rethrow(input.getException() == null ? new RollbackExchangeException(input) : input.getException());
    }

    /** Throws a checked exception as it is, so that doCatch and onException see what the part threw. */
    @SuppressWarnings("unchecked")
    private static <T extends Exception> RuntimeException rethrow(Exception exception) throws T {
        throw (T) exception;
    }

    /** What it throws would leave the Exchange unfinished too. */
    @Override
    public void onCompletion(@Nullable Exchange result, Exchange input) {
        try {
            if (strategy != null) {
                strategy.onCompletion(result, input);
            }
        } catch (RuntimeException e) {
            lookup.copy.madeIn().note(new Failure(e, false));
        } catch (Error e) {
            lookup.copy.attempt.fail(new Failure(e, false));
        }
    }

    /** Answers for any processor. To whoever copies it, it is the map that it stands in for. */
    private static final class Lookup extends AbstractMap<Object, Object> {
        private final @Nullable Map<?, ?> chosen;
        private final TrackedExchange copy;

        Lookup(@Nullable Map<?, ?> chosen, TrackedExchange copy) {
            this.chosen = chosen;
            this.copy = copy;
        }

        @Override
        public @Nullable Object get(Object processor) {
            Object own = chosen == null ? null : chosen.get(processor);
            if (own == null && processor instanceof MulticastProcessor multicast) {
                own = multicast.getAggregationStrategy();
            }
            return new WatchedStrategy((AggregationStrategy) own, this);
        }

        @Override
        public Set<Map.Entry<Object, Object>> entrySet() {
            return (chosen == null ? new HashMap<Object, Object>() : new HashMap<Object, Object>(chosen)).entrySet();
        }
    }
}
