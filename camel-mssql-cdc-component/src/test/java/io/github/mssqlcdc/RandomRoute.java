package io.github.mssqlcdc;

import static org.apache.camel.builder.AggregationStrategies.groupedBody;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.builder.Builder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.CircuitBreakerDefinition;
import org.apache.camel.model.LoadBalanceDefinition;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.TryDefinition;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;

/** A route of EIPs, error handlers and failing sinks, nested at random. It records what each sink and any handler has been given. */
final class RandomRoute {

    /** For each sink, the values of v that it has written. Every change passes every sink, unless it fails on the way. */
    final List<Set<Integer>> sinks = new ArrayList<>();

    final Set<Integer> handled = ConcurrentHashMap.newKeySet();
    final StringBuilder text = new StringBuilder();
    /** Whether it has a step that the manual refuses. */
    boolean unsafe;

    private final Random random;
    private final RouteBuilder routes;
    private final Processor handler = exchange -> handled.addAll(valuesOf(exchange));
    private int names;
    private boolean hasLastingFailure;

    /** @param inTransaction whether a step must stay on its thread */
    private record Place(int depth, boolean grouped, boolean inTransaction) {
        Place deeper() {
            return new Place(depth + 1, grouped, inTransaction);
        }
    }

    RandomRoute(long seed, RouteBuilder routes) {
        this.random = new Random(new Random(seed).nextLong());
        this.routes = routes;
    }

    private static List<Integer> valuesOf(Exchange exchange) {
        return FlakySink.valuesOf(exchange.getMessage().getBody());
    }

    void fill(RouteDefinition route, boolean grouped) {
        handleErrors(route);
        steps(route, new Place(0, grouped, false));
    }

    private String pick(String... choices) {
        String choice = choices[random.nextInt(choices.length)];
        text.append(' ').append(choice);
        return choice;
    }

    private void steps(ProcessorDefinition<?> block, Place place) {
        text.append(" (");
        for (int count = 1 + random.nextInt(2); count > 0; count--) {
            if (place.depth >= 4 || random.nextInt(5) < place.depth) {
                block.process(sink(newSink()));
            } else {
                step(block, place.deeper());
            }
        }
        text.append(" )");
    }

    private void step(ProcessorDefinition<?> block, Place place) {
        switch (pick(
                "direct",
                "seda",
                "split",
                "split",
                "multicast",
                "recipientList",
                "routingSlip",
                "enrich",
                "template",
                "transacted",
                "doCatch",
                "doFinally",
                "idempotentConsumer",
                "bulk",
                "topic",
                "failover",
                "circuitBreaker",
                "loop",
                "threads",
                "lasting",
                "aggregate")) {
            case "direct" -> block.to(route("direct", place));
            case "seda" -> block.to(route("seda", place));
            case "split" -> split(block, place);
            case "multicast" -> {
                MulticastDefinition multicast = block.multicast();
                switch (pick("plain", "first", "parallel", "stopOnException", "shareUnitOfWork")) {
                    case "first" -> multicast.aggregationStrategy(RouteScenario.FIRST);
                    case "parallel" ->
                        multicast.aggregationStrategy(RouteScenario.LATEST).parallelProcessing(!place.inTransaction);
                    case "stopOnException" -> multicast.stopOnException();
                    case "shareUnitOfWork" -> multicast.shareUnitOfWork();
                    default -> {}
                }
                steps(multicast.pipeline(), place);
                steps(multicast.pipeline(), place);
            }
            case "recipientList" ->
                block.recipientList(Builder.constant(anyRoute(place) + "," + anyRoute(place)))
                        .aggregationStrategy(RouteScenario.FIRST);
            case "routingSlip" -> block.routingSlip(Builder.constant(anyRoute(place) + "," + anyRoute(place)));
            case "enrich" -> block.enrich(anyRoute(place), RouteScenario.FIRST);
            case "template" -> {
                String uri = anyRoute(place);
                block.process(exchange -> exchange.getContext()
                        .createProducerTemplate()
                        .send(uri, sent -> sent.getMessage().copyFrom(exchange.getMessage())));
            }
            case "transacted" -> {
                String uri = "direct:r" + names++;
                steps(routes.from(uri).transacted("transactions"), new Place(place.depth, place.grouped, true));
                block.to(uri);
            }
            case "doCatch" -> {
                TryDefinition attempt = block.doTry();
                steps(attempt, place);
                attempt.doCatch(pick("all", "some").equals("all") ? Exception.class : IOException.class)
                        .process(flakyHandler());
            }
            case "doFinally" -> {
                TryDefinition attempt = block.doTry();
                steps(attempt, place);
                steps(attempt.doFinally(), place);
            }
            case "idempotentConsumer" ->
                steps(
                        block.idempotentConsumer(RouteScenario.EVENT_ID, new MemoryIdempotentRepository())
                                .eager(random.nextBoolean()),
                        place);
            case "bulk" -> bulk(block, place);
            case "topic" -> {
                LoadBalanceDefinition topic = block.loadBalance().topic();
                steps(topic.pipeline(), place);
                steps(topic.pipeline(), place);
            }
            case "failover" -> {
                Set<Integer> either = newSink();
                block.loadBalance().failover().process(sink(either)).process(sink(either));
            }
            case "circuitBreaker" -> {
                CircuitBreakerDefinition breaker = block.circuitBreaker();
                steps(breaker, place);
                if (pick("fallback", "plain").equals("fallback")) {
                    breaker.onFallback().process(flakyHandler());
                }
            }
            case "loop" -> steps(block.loop(1).copy(), place);
            case "threads" ->
                steps(place.inTransaction ? block.pipeline() : block.pipeline().threads(2), place);
            case "lasting" -> lasting(block);
            default -> {
                unsafe |= random.nextInt(4) == 0;
                (unsafe
                                ? block.pipeline()
                                        .aggregate(Builder.constant(1), groupedBody())
                                        .completionSize(3)
                                : block)
                        .process(sink(newSink()));
            }
        }
    }

    private void split(ProcessorDefinition<?> block, Place place) {
        if (!place.grouped) {
            steps(block.step(), place);
            return;
        }
        SplitDefinition split = block.split(RouteScenario.BODY);
        switch (pick("plain", "streaming", "stopOnException", "grouping")) {
            case "streaming" -> split.streaming();
            case "stopOnException" -> split.stopOnException();
            case "grouping" -> split.aggregationStrategy(groupedBody());
            default -> {}
        }
        steps(split, new Place(place.depth, false, place.inTransaction));
    }

    /** Drops the duplicates of a group, and writes the rest at once. The steps after it get the whole group again. */
    private void bulk(ProcessorDefinition<?> block, Place place) {
        if (!place.grouped) {
            block.process(sink(newSink()));
            return;
        }
        String whole = "whole" + names++;
        block.setVariable(whole, RouteScenario.BODY);
        block.split(RouteScenario.BODY, groupedBody())
                .setVariable("change", RouteScenario.BODY)
                .setBody(Builder.constant(List.of()))
                .idempotentConsumer(RouteScenario.EVENT_ID, new MemoryIdempotentRepository())
                .eager(random.nextBoolean())
                .setBody(Builder.variable("change"));
        block.process(sink(newSink()));
        block.setBody(Builder.variable(whole));
    }

    /** A failure that never passes, with a handler that Camel runs for it. The route is stuck unless the consumer sees that. */
    private void lasting(ProcessorDefinition<?> block) {
        int failing = hasLastingFailure ? -1 : 1 + random.nextInt(8);
        hasLastingFailure = true;
        Processor broken = exchange -> {
            if (valuesOf(exchange).contains(failing)) {
                throw new IOException();
            }
        };
        String uri = "direct:r" + names++;
        RouteDefinition route = routes.from(uri);
        switch (pick("deadLetter", "handled", "continued", "doCatch", "failover", "fallback")) {
            case "deadLetter" ->
                route.errorHandler(routes.deadLetterChannel(routeTo(handler))).process(broken);
            case "handled" ->
                route.onException(IOException.class)
                        .handled(true)
                        .process(handler)
                        .end()
                        .process(broken);
            case "continued" ->
                route.onException(IOException.class).continued(true).end().process(broken);
            case "doCatch" ->
                route.doTry().process(broken).doCatch(IOException.class).process(handler);
            case "failover" -> route.loadBalance().failover().process(broken).process(handler);
            default -> route.circuitBreaker().process(broken).onFallback().process(handler);
        }
        block.to(uri);
    }

    private String anyRoute(Place place) {
        return route(pick("direct", "seda"), place);
    }

    private String route(String scheme, Place place) {
        String uri = scheme + ":r" + names++;
        RouteDefinition route = routes.from(scheme.equals("seda") ? uri + "?pollTimeout=10" : uri);
        handleErrors(route);
        steps(route, place);
        return uri;
    }

    private String routeTo(Processor step) {
        String uri = "direct:r" + names++;
        routes.from(uri).process(step);
        return uri;
    }

    private void handleErrors(RouteDefinition route) {
        switch (pick(
                "default",
                "default",
                "none",
                "redelivery",
                "deadLetter",
                "handled",
                "continued",
                "alert",
                "removeProperties",
                "onCompletion")) {
            case "none" -> route.errorHandler(routes.noErrorHandler());
            case "redelivery" ->
                route.errorHandler(
                        routes.defaultErrorHandler().maximumRedeliveries(2).redeliveryDelay(0));
            case "deadLetter" -> route.errorHandler(routes.deadLetterChannel(routeTo(flakyHandler())));
            case "handled" -> route.onException(Exception.class).handled(true).process(flakyHandler());
            case "continued" ->
                route.onException(IOException.class).continued(true).process(flakyHandler());
            case "alert" -> {
                String uri = "direct:r" + names++;
                routes.from(uri)
                        .onException(Exception.class)
                        .handled(true)
                        .end()
                        .throwException(new IOException());
                route.onException(Exception.class).to(uri);
            }
            case "removeProperties" -> route.onException(Exception.class).removeProperties("*");
            case "onCompletion" -> route.onCompletion().process(exchange -> {}).end();
            default -> {}
        }
    }

    private Set<Integer> newSink() {
        sinks.add(ConcurrentHashMap.newKeySet());
        text.append(" sink").append(sinks.size() - 1);
        return sinks.get(sinks.size() - 1);
    }

    private Processor sink(Set<Integer> written) {
        return failing(exchange -> {
            List<Integer> values = valuesOf(exchange);
            FakeTransactions.write(() -> written.addAll(values));
        });
    }

    private Processor flakyHandler() {
        return random.nextBoolean() ? handler : failing(handler);
    }

    /** Fails for one value of v, up to three times. */
    private Processor failing(Processor work) {
        int value = 1 + random.nextInt(8);
        AtomicInteger failures = new AtomicInteger(random.nextInt(4));
        String kind = pick("unchecked", "unchecked", "checked", "checked", "error", "rollback", "rollbackLast");
        text.append('@').append(value).append('x').append(failures);
        return exchange -> {
            if (!valuesOf(exchange).contains(value) || failures.getAndDecrement() <= 0) {
                work.process(exchange);
                return;
            }
            switch (kind) {
                case "unchecked" -> throw new IllegalStateException();
                case "checked" -> throw new IOException();
                case "error" -> throw new StackOverflowError();
                case "rollback" -> exchange.setRollbackOnly(true);
                default -> exchange.setRollbackOnlyLast(true);
            }
        };
    }
}
