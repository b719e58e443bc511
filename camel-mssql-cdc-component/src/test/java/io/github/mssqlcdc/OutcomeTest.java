package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.engine.PooledExchangeFactory;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way in which a route can end, and whether the change then counts as done. */
class OutcomeTest extends Scenario {
    private final AtomicBoolean once = new AtomicBoolean(true);

    /** Fails the first Exchange that reaches it. */
    private final Processor flaky = exchange -> {
        if (once.getAndSet(false)) {
            throw new IllegalStateException("The sink is down");
        }
    };

    @BeforeEach
    void twoChanges() {
        parcel();
        insert(1, 2);
    }

    private RouteDefinition from(RouteBuilder routes) {
        return routes.from(uri("parcel")).routeId(ROUTE).process(this::record);
    }

    private void expectRetry() {
        expect("INSERT 1", "INSERT 1", "INSERT 2");
    }

    private void expectNoRetry() {
        expect("INSERT 1", "INSERT 2");
    }

    @Test
    void anExceptionIsAFailure() {
        startRoutes(routes -> from(routes).process(flaky));
        expectRetry();
    }

    @Test
    void onExceptionWithoutHandledIsAFailureAndRunsOnceUnderTheBridge() {
        AtomicInteger runs = new AtomicInteger();
        startRoutes(routes -> {
            routes.onException(Exception.class).process(exchange -> runs.incrementAndGet());
            routes.from(uri("parcel?bridgeErrorHandler=true"))
                    .process(this::record)
                    .process(flaky);
        });
        expectRetry();
        assertThat(runs).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dead letter", "handled", "continued", "stop"})
    void aHandledFailureIsDone(String way) {
        startRoutes(routes -> {
            switch (way) {
                case "dead letter" -> routes.errorHandler(routes.deadLetterChannel("mock:dead"));
                case "handled" -> routes.onException(Exception.class).handled(true);
                case "continued" -> routes.onException(Exception.class).continued(true);
                default -> routes.interceptFrom().process(this::record).stop();
            }
            from(routes).process(flaky);
        });
        expectNoRetry();
    }

    @Test
    void markRollbackOnlyIsAFailure() {
        startRoutes(
                routes -> from(routes).filter(exchange -> once.getAndSet(false)).markRollbackOnly());
        expectRetry();
    }

    @Test
    void markRollbackOnlyLastIsAFailure() {
        startRoutes(
                routes -> from(routes).filter(exchange -> once.getAndSet(false)).markRollbackOnlyLast());
        expectRetry();
    }

    @Test
    void threadsReportTheTrueOutcome() {
        startRoutes(routes -> from(routes).threads(4).process(flaky));
        expectRetry();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChangeHandedToSedaCountsWhenItCompletesThere(boolean rollback) {
        startRoutes(routes -> {
            from(routes).to("seda:sink");
            RouteDefinition sink = routes.from("seda:sink?concurrentConsumers=4&pollTimeout=20");
            if (rollback) {
                sink.filter(exchange -> once.getAndSet(false)).markRollbackOnly();
            } else {
                sink.process(flaky);
            }
        });
        expectRetry();
    }

    @Test
    void splitIsSafeWhenSedaIsAwaited() {
        startRoutes(routes -> {
            from(routes)
                    .split(routes.constant("a"))
                    .stopOnException()
                    .to("seda:sink?waitForTaskToComplete=Always&timeout=0");
            routes.from("seda:sink?pollTimeout=20").process(flaky);
        });
        expectRetry();
    }

    @Test
    void pooledExchangesWork() {
        context = newContext(routes -> from(routes).process(flaky));
        context.getCamelContextExtension().setExchangeFactory(new PooledExchangeFactory());
        context.start();
        expectRetry();
    }

    @Test
    void bridgeErrorHandlerHandsAServerErrorToTheRoute() {
        List<Exception> bridged = new CopyOnWriteArrayList<>();
        db.simulator().failNext("__$seqval", 1205);
        startRoutes(routes -> {
            routes.onException(Exception.class)
                    .handled(true)
                    .process(exchange -> bridged.add(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class)));
            routes.from(uri("parcel?bridgeErrorHandler=true")).process(this::record);
        });
        expectNoRetry();
        assertThat(bridged).singleElement().asString().contains("error 1205");
    }
}
