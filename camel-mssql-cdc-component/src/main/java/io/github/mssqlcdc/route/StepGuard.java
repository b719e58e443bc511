package io.github.mssqlcdc.route;

import io.github.mssqlcdc.support.Savepoints;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Channel;
import org.apache.camel.Exchange;
import org.apache.camel.Navigate;
import org.apache.camel.Processor;
import org.apache.camel.processor.Enricher;
import org.apache.camel.processor.FatalFallbackErrorHandler;
import org.apache.camel.processor.SendProcessor;
import org.apache.camel.processor.errorhandler.RedeliveryErrorHandler;
import org.apache.camel.processor.idempotent.IdempotentConsumer;
import org.apache.camel.processor.loadbalancer.FailOverLoadBalancer;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** Runs around one step of a route, inside its error handler, as a {@link StepCall}. It does nothing for an Exchange that is not a change's. */
final class StepGuard extends DelegateAsyncProcessor {

    /** What a step does with the failures inside it. */
    enum Role {
        PLAIN,
        /** It tries its next branch. */
        FAILOVER,
        /** It runs its fallback. */
        CIRCUIT_BREAKER,
        /** An enrich that lets its strategy decide. */
        AGGREGATES_ON_EXCEPTION,
        /** It is no step, but all the steps of an onException. */
        ON_EXCEPTION
    }

    final Role role;
    final @Nullable IdempotentConsumer idempotent;
    /** Null for what needs no savepoints of its own. */
    final Savepoints.@Nullable Handling handling;

    /** The classes of the exceptions that the step handles, if its role is to handle any. */
    final Set<String> takes;

    private final @Nullable Channel channel;
    private final Set<Channel> children;

    private StepGuard(Processor output, Channel channel, boolean circuitBreaker) {
        super(output);
        Processor step = channel.getNextProcessor();
        this.channel = channel;
        this.children = channelsIn(step).collect(Collectors.toSet());
        this.takes = step instanceof FailOverLoadBalancer failover
                ? ExceptionClauses.namesOf(failover.getExceptions())
                : ExceptionClauses.ANY;
        this.role = circuitBreaker ? Role.CIRCUIT_BREAKER : roleOf(step);
        this.idempotent = step instanceof IdempotentConsumer found ? found : null;
        this.handling = FailureHandlers.at(channel);
    }

    private StepGuard(Processor handler) {
        super(handler);
        this.channel = null;
        this.children = Set.of();
        this.takes = ExceptionClauses.ANY;
        this.role = Role.ON_EXCEPTION;
        this.idempotent = null;
        this.handling = null;
    }

    private static Stream<Channel> channelsIn(Object node) {
        if (node instanceof Channel found) {
            return Stream.of(found);
        }
        return node instanceof Navigate<?> parent && parent.hasNext()
                ? parent.next().stream().flatMap(StepGuard::channelsIn)
                : Stream.empty();
    }

    /** Whether that step is one of this step's own. The steps of an interceptor run inside this step too, before the step itself. */
    boolean hasChild(StepGuard inner) {
        return inner.channel != null && children.contains(inner.channel);
    }

    boolean hasFixedEndpoint() {
        return channel != null && channel.getNextProcessor() instanceof SendProcessor;
    }

    private static Role roleOf(Processor step) {
        if (step instanceof Enricher enrich && enrich.isAggregateOnException()) {
            return Role.AGGREGATES_ON_EXCEPTION;
        }
        return step instanceof FailOverLoadBalancer ? Role.FAILOVER : Role.PLAIN;
    }

    /** Routes are built before a consumer starts, so the guard is put into the step's channel afterwards, once. */
    static synchronized void install(Channel channel, boolean circuitBreaker) {
        Processor output = channel.getOutput() instanceof RedeliveryErrorHandler handler
                ? handler.getOutput()
                : channel.getOutput();
        if (output == null || output instanceof StepGuard) {
            return;
        }
        StepGuard guard = new StepGuard(output, channel, circuitBreaker);
        if (ServiceHelper.isStarted(channel)) {
            guard.start();
        }
        if (channel.getOutput() instanceof RedeliveryErrorHandler handler) {
            handler.changeOutput(guard);
        } else {
            channel.setErrorHandler(guard);
            ((DelegateAsyncProcessor) channel).setProcessor(guard);
        }
    }

    /** Guards the steps of an onException as a whole. */
    static synchronized void install(FatalFallbackErrorHandler handler) {
        if (!(handler.getProcessor() instanceof StepGuard)) {
            StepGuard guard = new StepGuard(handler.getProcessor());
            if (handler.isStarted()) {
                guard.start();
            }
            handler.setProcessor(guard);
        }
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        Scope outer = Scope.of(exchange);
        return outer == null
                ? StepCall.runUntracked(processor, exchange, callback)
                : new StepCall(this, outer.innermostOpen(), exchange, callback).run(processor);
    }
}
