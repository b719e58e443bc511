package io.github.mssqlcdc.route;

import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Processor;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.OnCompletionDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ResequenceDefinition;
import org.apache.camel.model.SagaDefinition;
import org.apache.camel.processor.DynamicRouter;
import org.apache.camel.processor.Enricher;
import org.apache.camel.processor.MulticastProcessor;
import org.apache.camel.processor.RecipientList;
import org.apache.camel.processor.Resequencer;
import org.apache.camel.processor.RoutingSlip;
import org.apache.camel.processor.SendDynamicProcessor;
import org.apache.camel.processor.Splitter;
import org.apache.camel.processor.StreamResequencer;
import org.apache.camel.processor.ThreadsProcessor;
import org.apache.camel.processor.aggregate.AggregateProcessor;
import org.apache.camel.processor.aggregate.ShareUnitOfWorkAggregationStrategy;
import org.apache.camel.processor.aggregate.UseLatestAggregationStrategy;
import org.apache.camel.processor.aggregate.UseOriginalAggregationStrategy;
import org.apache.camel.processor.idempotent.IdempotentConsumer;
import org.apache.camel.spi.IdAware;
import org.apache.camel.support.CamelContextHelper;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.jspecify.annotations.Nullable;

/** The steps that can lose a change whatever the consumer does, each with its safe form. */
final class UnsafeSteps {
    static final String PARALLEL_SPLIT =
            " with parallelProcessing reorders the changes of a group. Remove parallelProcessing, or use the concurrency option in place of groupBy.";

    static final String LEAVES_TRANSACTION =
            " would run on another thread, outside the transaction of transacted=true. ";

    private UnsafeSteps() {}

    /** Null for a step that keeps to the transaction. */
    static @Nullable String outsideTransaction(Processor step) {
        if (step instanceof ThreadsProcessor) {
            return name("threads", step) + LEAVES_TRANSACTION + "Remove it.";
        }
        if ((step instanceof MulticastProcessor multicast && multicast.isParallelProcessing())
                || (step instanceof RecipientList list && list.isParallelProcessing())) {
            return name(eip(step), step) + " with parallelProcessing" + LEAVES_TRANSACTION + "Remove that option.";
        }
        return step instanceof IdempotentConsumer
                ? name("idempotentConsumer", step)
                        + " would keep the key of a change whose commit fails, and then drop the change. Remove the step: with transacted=true no change is written twice."
                : null;
    }

    /**
     * Returns null for a safe step.
     *
     * @param grouped whether the Exchange that reaches the step holds several changes
     */
    static @Nullable String problem(CamelContext context, Processor step, boolean grouped) {
        if (step instanceof AggregateProcessor) {
            return name("aggregate", step) + " holds changes after their Exchanges have finished. To batch changes, use"
                    + " groupBy=batch. If the branch is allowed to lose changes, as for statistics, put it behind wireTap.";
        }
        if (step instanceof Resequencer || step instanceof StreamResequencer) {
            return name("resequence", step)
                    + " holds changes after their Exchanges have finished. Remove the step: changes already arrive in commit order.";
        }
        String ignoring = ignoresInvalidEndpoints(step);
        if (ignoring != null) {
            return ignoring
                    + " drops a change whose endpoint cannot be reached. Remove that option, and use doCatch if the"
                    + " endpoint may be left out.";
        }
        if (step instanceof IdempotentConsumer guard) {
            return problem(guard);
        }
        if ((step instanceof MulticastProcessor || step instanceof RecipientList)
                && context.getCamelContextExtension()
                        .getProcessorExchangeFactory()
                        .isPooled()) {
            return name(eip(step), step)
                    + " reuses its copies under camel.main.exchangeFactory=pooled, so mssql-cdc cannot tell when a copy has finished. Remove that setting.";
        }
        if (step instanceof RecipientList list) {
            return problem(
                    name(eip(step), step),
                    list.getTimeout(),
                    list.isShareUnitOfWork() && !list.isStopOnException(),
                    list.getAggregationStrategy());
        }
        if (step instanceof Splitter split && grouped && split.isParallelProcessing()) {
            return name("split", step) + PARALLEL_SPLIT;
        }
        if (step instanceof Splitter split && grouped && split.isShareUnitOfWork()) {
            return name("split", step)
                    + " with shareUnitOfWork hides which change each part belongs to. Remove shareUnitOfWork; a"
                    + " part that fails still fails the whole group.";
        }
        if (step instanceof MulticastProcessor multicast) {
            return problem(
                    name(eip(step), step),
                    multicast.getTimeout(),
                    multicast.isShareUnitOfWork() && !multicast.isStopOnException(),
                    multicast.getAggregationStrategy());
        }
        return null;
    }

    /** The step with the option; null if the step does not have the option. */
    private static @Nullable String ignoresInvalidEndpoints(Processor step) {
        if (step instanceof SendDynamicProcessor send && send.isIgnoreInvalidEndpoint()) {
            return name("toD", step) + " with ignoreInvalidEndpoint";
        }
        if (step instanceof Enricher enrich && enrich.isIgnoreInvalidEndpoint()) {
            return name("enrich", step) + " with ignoreInvalidEndpoint";
        }
        if (step instanceof RecipientList list && list.isIgnoreInvalidEndpoints()) {
            return name("recipientList", step) + " with ignoreInvalidEndpoints";
        }
        return step instanceof RoutingSlip slip && slip.isIgnoreInvalidEndpoints()
                ? name(step instanceof DynamicRouter ? "dynamicRouter" : "routingSlip", step)
                        + " with ignoreInvalidEndpoints"
                : null;
    }

    private static @Nullable String problem(
            String name, long timeout, boolean sharedAndGoesOn, @Nullable AggregationStrategy strategy) {
        if (timeout > 0) {
            return name
                    + " with a timeout reports success while a branch is unfinished. Remove timeout, and set a timeout on the endpoints that the step calls.";
        }
        AggregationStrategy own =
                strategy instanceof ShareUnitOfWorkAggregationStrategy shared ? shared.getDelegate() : strategy;
        boolean keepsFailures = own == null
                || own instanceof UseLatestAggregationStrategy
                || own instanceof UseOriginalAggregationStrategy;
        return sharedAndGoesOn && !keepsFailures
                ? name
                        + " with shareUnitOfWork and an aggregation strategy can drop a branch's failure. Add stopOnException."
                : null;
    }

    private static @Nullable String problem(IdempotentConsumer guard) {
        String name = name("idempotentConsumer", guard);
        if (guard.isEager() && !guard.isRemoveOnFailure()) {
            return name
                    + " with removeOnFailure(false) drops a failed change when it is sent again. Remove that option.";
        }
        if (guard.isCompletionEager()) {
            return name
                    + " with completionEager(true) keeps the key of a change that is then rolled back. Remove that option.";
        }
        return guard.isEager() && !(guard.getIdempotentRepository() instanceof MemoryIdempotentRepository)
                ? name + " stores its key before the change is processed, so it drops that change after a crash. Add"
                        + " eager(false)."
                : null;
    }

    /** The EIPs that {@link #problem(CamelContext, Processor, boolean)} refuses, also inside an interceptor. */
    static boolean holdsChanges(ProcessorDefinition<?> step) {
        return step instanceof AggregateDefinition || step instanceof ResequenceDefinition;
    }

    /** For the options that only a step's definition shows. */
    static @Nullable String problem(CamelContext context, ProcessorDefinition<?> step) {
        if (step instanceof OnCompletionDefinition completion && hasThreads(context, completion)) {
            return "onCompletion with parallelProcessing or an executorService runs after the change counts as done. Remove"
                    + " that option, and use wireTap inside onCompletion for work that the consumer need not wait for.";
        }
        // The type of this option differs between the versions of Camel.
        if (step instanceof SagaDefinition && Endpoints.get(step, "getCompletion") != null) {
            return "saga with a completion endpoint calls that endpoint when the change may already count as done. Send to the endpoint with a step after the saga.";
        }
        return step instanceof SagaDefinition saga
                        && "MANUAL".equalsIgnoreCase(CamelContextHelper.parseText(context, saga.getCompletionMode()))
                ? "saga with completionMode MANUAL can be compensated after the change counts as done. Remove that option."
                : null;
    }

    /** Whether it is an onCompletion that only reports a failure, on another thread. Like a wireTap, it is not waited for. */
    static boolean onlyReportsFailures(CamelContext context, ProcessorDefinition<?> step) {
        return step instanceof OnCompletionDefinition completion
                && hasThreads(context, completion)
                && isOn(context, completion.getOnFailureOnly());
    }

    private static boolean hasThreads(CamelContext context, OnCompletionDefinition completion) {
        return isOn(context, completion.getParallelProcessing())
                || completion.getExecutorServiceRef() != null
                || completion.getExecutorServiceBean() != null;
    }

    private static boolean isOn(CamelContext context, @Nullable String option) {
        return Boolean.TRUE.equals(CamelContextHelper.parseBoolean(context, option));
    }

    static @Nullable String problem(Endpoint endpoint, boolean transacted) {
        if (Endpoints.isQueue(endpoint)) {
            if (transacted) {
                return Endpoints.address(endpoint) + LEAVES_TRANSACTION + "Use direct:.";
            }
            if (Endpoints.has(endpoint, "getWaitStrategy")) {
                return Endpoints.address(endpoint)
                        + " hands on copies of the Exchange that mssql-cdc cannot wait for. Use seda:, or send there with wireTap.";
            }
            if (Boolean.TRUE.equals(Endpoints.option(endpoint, "isDiscardWhenFull"))) {
                return discards(endpoint, "discardWhenFull=true");
            }
            return Boolean.TRUE.equals(Endpoints.option(endpoint, "isDiscardIfNoConsumers"))
                    ? discards(endpoint, "discardIfNoConsumers=true")
                    : null;
        }
        return Boolean.FALSE.equals(Endpoints.option(endpoint, "isFailIfNoConsumers"))
                ? discards(endpoint, "failIfNoConsumers=false")
                : null;
    }

    private static String discards(Endpoint endpoint, String option) {
        return Endpoints.address(endpoint) + " with " + option
                + " discards changes. Remove that option, or send there with wireTap.";
    }

    private static String eip(Processor copying) {
        return copying instanceof RecipientList ? "recipientList" : copying instanceof Splitter ? "split" : "multicast";
    }

    private static String name(String eip, Processor step) {
        return step instanceof IdAware named && named.getId() != null ? eip + " (id " + named.getId() + ")" : eip;
    }
}
