package io.github.mssqlcdc;

import static org.apache.camel.builder.AggregationStrategies.groupedBody;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.format.Group;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.builder.Builder;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The routes that handle a failure. The change is then done. */
class RouteHandlersTest extends RouteScenario {
    static Stream<Named<Consumer<RouteScenario>>> handling() {
        return Stream.of(
                shape(
                        "a dead letter channel",
                        t -> t.cdc()
                                .errorHandler(t.routes.deadLetterChannel("direct:handler"))
                                .process(t.sink)),
                shape("onException after the kamelet EIP", t -> {
                    t.routes.onException(Exception.class).handled(true).process(t.handler);
                    t.routes.routeTemplate("pass").from("kamelet:source").to("kamelet:sink");
                    t.cdc().kamelet("pass").process(t.sink);
                }),
                shape("a failure that is handled inside doFinally", t -> {
                    t.cdc().doTry().process(t.other).doFinally().to("direct:handles");
                    t.routes
                            .from("direct:handles")
                            .errorHandler(t.routes.deadLetterChannel("direct:handler"))
                            .process(t.sink);
                }),
                shape("doCatch after a failure that doFinally has handled", t -> {
                    t.cdc()
                            .doTry()
                            .to("direct:finally")
                            .doCatch(IllegalStateException.class)
                            .process(t.handler);
                    t.routes
                            .from("direct:finally")
                            .doTry()
                            .process(t.sink)
                            .doFinally()
                            .to("direct:catches");
                    t.routes
                            .from("direct:catches")
                            .doTry()
                            .throwException(new IOException())
                            .doCatch(IOException.class)
                            .process(t.other);
                }),
                shape(
                        "an open circuit breaker with a fallback inside onException",
                        t -> t.cdc()
                                .onException(Exception.class)
                                .handled(true)
                                .loop(2)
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
                                .process(t.handler)
                                .end()
                                .process(t.sink)),
                shape(
                        "a dead letter channel for a recipient",
                        t -> t.cdc()
                                .errorHandler(t.routes.deadLetterChannel("direct:handler"))
                                .recipientList(Builder.constant("direct:sink"))),
                shape("a dead letter channel for a routing slip that waits for a reply", t -> {
                    t.cdc()
                            .errorHandler(t.routes.deadLetterChannel("direct:handler"))
                            .routingSlip(Builder.constant("seda:replies?waitForTaskToComplete=Always"));
                    t.seda("replies").errorHandler(t.routes.noErrorHandler()).process(t.sink);
                }),
                shape(
                        "doCatch around seda",
                        t -> t.cdc()
                                .doTry()
                                .to("seda:sink")
                                .doCatch(Exception.class)
                                .process(t.handler)),
                shape("doCatch for both of two failures", t -> {
                    t.cdc().doTry().to("direct:both").doCatch(Exception.class).process(t.handler);
                    t.failInTwoWays();
                }),
                shape("onException for both of two failures", t -> {
                    t.routes
                            .onException(IOException.class, IllegalStateException.class)
                            .handled(true)
                            .process(t.handler);
                    t.cdc().to("direct:both");
                    t.failInDoFinally();
                }),
                shape("a dead letter channel for two failures", t -> {
                    t.cdc()
                            .errorHandler(t.routes.deadLetterChannel("direct:handler"))
                            .to("direct:both");
                    t.failInDoFinally();
                }),
                shape("a failover for two failures", t -> {
                    t.cdc().loadBalance().failover().to("direct:both", "direct:handler");
                    t.failInTwoWays();
                }),
                shape("a dead letter route that shares the keys of idempotentConsumer", t -> {
                    MemoryIdempotentRepository keys = new MemoryIdempotentRepository();
                    t.cdc()
                            .errorHandler(t.routes.deadLetterChannel("direct:dead"))
                            .idempotentConsumer(EVENT_ID, keys)
                            .process(t.sink);
                    t.routes
                            .from("direct:dead")
                            .idempotentConsumer(EVENT_ID, keys)
                            .process(t.handler);
                }),
                shape("a dead letter channel for a template that sends to seda", t -> {
                    t.cdc()
                            .errorHandler(t.routes.deadLetterChannel("direct:handler"))
                            .process(exchange -> exchange.getContext()
                                    .createProducerTemplate()
                                    .sendBody(
                                            "seda:later", exchange.getMessage().getBody()));
                    t.seda("later").delay(10).syncDelayed().process(t.sink);
                }),
                shape("a failover", t -> t.cdc().loadBalance().failover().to("direct:sink", "direct:handler")),
                shape(
                        "enrich with aggregateOnException",
                        t -> t.cdc()
                                .enrich(
                                        "direct:sink",
                                        (old, next) -> {
                                            if (next.isFailed()) {
                                                t.handled.add(next.getMessage().getBody());
                                            }
                                            return old;
                                        },
                                        true)),
                shape("a dead letter route that handles a failure of its own", t -> {
                    t.cdc()
                            .errorHandler(t.routes.deadLetterChannel("direct:dead"))
                            .process(t.sink);
                    t.routes
                            .from("direct:dead")
                            .doTry()
                            .to("direct:sink")
                            .doCatch(Exception.class)
                            .process(t.handler);
                }),
                shape("a dead letter channel behind seda", t -> {
                    t.routes.errorHandler(t.routes.deadLetterChannel("direct:handler"));
                    t.cdc().to("seda:other", "seda:sink");
                }),
                shape(
                        "doCatch around multicast",
                        t -> t.cdc()
                                .doTry()
                                .multicast(LATEST)
                                .to("direct:sink", "direct:other")
                                .end()
                                .endDoTry()
                                .doCatch(IllegalStateException.class)
                                .process(t.handler)),
                shape(
                        "doCatch around split",
                        t -> t.cdc(BATCH)
                                .doTry()
                                .split(BODY)
                                .process(t.sink)
                                .end()
                                .endDoTry()
                                .doCatch(IllegalStateException.class)
                                .process(t.handler)),
                shape(
                        "doCatch around split with stopOnException",
                        t -> t.cdc(BATCH)
                                .doTry()
                                .split(BODY, groupedBody())
                                .stopOnException()
                                .process(t.sink)
                                .end()
                                .endDoTry()
                                .doCatch(IllegalStateException.class)
                                .process(t.handler)),
                shape(
                        "doCatch around split in a transaction",
                        t -> t.cdc(BATCH)
                                .process(exchange ->
                                        exchange.getExchangeExtension().setTransacted(true))
                                .doTry()
                                .split(BODY)
                                .process(t.sink)
                                .end()
                                .endDoTry()
                                .doCatch(IllegalStateException.class)
                                .process(t.handler)),
                shape(
                        "idempotentConsumer around doCatch around split",
                        t -> t.cdc(BATCH)
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .doTry()
                                .split(BODY)
                                .process(t.sink)
                                .end()
                                .endDoTry()
                                .doCatch(IllegalStateException.class)
                                .process(t.handler)),
                shape(
                        "split with stopOnException and a dead letter channel",
                        t -> t.cdc(BATCH)
                                .errorHandler(t.routes.deadLetterChannel("direct:handler"))
                                .split(BODY)
                                .stopOnException()
                                .process(t.sink)),
                shape(
                        "a strategy that clears the exception",
                        t -> t.cdc(BATCH)
                                .split(BODY, (old, next) -> {
                                    if (next.getException() != null) {
                                        t.handled.add(next.getMessage().getBody());
                                        next.setException(null);
                                    }
                                    return next;
                                })
                                .process(t.sink)),
                shape(
                        "a circuit breaker's fallback",
                        t -> t.cdc()
                                .circuitBreaker()
                                .process(t.sink)
                                .onFallback()
                                .process(t.handler)));
    }

    @ParameterizedTest
    @MethodSource("handling")
    void aHandledFailureIsDoneAndTheOthersArriveOnce(Consumer<RouteScenario> shape) {
        sink.failures.set(Integer.MAX_VALUE);
        build(shape);
        runToTheEnd();
        assertThat(sink.values).containsExactly(1, 2, 3, 5, 6, 7, 8);
        assertThat(handled).hasSize(1);
    }

    @Test
    void partsThatCannotBeToldApartGoAgainOneByOneAfterAHandledFailure() {
        sink.failures.set(Integer.MAX_VALUE);
        build(t -> t.cdc(BATCH)
                .process(RouteScenario::keepCopiesOfRows)
                .doTry()
                .split(BODY)
                .process(this::record)
                .process(t.sink)
                .end()
                .endDoTry()
                .doCatch(IllegalStateException.class));
        runToTheEnd();
        assertThat(sink.values).containsExactly(1, 2, 3, 1, 2, 3, 5, 6, 7, 8);
        assertThat(events().subList(0, 4)).extracting(Received::id).containsOnlyNulls();
        assertThat(events().subList(4, 12))
                .extracting(Received::id)
                .doesNotHaveDuplicates()
                .isSorted();
    }

    @Test
    void aCheckForDuplicatesDoesNotKeepAGroupWhoseRestIsStillToCome() {
        sink.failures.set(Integer.MAX_VALUE);
        AtomicInteger groups = new AtomicInteger();
        build(t -> t.cdc(BATCH)
                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                .process(exchange -> {
                    if (groups.incrementAndGet() == 2) {
                        throw new IllegalArgumentException("The rest of the group fails once");
                    }
                })
                .doTry()
                .split(BODY)
                .process(t.sink)
                .end()
                .endDoTry()
                .doCatch(IllegalStateException.class));
        runToTheEnd();
        assertThat(sink.values).endsWith(5, 6, 7, 8);
    }

    @Test
    void aStepBeforeTheSplitEndsOnTheNewestValueToo() {
        sink.failures.set(Integer.MAX_VALUE);
        build(t -> t.cdc(BATCH)
                .process(this::record)
                .process(exchange -> exchange.getMessage()
                        .getBody(Group.class)
                        .removeIf(change -> ((Row) change.get("after")).get("v").equals(2)))
                .doTry()
                .split(BODY)
                .process(t.sink)
                .end()
                .endDoTry()
                .doCatch(IllegalStateException.class));
        runToTheEnd();
        assertThat(events()).extracting(change -> change.row().get("v")).endsWith(2, 3, 4, 5, 6, 7, 8);
        assertThat(sink.values).endsWith(5, 6, 7, 8);
    }

    @Test
    void aPartHasTheHeadersThatItsChangeWouldHaveAlone() {
        build(t ->
                t.cdc(BATCH).setHeader("own", Builder.constant(1)).split(BODY).process(this::record));
        runToTheEnd();
        List<Received> parts = events();
        received.clear();
        start("counter?checkpointName=alone");
        List<Received> alone = awaitEvents(8);
        for (int i = 0; i < 8; i++) {
            Map<String, Object> expected = new ConcurrentHashMap<>(alone.get(i).headers());
            String id = (String) ((Map<?, ?>) parts.get(i).body()).get("id");
            expected.putAll(Map.of("own", 1, MssqlCdcConstants.EVENT_ID, id, "cdcEventId", id));
            assertThat(parts.get(i).headers()).isEqualTo(expected);
        }
    }
}
