package io.github.mssqlcdc;

import static org.apache.camel.builder.AggregationStrategies.groupedBody;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.builder.Builder;
import org.apache.camel.impl.engine.PooledExchangeFactory;
import org.apache.camel.impl.engine.PooledProcessorExchangeFactory;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every EIP that copies, defers or swallows an Exchange, with nothing that handles the failure. */
@Tag("slow")
class RouteShapesTest extends RouteScenario {
    static Stream<Named<Consumer<RouteScenario>>> delivering() {
        return Stream.of(
                shape("seda twice", t -> t.cdc().to("seda:other").to("seda:sink")),
                shape("seda behind seda", t -> {
                    t.cdc().to("seda:first");
                    t.seda("first").to("seda:other").to("seda:sink");
                }),
                shape("seda into itself", t -> {
                    t.cdc().to("seda:again");
                    t.queuedTwice();
                }),
                shape("a step after seda has its own body", t -> {
                    t.cdc().to("seda:changes").process(t.sink);
                    t.seda("changes").setBody(Builder.constant("another"));
                }),
                shape(
                        "seda that never waits",
                        t -> t.cdc().to("seda:other").to("seda:sink?waitForTaskToComplete=Never&timeout=1")),
                shape("seda that replies", t -> t.cdc().to("seda:other").to(ExchangePattern.InOut, "seda:sink")),
                shape("multipleConsumers", t -> {
                    t.cdc().to("seda:all?multipleConsumers=true");
                    t.seda("all?multipleConsumers=true").process(t.sink);
                    t.seda("all?multipleConsumers=true").process(t.other);
                }),
                shape("multipleConsumers that reply", t -> {
                    t.cdc().to("seda:all?multipleConsumers=true&waitForTaskToComplete=Always");
                    t.seda("all?multipleConsumers=true").process(t.sink);
                    t.seda("all?multipleConsumers=true").process(t.other);
                }),
                shape(
                        "removeProperties, then seda",
                        t -> t.cdc().removeProperties("*").removeHeaders("*").to("seda:other", "seda:sink")),
                shape("toD seda", t -> t.cdc().to("seda:other").toD("seda:${header.none}sink")),
                shape(
                        "a template sends to seda",
                        t -> t.cdc()
                                .to("seda:other")
                                .process(exchange -> exchange.getContext()
                                        .createProducerTemplate()
                                        .send("seda:sink", exchange))),
                shape("multicast to seda", t -> t.cdc().multicast().to("seda:other", "seda:sink")),
                shape(
                        "parallel multicast",
                        t -> t.cdc()
                                .multicast()
                                .parallelProcessing()
                                .stopOnException()
                                .to("seda:sink", "seda:other")),
                shape(
                        "multicast that keeps the last",
                        t -> t.cdc().multicast(LATEST).to("direct:sink", "direct:other")),
                shape(
                        "parallel multicast that keeps the first",
                        t -> t.cdc().multicast(FIRST, true).to("direct:other", "direct:sink")),
                shape("recipientList to seda", t -> t.cdc().recipientList(Builder.constant("seda:other,seda:sink"))),
                shape(
                        "recipientList that keeps the last",
                        t -> t.cdc()
                                .recipientList(Builder.constant("seda:sink,direct:other"))
                                .aggregationStrategy(LATEST)),
                shape("routingSlip", t -> t.cdc().routingSlip(Builder.constant("seda:other,seda:sink"))),
                shape(
                        "dynamicRouter",
                        t -> t.cdc()
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .dynamicRouter(Builder.method(new Once()))),
                shape("enrich", t -> t.cdc().enrich("seda:sink", FIRST)),
                shape("enrich without a reply", t -> t.cdc().enrich("seda:sink?waitForTaskToComplete=Never", FIRST)),
                shape("loop", t -> t.cdc().loop(1).copy().to("seda:other", "seda:sink")),
                shape("topic", t -> t.cdc().loadBalance().topic().to("seda:other", "seda:sink")),
                shape("failover", t -> t.cdc().loadBalance().failover().to("direct:down", "seda:sink")),
                shape("threads", t -> t.cdc().threads(2).to("seda:other", "seda:sink")),
                shape("delay", t -> t.cdc().delay(1).asyncDelayed().process(t.sink)),
                shape("throttle", t -> t.cdc().throttle(1000).asyncDelayed().process(t.sink)),
                shape(
                        "a circuit breaker that opens",
                        t -> t.cdc()
                                .circuitBreaker()
                                .resilience4jConfiguration()
                                .slidingWindowSize(1)
                                .minimumNumberOfCalls(1)
                                .waitDurationInOpenState(1)
                                .end()
                                .process(exchange -> t.sink.failures.accumulateAndGet(1, Math::min))
                                .process(t.sink)
                                .end()
                                .removeProperties("Camel*")),
                shape(
                        "onCompletion",
                        t -> t.cdc().onCompletion().process(t.sink).end().to("seda:other")),
                shape("a source Kamelet, then seda", t -> {
                    t.routes.routeTemplate("changes").from(t.source("")).to("kamelet:sink");
                    t.routes.from("kamelet:changes/orders").to("seda:sink");
                }),
                shape("a sink Kamelet with seda", t -> {
                    t.routes.routeTemplate("forward").from("kamelet:source").to("seda:sink");
                    t.cdc().to("kamelet:forward");
                }),
                shape(
                        "a dead letter endpoint that is down",
                        t -> t.cdc()
                                .errorHandler(t.routes.deadLetterChannel("direct:down"))
                                .process(t.sink)),
                shape("one dead letter channel for all routes, down", t -> {
                    t.routes.errorHandler(t.routes.deadLetterChannel("direct:down"));
                    t.cdc().process(t.sink);
                }),
                shape("a dead letter queue whose route fails", t -> {
                    t.cdc()
                            .errorHandler(t.routes.deadLetterChannel("seda:dead"))
                            .process(t.sink);
                    t.seda("dead").to("direct:down");
                }),
                shape("a dead letter endpoint that is down, behind seda", t -> {
                    t.cdc().to("seda:guarded");
                    t.seda("guarded")
                            .errorHandler(t.routes.deadLetterChannel("direct:down"))
                            .process(t.sink);
                }),
                shape("onException whose own step fails", t -> {
                    t.routes
                            .onException(IllegalStateException.class)
                            .handled(true)
                            .to("direct:down");
                    t.cdc().process(t.sink);
                }),
                shape(
                        "idempotentConsumer, then seda twice",
                        t -> t.cdc()
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .to("seda:other", "seda:sink")),
                shape(
                        "idempotentConsumer, then a strategy that drops",
                        t -> t.cdc()
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .multicast(LATEST)
                                .to("direct:sink", "direct:other")),
                shape(
                        "idempotentConsumer, then a rollback",
                        t -> t.cdc()
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .process(t::rollBackInsteadOfThrowing)),
                shape(
                        "an Error",
                        t -> t.cdc()
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .process(t::errInsteadOfThrowing)),
                shape("an Error behind seda", t -> {
                    t.cdc().to("seda:errs");
                    t.seda("errs").process(t::errInsteadOfThrowing).process(t.other);
                }),
                shape(
                        "an Error behind threads, with no error handler",
                        t -> t.cdc()
                                .errorHandler(t.routes.noErrorHandler())
                                .threads(2)
                                .process(t::errInsteadOfThrowing)),
                shape(
                        "an Error in a parallel branch, under a dead letter channel",
                        t -> t.cdc()
                                .errorHandler(t.routes.deadLetterChannel("direct:handler"))
                                .multicast()
                                .parallelProcessing()
                                .process(t::errInsteadOfThrowing)
                                .to("direct:other")),
                shape("a rollback in enrich", t -> {
                    t.cdc().enrich("direct:rolls", FIRST);
                    t.routes.from("direct:rolls").process(t::rollBackInsteadOfThrowing);
                }),
                shape(
                        "a rollback in a topic",
                        t -> t.cdc()
                                .loadBalance()
                                .topic()
                                .process(t::rollBackInsteadOfThrowing)
                                .to("direct:other")),
                shape(
                        "a template sends a body to seda",
                        t -> t.cdc()
                                .process(exchange -> exchange.getContext()
                                        .createProducerTemplate()
                                        .sendBody(
                                                "seda:sink",
                                                exchange.getMessage().getBody()))),
                shape("idempotentConsumer inside Camel's redelivery", t -> {
                    t.cdc()
                            .errorHandler(t.routes
                                    .defaultErrorHandler()
                                    .maximumRedeliveries(3)
                                    .redeliveryDelay(1))
                            .to("direct:once");
                    t.routes
                            .from("direct:once")
                            .errorHandler(t.routes.noErrorHandler())
                            .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                            .process(t.sink);
                }),
                shape("idempotentConsumer, then seda into itself", t -> {
                    t.cdc()
                            .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                            .to("seda:again");
                    t.queuedTwice();
                }),
                shape("split, then seda into itself", t -> {
                    t.cdc(BATCH).split(BODY).to("seda:again");
                    t.queuedTwice();
                }),
                shape(
                        "split in a transaction",
                        t -> t.cdc(BATCH)
                                .process(exchange ->
                                        exchange.getExchangeExtension().setTransacted(true))
                                .split(BODY)
                                .process(t.sink)),
                shape(
                        "split of the rows alone with idempotentConsumer",
                        t -> t.cdc(BATCH)
                                .process(RouteScenario::keepOnlyRows)
                                .split(BODY)
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .process(t.sink)),
                shape(
                        "split of copied rows with idempotentConsumer",
                        t -> t.cdc(BATCH)
                                .process(RouteScenario::keepCopiesOfRows)
                                .split(BODY)
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .process(t.sink)),
                shape(
                        "wireTap to an aggregate",
                        t -> t.cdc().wireTap("direct:statistics").process(t.sink)),
                shape(
                        "wireTap to what is down",
                        t -> t.cdc().wireTap("direct:down").process(t.sink)),
                shape(
                        "wireTap to a queue that nobody reads",
                        t -> t.cdc().wireTap("seda:unread").process(t.sink)),
                shape("split", t -> t.cdc(BATCH).split(BODY).process(t.sink)),
                shape(
                        "split with groupedBody",
                        t -> t.cdc(BATCH).split(BODY, groupedBody()).process(t.sink)),
                shape(
                        "split, streaming, to seda",
                        t -> t.cdc(BATCH).split(BODY).streaming().to("seda:sink")),
                shape("split behind seda", t -> {
                    t.cdc(BATCH).to("seda:groups");
                    t.seda("groups").split(BODY).stopOnException().process(t.sink);
                }),
                shape("split with a rollback", t -> t.cdc(BATCH).split(BODY).process(t::rollBackInsteadOfThrowing)),
                shape(
                        "split with a dead letter endpoint that is down",
                        t -> t.cdc(BATCH)
                                .errorHandler(t.routes.deadLetterChannel("direct:down"))
                                .split(BODY)
                                .process(t.sink)),
                shape("split with the id guard", t -> {
                    Map<Object, String> last = new ConcurrentHashMap<>();
                    t.cdc(BATCH).split(BODY).process(exchange -> {
                        Object key = exchange.getMessage().getHeader(MssqlCdcConstants.KEY);
                        String id = EVENT_ID.evaluate(exchange, String.class);
                        if (id.compareTo(last.getOrDefault(key, "")) > 0) {
                            t.sink.process(exchange);
                            last.put(key, id);
                        }
                    });
                }),
                shape(
                        "split with idempotentConsumer",
                        t -> t.cdc(BATCH)
                                .split(BODY)
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .process(t.sink)),
                shape(
                        "split of JSON with idempotentConsumer",
                        t -> t.cdc(BATCH + "&bodyFormat=json")
                                .unmarshal()
                                .json()
                                .split(BODY)
                                .idempotentConsumer(Builder.header("cdcEventId"), new MemoryIdempotentRepository())
                                .process(t.sink)),
                shape(
                        "split of the rows alone",
                        t -> t.cdc(BATCH)
                                .process(RouteScenario::keepOnlyRows)
                                .split(BODY)
                                .process(t.sink)));
    }

    public static final class Once {
        public String next(Exchange exchange) {
            return exchange.getProperty(Exchange.SLIP_ENDPOINT) == null ? "seda:sink" : null;
        }
    }

    @ParameterizedTest
    @MethodSource("delivering")
    void allEightArriveInOrder(Consumer<RouteScenario> shape) {
        build(shape);
        runToTheEnd();
        assertAllEightArrived();
    }

    @Test
    void pooledExchangesAreFollowedButTheirPooledCopiesAreRefused() {
        buildPooled(t -> t.cdc(BATCH).split(BODY).process(t.sink));
        assertThat(failureOf(context::start)).containsPattern("split.*exchangeFactory=pooled");

        buildPooled(t -> t.cdc().wireTap("seda:other").to("seda:other", "seda:sink"));
        runToTheEnd();
        assertAllEightArrived();
    }

    private void buildPooled(Consumer<RouteScenario> shape) {
        build(shape);
        context.getCamelContextExtension().setExchangeFactory(new PooledExchangeFactory());
        context.getCamelContextExtension().setProcessorExchangeFactory(new PooledProcessorExchangeFactory());
    }

    @Test
    void runsOnTheCamelThatTheBuildMeant() {
        build(t -> {});
        assertThat(context.getVersion()).startsWith(System.getProperty("expected.camel.version", "4."));
    }
}
