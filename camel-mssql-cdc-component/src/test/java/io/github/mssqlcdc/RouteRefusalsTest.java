package io.github.mssqlcdc;

import static org.apache.camel.builder.AggregationStrategies.groupedBody;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.builder.Builder;
import org.apache.camel.model.NoOutputDefinition;
import org.apache.camel.model.SagaCompletionMode;
import org.apache.camel.reifier.ProcessorReifier;
import org.apache.camel.support.processor.idempotent.FileIdempotentRepository;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The routes that can lose a change whatever the consumer does. */
class RouteRefusalsTest extends RouteScenario {
    /** The name is what the refusal must say: the step, then its safe form. */
    static Stream<Named<Consumer<RouteScenario>>> refused() {
        return Stream.of(
                shape(
                        "aggregate.*groupBy=batch",
                        t -> t.cdc()
                                .aggregate(Builder.constant(1), groupedBody())
                                .completionSize(4)
                                .process(t.sink)),
                shape("aggregate.*wireTap", t -> t.cdc().to("direct:statistics")),
                shape("aggregate", t -> {
                    t.cdc()
                            .choice()
                            .when(Builder.header("x"))
                            .stop()
                            .otherwise()
                            .to("seda:next");
                    t.seda("next")
                            .doTry()
                            .process(t.sink)
                            .doCatch(Exception.class)
                            .to("direct:statistics");
                }),
                shape("aggregate", t -> t.cdc().recipientList(Builder.constant("direct:sink, direct:statistics"))),
                shape("aggregate", t -> t.cdc().toD("direct:statistics")),
                shape("aggregate", t -> t.cdc().enrich("direct:statistics")),
                shape(
                        "aggregate",
                        t -> t.cdc()
                                .errorHandler(t.routes.deadLetterChannel("direct:statistics"))
                                .process(t.sink)),
                shape(
                        "aggregate",
                        t -> t.cdc()
                                .onException(Exception.class)
                                .to("direct:statistics")
                                .end()
                                .process(t.sink)),
                shape("aggregate", t -> {
                    t.routes.routeTemplate("changes").from(t.source("")).to("kamelet:sink");
                    t.routes.from("kamelet:changes/orders").to("direct:statistics");
                }),
                shape("aggregate", t -> {
                    t.routes.routeTemplate("collect").from("kamelet:source").to("direct:statistics");
                    t.cdc().kamelet("collect").process(t.sink);
                }),
                shape(
                        "resequence.*in commit order",
                        t -> t.cdc().resequence(EVENT_ID).process(t.sink)),
                shape(
                        "resequence",
                        t -> t.cdc().resequence(Builder.simple("${body[v]}", Long.class)).stream()
                                .process(t.sink)),
                shape(
                        "multicast.*timeout",
                        t -> t.cdc()
                                .multicast()
                                .parallelProcessing()
                                .timeout(10)
                                .to("direct:sink", "direct:other")),
                shape(
                        "recipientList.*timeout",
                        t -> t.cdc()
                                .recipientList(Builder.constant("direct:sink"))
                                .parallelProcessing()
                                .timeout(10)),
                shape(
                        "multicast.*stopOnException",
                        t -> t.cdc().multicast(LATEST).shareUnitOfWork().to("direct:sink", "direct:other")),
                shape(
                        "split.*parallelProcessing.*concurrency",
                        t -> t.cdc(BATCH).split(BODY).parallelProcessing().process(t.sink)),
                shape(
                        "split.*shareUnitOfWork",
                        t -> t.cdc(BATCH).split(BODY).shareUnitOfWork().process(t.sink)),
                shape(
                        "onCompletion.*parallelProcessing",
                        t -> t.cdc()
                                .onCompletion()
                                .parallelProcessing()
                                .process(t.sink)
                                .end()
                                .process(t.other)),
                shape(
                        "idempotentConsumer.*removeOnFailure",
                        t -> t.cdc()
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .removeOnFailure(false)
                                .process(t.sink)),
                shape(
                        "idempotentConsumer.*completionEager",
                        t -> t.cdc()
                                .idempotentConsumer(EVENT_ID, new MemoryIdempotentRepository())
                                .completionEager(true)
                                .process(t.sink)),
                shape(
                        "idempotentConsumer.*eager\\(false\\)",
                        t -> t.cdc()
                                .idempotentConsumer(
                                        EVENT_ID,
                                        FileIdempotentRepository.fileIdempotentRepository(
                                                t.directory.resolve("seen").toFile()))
                                .process(t.sink)),
                shape("aggregate", t -> {
                    t.routes
                            .interceptSendToEndpoint("direct:sink")
                            .aggregate(Builder.constant(1), groupedBody())
                            .completionSize(4)
                            .process(t.other);
                    t.cdc().to("direct:sink");
                }),
                shape("aggregate", t -> {
                    t.routes
                            .interceptSendToEndpoint("direct:sink")
                            .afterUri("direct:statistics")
                            .process(t.other);
                    t.cdc().to("direct:sink");
                }),
                shape("aggregate", t -> {
                    t.routes.intercept().to("direct:statistics");
                    t.cdc().to("direct:sink");
                }),
                shape(
                        "aggregate",
                        t -> t.cdc()
                                .onCompletion()
                                .to("direct:statistics")
                                .end()
                                .process(t.sink)),
                shape("aggregate", t -> t.saga().to("direct:statistics")),
                shape(
                        "saga.*completion.*after the saga",
                        t -> t.saga().completion("direct:sink").process(t.other)),
                shape(
                        "saga.*MANUAL",
                        t -> t.saga().completionMode(SagaCompletionMode.MANUAL).process(t.sink)),
                shape("teleport.*does not know.*wireTap", t -> t.cdc().addOutput(new Teleport())),
                shape(
                        "teleport",
                        t -> t.cdc()
                                .circuitBreaker()
                                .process(t.sink)
                                .onFallback()
                                .pipeline()
                                .addOutput(new Teleport())),
                shape("Teleport.*does not know", t -> {
                    t.routes.interceptSendToEndpoint("direct:sink").addOutput(new Teleport());
                    t.cdc().to("direct:sink");
                }),
                shape("toD.*ignoreInvalidEndpoint", t -> t.cdc().toD("${header.to}", true)),
                shape(
                        "enrich.*ignoreInvalidEndpoint",
                        t -> t.cdc().enrich().simple("${header.to}").ignoreInvalidEndpoint()),
                shape(
                        "recipientList.*ignoreInvalidEndpoints",
                        t -> t.cdc().recipientList(Builder.header("to")).ignoreInvalidEndpoints()),
                shape(
                        "routingSlip.*ignoreInvalidEndpoints",
                        t -> t.cdc().routingSlip(Builder.header("to")).ignoreInvalidEndpoints()),
                shape("disruptor:ring.*seda:", t -> t.cdc().to("disruptor:ring")),
                shape("seda:small.*discardWhenFull", t -> t.cdc().to("seda:small?size=1&discardWhenFull=true")),
                shape("seda:unread.*discardIfNoConsumers", t -> t.cdc().to("seda:unread?discardIfNoConsumers=true")),
                shape(
                        "direct:gone.*failIfNoConsumers",
                        t -> t.cdc().to("direct:gone?block=false&failIfNoConsumers=false")));
    }

    /** An EIP of a newer Camel. */
    private static final class Teleport extends NoOutputDefinition<Teleport> {
        static {
            ProcessorReifier.registerReifier(
                    Teleport.class, (route, definition) -> new ProcessorReifier<>(route, (Teleport) definition) {
                        @Override
                        public Processor createProcessor() {
                            return new TeleportProcessor();
                        }
                    });
        }

        @Override
        public String getShortName() {
            return "teleport";
        }

        @Override
        public Teleport copyDefinition() {
            return new Teleport();
        }
    }

    private static final class TeleportProcessor implements Processor {
        @Override
        public void process(Exchange exchange) {}
    }

    static Stream<Object[]> refusals() {
        return refused().map(shape -> new Object[] {shape.getName(), shape.getPayload()});
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("refusals")
    void whatCannotBeWaitedForIsRefusedAtTheStart(String message, Consumer<RouteScenario> shape) {
        build(shape);
        assertThat(failureOf(context::start)).containsPattern("can lose changes.*\\s+- Route .*" + message);
        assertThat(checkpointFile()).doesNotExist();
    }

    static Stream<Named<Consumer<RouteScenario>>> halting() {
        return Stream.of(
                shape(
                        "a route",
                        t -> t.cdc()
                                .setHeader("to", Builder.constant("statistics"))
                                .toD("direct:${header.to}")),
                shape(
                        "a parallel split of a part of a group",
                        t -> t.cdc(BATCH)
                                .split(Builder.simple("${collate(8)}"))
                                .split(BODY)
                                .parallelProcessing()
                                .delay(50)
                                .syncDelayed()
                                .process(t.other)),
                shape(
                        "an endpoint",
                        t -> t.cdc()
                                .setHeader("to", Builder.constant("seda:unread?discardIfNoConsumers=true"))
                                .recipientList(Builder.header("to"))));
    }

    @ParameterizedTest
    @MethodSource("halting")
    void whatOnlyShowsAtRunTimeHaltsTheConsumer(Consumer<RouteScenario> shape) {
        build(t -> {
            t.routes.errorHandler(t.routes.deadLetterChannel("direct:handler"));
            shape.accept(t);
        });
        context.start();
        awaitDown("can lose changes");
        assertThat(health().getDetails()).containsEntry("status", "HALTED");
        stop();
        start("counter");
        assertThat(awaitEvents(8)).hasSize(8);
    }
}
