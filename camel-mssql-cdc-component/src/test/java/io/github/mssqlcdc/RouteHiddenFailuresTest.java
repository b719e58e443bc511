package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.builder.Builder;
import org.apache.camel.model.CircuitBreakerDefinition;
import org.apache.camel.support.SynchronizationAdapter;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Camel, or a step, drops the failure, so that the Exchange ends as if all had gone well. */
class RouteHiddenFailuresTest extends RouteScenario {
    static Stream<Named<Consumer<RouteScenario>>> hiding() {
        return Stream.of(
                shape(
                        "duplicates are dropped, and the rest is written in bulk",
                        t -> t.writeFreshInBulk(t.cdc(BATCH), new MemoryIdempotentRepository(), true)),
                shape(
                        "the same, with keys that are not eager",
                        t -> t.writeFreshInBulk(t.cdc(BATCH), new MemoryIdempotentRepository(), false)),
                shape("the same, with an interceptor", t -> {
                    t.routes.intercept().process(t.other);
                    t.writeFreshInBulk(t.cdc(BATCH), new MemoryIdempotentRepository(), true);
                }),
                shape("the same, inside Camel's redelivery", t -> {
                    t.cdc(BATCH)
                            .errorHandler(t.routes
                                    .defaultErrorHandler()
                                    .maximumRedeliveries(3)
                                    .redeliveryDelay(1))
                            .to("direct:bulk");
                    t.writeFreshInBulk(
                            t.routes.from("direct:bulk").errorHandler(t.routes.noErrorHandler()),
                            new MemoryIdempotentRepository(),
                            true);
                }),
                shape(
                        "idempotentConsumer in a split in a transaction",
                        t -> t.cdc(BATCH)
                                .transacted("transactions")
                                .split(BODY)
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .process(t.sink)),
                shape(
                        "markRollbackOnlyLast in a transaction",
                        t -> t.cdc()
                                .transacted("transactions")
                                .process(t.sink::write)
                                .filter(t.sink::fails)
                                .markRollbackOnlyLast()),
                shape("onException without handled calls a route that handles its own failure", t -> {
                    t.cdc()
                            .onException(Exception.class)
                            .to("direct:alert")
                            .end()
                            .process(t.sink);
                    t.routes
                            .from("direct:alert")
                            .onException(Exception.class)
                            .handled(true)
                            .end()
                            .throwException(new IOException());
                }),
                shape(
                        "onException without handled removes the properties",
                        t -> t.cdc()
                                .onException(Exception.class)
                                .removeProperties("*")
                                .end()
                                .process(t.sink)),
                shape(
                        "onException without handled has a fallback",
                        t -> t.cdc()
                                .onException(Exception.class)
                                .circuitBreaker()
                                .resilience4jConfiguration()
                                .slidingWindowSize(1)
                                .minimumNumberOfCalls(1)
                                .end()
                                .throwException(new IOException())
                                .onFallback()
                                .process(t.other)
                                .end()
                                .end()
                                .process(t.sink)),
                shape("doFinally fails after a route has handled another failure", t -> {
                    t.cdc().doTry().to("direct:handles").doFinally().to("direct:retries");
                    t.routes
                            .from("direct:handles")
                            .onException(Exception.class)
                            .handled(true)
                            .end()
                            .throwException(new IOException());
                    t.routes
                            .from("direct:retries")
                            .onException(IOException.class)
                            .handled(true)
                            .end()
                            .process(t.sink);
                }),
                shape(
                        "a template's result is not inspected",
                        t -> t.cdc()
                                .process(exchange -> exchange.getContext()
                                        .createProducerTemplate()
                                        .send(
                                                "seda:sink",
                                                sent -> sent.getMessage()
                                                        .setBody(exchange.getMessage()
                                                                .getBody())))),
                shape(
                        "a template sends a copy to direct",
                        t -> t.cdc()
                                .process(exchange -> exchange.getContext()
                                        .createProducerTemplate()
                                        .send("direct:sink", exchange.copy()))),
                shape(
                        "a later step clears the exception",
                        t -> t.cdc()
                                .process(exchange -> exchange.getContext()
                                        .createProducerTemplate()
                                        .send("direct:sink", exchange)
                                        .setException(null))),
                shape("a circuit breaker ignores the exception", t -> {
                    CircuitBreakerDefinition breaker = t.cdc().circuitBreaker();
                    breaker.resilience4jConfiguration()
                            .setIgnoreExceptions(List.of(IllegalStateException.class.getName()));
                    breaker.process(t.sink);
                }),
                shape("an open circuit breaker with an interceptor", t -> {
                    t.routes.intercept().process(t.other);
                    t.cdc()
                            .circuitBreaker()
                            .resilience4jConfiguration()
                            .slidingWindowSize(1)
                            .minimumNumberOfCalls(1)
                            .waitDurationInOpenState(1)
                            .end()
                            .process(t.sink);
                }),
                shape("doCatch takes the failure of one branch, and not that of the other", t -> {
                    t.cdc().doTry().to("direct:both").doCatch(IOException.class);
                    t.failInTwoWays();
                }),
                shape("so does doCatch after an onException that only looks at the failure", t -> {
                    t.cdc().doTry().to("direct:looks").doCatch(IOException.class);
                    t.routes
                            .from("direct:looks")
                            .onException(Exception.class)
                            .process(t.other)
                            .end()
                            .to("direct:both");
                    t.failInDoFinally();
                }),
                shape("so does a failover", t -> {
                    t.cdc().loadBalance().failover(IOException.class).to("direct:both", "direct:other");
                    t.failInTwoWays();
                }),
                shape(
                        "doCatch takes the failure of one branch, and the other rolls back",
                        t -> t.cdc()
                                .doTry()
                                .multicast()
                                .process(t::rollBackInsteadOfThrowing)
                                .throwException(new IOException())
                                .end()
                                .endDoTry()
                                .doCatch(Exception.class)),
                shape("onException takes a failure that has hidden the failure of doFinally", t -> {
                    t.cdc().onException(IOException.class).handled(true).end().to("direct:both");
                    t.failInDoFinally();
                }),
                shape(
                        "onCompletion before the consumer rolls back",
                        t -> t.cdc()
                                .onCompletion()
                                .modeBeforeConsumer()
                                .process(t::rollBackInsteadOfThrowing)
                                .end()
                                .process(t.other)),
                shape(
                        "a failover whose branch has a dead letter endpoint that is down",
                        t -> t.cdc()
                                .errorHandler(t.routes.deadLetterChannel("direct:down"))
                                .loadBalance()
                                .failover(IOException.class)
                                .process(t.sink)
                                .process(t.other)),
                shape("a detour to seda before seda", t -> {
                    t.routes.interceptSendToEndpoint("seda:sink").to("seda:other");
                    t.cdc().to("seda:sink");
                }),
                shape("a detour to seda in place of seda", t -> {
                    t.routes
                            .interceptSendToEndpoint("seda:unread")
                            .skipSendToOriginalEndpoint()
                            .to("seda:sink");
                    t.cdc().to("seda:unread");
                }),
                shape(
                        "an Error in a parallel aggregation strategy",
                        t -> t.cdc()
                                .multicast(
                                        (old, next) -> {
                                            t.errInsteadOfThrowing(next);
                                            return next;
                                        },
                                        true)
                                .process(t.other)),
                shape(
                        "an Error between two steps on another thread",
                        t -> t.cdc()
                                .threads(1)
                                .loopDoWhile(exchange -> {
                                    if (exchange.getProperty(Exchange.LOOP_INDEX) == null) {
                                        return true;
                                    }
                                    t.errInsteadOfThrowing(exchange);
                                    return false;
                                })
                                .process(t.other)),
                shape("toD beside an unrelated route that aggregates", t -> {
                    t.cdc().toD("direct:statistics/${header.cdcTable}");
                    t.routes.from("direct:statistics/counter").process(t.sink);
                }),
                shape(
                        "a parallel onCompletion for failures only",
                        t -> t.cdc()
                                .onCompletion()
                                .onFailureOnly()
                                .parallelProcessing()
                                .to("direct:statistics")
                                .end()
                                .process(t.sink)),
                shape(
                        "a callback of the route's own fails",
                        t -> t.cdc()
                                .process(exchange -> exchange.getExchangeExtension()
                                        .addOnCompletion(new SynchronizationAdapter() {
                                            @Override
                                            public void onComplete(Exchange completed) {
                                                t.sink.process(completed);
                                            }
                                        }))),
                shape("a saga", t -> t.saga().compensation("direct:other").to("seda:sink")));
    }

    @ParameterizedTest
    @MethodSource("hiding")
    void allEightArriveInOrder(Consumer<RouteScenario> shape) {
        build(shape);

        runToTheEnd();

        assertAllEightArrived();
    }

    /** A crash at that moment would otherwise lose the group. */
    @Test
    void noKeyIsStoredUntilTheWholeGroupIsDone() {
        MemoryIdempotentRepository keys = new MemoryIdempotentRepository();
        List<Integer> keysAtTheWrite = new CopyOnWriteArrayList<>();
        build(t -> t.cdc(BATCH)
                .split(BODY)
                .idempotentConsumer(EVENT_ID, keys)
                .eager(false)
                .process(other)
                .end()
                .end()
                .process(exchange -> keysAtTheWrite.add(keys.getCacheSize())));
        context.start();

        awaitCheckpointAt(db.maxLsn() + "-80000000");

        assertThat(keysAtTheWrite).containsExactly(0);
        assertThat(keys.getCacheSize()).isEqualTo(8);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKeyThatRepeatsInsideAGroupIsStillADuplicate(boolean eager) {
        build(t -> t.cdc(BATCH)
                .split(BODY)
                .idempotentConsumer(Builder.header(MssqlCdcConstants.KEY), new MemoryIdempotentRepository())
                .eager(eager)
                .process(sink));

        runToTheEnd();

        assertThat(sink.values).containsExactly(1);
    }
}
