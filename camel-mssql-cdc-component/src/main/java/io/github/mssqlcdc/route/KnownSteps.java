package io.github.mssqlcdc.route;

import java.util.Set;
import org.apache.camel.Processor;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.SagaDefinition;
import org.apache.camel.spi.IdAware;
import org.jspecify.annotations.Nullable;

/** The EIPs that the consumer knows how to wait for. Any other EIP is refused. {@link UnsafeSteps} refuses some of their options. */
final class KnownSteps {

    /** By their names in Camel's catalog, from Camel 4.8 on. */
    static final Set<String> EIPS = words("""
            bean choice circuitBreaker claimCheck convertBodyTo convertHeaderTo convertVariableTo delay doCatch doFinally doTry
            dynamicRouter enrich filter idempotentConsumer intercept interceptFrom interceptSendToEndpoint kamelet langChain4j
            loadBalance log loop marshal multicast onCompletion onException onFallback otherwise pausable pipeline policy poll
            pollEnrich process recipientList removeHeader removeHeaders removeProperties removeProperty removeVariable resumable
            rollback routingSlip saga sample script serviceCall setBody setExchangePattern setHeader setHeaders setProperty
            setVariable setVariables sort split step stop threads throttle throwException to toD tokenizer transacted transform
            transformDataType unmarshal validate when whenSkipSendToEndpoint wireTap
            """);

    /** The EIPs that have been looked at, and that are refused whatever their options. */
    static final Set<String> REFUSED = words("a2aSubTask aggregate resequence");

    static final String CAMEL = "org.apache.camel.";
    static final String CIRCUIT_BREAKER = "component.resilience4j.ResilienceProcessor";

    /** Camel discards the definition of an interceptor, so the steps inside an interceptor are known by their classes. */
    static final Set<String> PROCESSORS = words(CIRCUIT_BREAKER + """
             component.bean.BeanProcessor
            processor.ChoiceProcessor processor.ClaimCheckProcessor processor.Delayer processor.DynamicRouter processor.Enricher
            processor.ExchangePatternProcessor processor.FilterProcessor processor.LogProcessor processor.LoopProcessor
            processor.MulticastProcessor processor.Pipeline processor.PollEnricher processor.PollProcessor processor.RecipientList
            processor.RemoveHeaderProcessor processor.RemoveHeadersProcessor processor.RemovePropertiesProcessor
            processor.RemovePropertyProcessor processor.RemoveVariableProcessor processor.RollbackProcessor processor.RoutingSlip
            processor.SamplingThrottler processor.ScriptProcessor processor.SendDynamicProcessor processor.SendProcessor
            processor.SetBodyProcessor processor.SetHeaderProcessor processor.SetHeadersProcessor processor.SetPropertyProcessor
            processor.SetVariableProcessor processor.SetVariablesProcessor processor.SortProcessor processor.Splitter
            processor.StepProcessor processor.StopProcessor processor.ThreadsProcessor processor.ThrowExceptionProcessor
            processor.TotalRequestsThrottler processor.ConcurrentRequestsThrottler processor.TransformProcessor
            processor.TryProcessor processor.WireTapProcessor processor.idempotent.IdempotentConsumer
            processor.loadbalancer.FailOverLoadBalancer processor.loadbalancer.RandomLoadBalancer
            processor.loadbalancer.RoundRobinLoadBalancer processor.loadbalancer.StickyLoadBalancer
            processor.loadbalancer.TopicLoadBalancer support.processor.ConvertBodyProcessor support.processor.ConvertHeaderProcessor
            support.processor.ConvertVariableProcessor support.processor.DelegateAsyncProcessor
            support.processor.DelegateSyncProcessor support.processor.MarshalProcessor
            support.processor.PredicateValidatingProcessor support.processor.UnmarshalProcessor
            """);

    private static final String UNKNOWN = " is a step that mssql-cdc does not know how to wait for. ";

    private KnownSteps() {}

    private static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+"));
    }

    /** Null for a known EIP. */
    static @Nullable String problem(ProcessorDefinition<?> step) {
        // A saga does not give its own name.
        String eip = step instanceof SagaDefinition ? "saga" : step.getShortName();
        String name = eip + (step.getId() == null ? "" : " (id " + step.getId() + ")");
        return EIPS.contains(eip) || UnsafeSteps.holdsChanges(step)
                ? null
                : name + UNKNOWN + "Remove the step. If the branch is allowed to lose changes, put it behind wireTap.";
    }

    /** Null for a known step inside an interceptor. */
    static @Nullable String problemInInterceptor(Processor step) {
        String type = step.getClass().getName();
        return type.startsWith(CAMEL) && PROCESSORS.contains(type.substring(CAMEL.length()))
                ? null
                : type + " inside an interceptor" + UNKNOWN
                        + "Move the step to a route of its own, and send there with direct:.";
    }

    static boolean isCircuitBreaker(Processor step, Set<String> circuitBreakerIds) {
        return step.getClass().getName().equals(CAMEL + CIRCUIT_BREAKER)
                || (step instanceof IdAware named && circuitBreakerIds.contains(named.getId()));
    }
}
