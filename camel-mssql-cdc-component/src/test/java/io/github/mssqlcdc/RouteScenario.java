package io.github.mssqlcdc;

import static org.apache.camel.builder.AggregationStrategies.groupedBody;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.monitor.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.Processor;
import org.apache.camel.builder.Builder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SagaDefinition;
import org.apache.camel.saga.InMemorySagaService;
import org.apache.camel.spi.IdempotentRepository;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;

/** One row is written as v=1 to 8, and the sink fails v=4. A route must deliver all eight, or handle the failure, or be refused. */
abstract class RouteScenario extends Scenario {
    static final String BATCH = "groupBy=batch";
    static final List<Integer> ALL = List.of(1, 2, 3, 4, 5, 6, 7, 8);
    static final Expression BODY = Builder.body();
    static final Expression EVENT_ID = Builder.header(MssqlCdcConstants.EVENT_ID);
    static final AggregationStrategy LATEST = (old, next) -> next;
    static final AggregationStrategy FIRST = (old, next) -> old == null ? next : old;

    final FlakySink sink = new FlakySink(2);
    final List<Object> handled = new CopyOnWriteArrayList<>();
    final Processor handler = exchange -> handled.add(exchange.getMessage().getBody());
    final Processor other = exchange -> {};
    RouteBuilder routes;

    @BeforeEach
    void oneRowEightTimes() {
        table("counter", "id int PRIMARY KEY, v int");
        db.execute("INSERT dbo.counter VALUES (1, 1)");
        IntStream.rangeClosed(2, 8).forEach(v -> db.execute("UPDATE dbo.counter SET v = " + v));
        db.awaitCapture();
        beans.put("clock", new TestClock(10));
        beans.put("transactions", FakeTransactions.policy());
    }

    String source(String options) {
        return uri("counter?checkpointInterval=0" + (options.isEmpty() ? "" : "&" + options));
    }

    RouteDefinition cdc(String options) {
        return routes.from(source(options)).routeId(ROUTE);
    }

    RouteDefinition cdc() {
        return cdc("");
    }

    RouteDefinition seda(String name) {
        return routes.from("seda:" + name + (name.contains("?") ? "&" : "?") + "pollTimeout=10");
    }

    SagaDefinition saga() {
        routes.getContext().getRegistry().bind("saga", new InMemorySagaService());
        return cdc().saga();
    }

    void build(Consumer<RouteScenario> shape) {
        context = newContext(builder -> {
            routes = builder;
            shape.accept(this);
            builder.from("direct:sink").errorHandler(builder.noErrorHandler()).process(sink);
            builder.from("direct:other").process(other);
            builder.from("direct:handler").process(handler);
            builder.from("direct:down").throwException(new IllegalStateException("Down too"));
            builder.from("direct:statistics")
                    .aggregate(Builder.constant(1), groupedBody())
                    .completionSize(100)
                    .process(other);
            seda("sink").process(sink);
            seda("other").process(other);
        });
    }

    void runToTheEnd() {
        context.start();
        awaitTheEnd();
    }

    void awaitTheEnd() {
        awaitCheckpointAt(db.maxLsn() + "-80000000");
        stop();
    }

    static Named<Consumer<RouteScenario>> shape(String name, Consumer<RouteScenario> route) {
        return Named.of(name, route);
    }

    void queuedTwice() {
        seda("again")
                .choice()
                .when(Builder.header("again").isNull())
                .setHeader("again", Builder.constant(true))
                .to("seda:again")
                .otherwise()
                .process(sink);
    }

    /** At direct:both, an IOException hides the sink's failure. */
    void failInTwoWays() {
        routes.from("direct:both")
                .errorHandler(routes.noErrorHandler())
                .multicast()
                .process(sink)
                .process(RouteScenario::alwaysFailTheFourth);
    }

    /** The same, with the sink in a doFinally. */
    void failInDoFinally() {
        routes.from("direct:both")
                .errorHandler(routes.noErrorHandler())
                .doTry()
                .process(RouteScenario::alwaysFailTheFourth)
                .doFinally()
                .process(sink);
    }

    private static void alwaysFailTheFourth(Exchange exchange) throws IOException {
        if (FlakySink.valuesOf(exchange.getMessage().getBody()).contains(4)) {
            throw new IOException();
        }
    }

    void errInsteadOfThrowing(Exchange exchange) {
        if (sink.fails(exchange)) {
            throw new StackOverflowError();
        }
        sink.write(exchange);
    }

    static void keepCopiesOfRows(Exchange exchange) {
        keepOnlyRows(exchange);
        exchange.getMessage()
                .setBody(((List<?>) exchange.getMessage().getBody())
                        .stream().map(row -> Map.copyOf((Map<?, ?>) row)).toList());
    }

    void rollBackInsteadOfThrowing(Exchange exchange) {
        if (sink.fails(exchange)) {
            exchange.setRollbackOnly(true);
        } else {
            sink.write(exchange);
        }
    }

    static void keepOnlyRows(Exchange exchange) {
        List<Object> rows = new ArrayList<>();
        ((List<?>) exchange.getMessage().getBody()).forEach(change -> rows.add(((Map<?, ?>) change).get("after")));
        exchange.getMessage().setBody(rows);
    }

    void assertAllEightArrived() {
        assertThat(sink.failures).as("the sink has failed").hasValueLessThan(0);
        assertThat(sink.values.stream().distinct()).isEqualTo(ALL);
        assertThat(sink.values).endsWith(8);
    }

    Status status() {
        return Control.of(context, ROUTE).status();
    }

    /** Drops the duplicates of a group, and gives the sink the rest as one list. */
    void writeFreshInBulk(RouteDefinition route, IdempotentRepository keys, boolean eager) {
        route.split(BODY, groupedBody())
                .setVariable("change", BODY)
                .setBody(Builder.constant(List.of()))
                .idempotentConsumer(EVENT_ID, keys)
                .eager(eager)
                .setBody(Builder.variable("change"));
        route.process(sink);
    }
}
