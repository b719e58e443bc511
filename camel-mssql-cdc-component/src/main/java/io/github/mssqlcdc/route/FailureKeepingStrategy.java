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
 * Wraps the aggregation strategy of a split, a multicast or a recipient list, so that a part's failure reaches the result. Most
 * strategies never look at it. One that clears the part's exception has handled it.
 */
final class FailureKeepingStrategy implements AggregationStrategy {
    private final @Nullable AggregationStrategy strategy;
    private final boolean stopOnFailure;
    private final @Nullable Map<?, ?> chosen;

    private FailureKeepingStrategy(
            @Nullable AggregationStrategy strategy, boolean stopOnFailure, @Nullable Map<?, ?> chosen) {
        this.strategy = strategy;
        this.stopOnFailure = stopOnFailure;
        this.chosen = chosen;
    }

    /**
     * Call when a copy has finished. Before Camel aggregates one, it looks in a property of the copy for the strategy to use.
     *
     * @param stopOnFailure whether the later parts must not run after this one has failed
     */
    static void install(Exchange copy, boolean stopOnFailure) {
        Map<?, ?> present = copy.getProperty(ExchangePropertyKey.AGGREGATION_STRATEGY, Map.class);
        copy.setProperty(
                ExchangePropertyKey.AGGREGATION_STRATEGY,
                new Lookup(present instanceof Lookup lookup ? lookup.chosen : present, stopOnFailure));
    }

    @Override
    public @Nullable Exchange aggregate(@Nullable Exchange result, Exchange part) {
        return aggregate(result, part, part);
    }

    @Override
    public @Nullable Exchange aggregate(@Nullable Exchange result, Exchange part, Exchange input) {
        part.setProperty(ExchangePropertyKey.AGGREGATION_STRATEGY, chosen);
        Failure earlier = result == null ? null : Failure.of(result);
        Exchange next = strategy == null ? result : strategy.aggregate(result, part, input);
        Failure failure = earlier == null ? Failure.of(part) : earlier;
        if (failure == null) {
            return next;
        }
        if (stopOnFailure) {
            // Camel ends the split when its strategy throws, and sets that exception on the input.
            failure.passTo(input);
            FailureKeepingStrategy.<RuntimeException>rethrow(
                    input.getException() == null ? new RollbackExchangeException(input) : input.getException());
        }
        next = next == null ? part : next;
        if (Failure.of(next) == null) {
            failure.passTo(next);
        }
        return next;
    }

    /** Throws a checked exception as it is, so that doCatch and onException see what the part threw. */
    @SuppressWarnings("unchecked")
    private static <T extends Exception> void rethrow(Exception exception) throws T {
        throw (T) exception;
    }

    /** Answers for any processor. To whoever copies it, it is the map that it stands in for. */
    private static final class Lookup extends AbstractMap<Object, Object> {
        private final @Nullable Map<?, ?> chosen;
        private final boolean stopOnFailure;

        Lookup(@Nullable Map<?, ?> chosen, boolean stopOnFailure) {
            this.chosen = chosen;
            this.stopOnFailure = stopOnFailure;
        }

        @Override
        public @Nullable Object get(Object processor) {
            Object own = chosen == null ? null : chosen.get(processor);
            if (own == null && processor instanceof MulticastProcessor multicast) {
                own = multicast.getAggregationStrategy();
            }
            return new FailureKeepingStrategy((AggregationStrategy) own, stopOnFailure, chosen);
        }

        @Override
        public Set<Map.Entry<Object, Object>> entrySet() {
            return (chosen == null ? new HashMap<Object, Object>() : new HashMap<Object, Object>(chosen)).entrySet();
        }
    }

    @Override
    public void onCompletion(@Nullable Exchange result, Exchange input) {
        if (strategy != null) {
            strategy.onCompletion(result, input);
        }
    }
}
