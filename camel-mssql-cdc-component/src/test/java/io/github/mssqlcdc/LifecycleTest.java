package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.mssqlcdc.change.Row;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LifecycleTest extends Scenario {
    @BeforeEach
    void table() {
        parcel();
    }

    @Test
    void resumesInsideATransaction() {
        insert(IntStream.rangeClosed(1, 100).toArray());
        pauseAt(40);
        start("parcel");
        awaitEvents(40);
        stop();
        assertThat(received).hasSize(40);

        start("parcel");
        expect(IntStream.rangeClosed(1, 100).mapToObj(id -> "INSERT " + id).toArray(String[]::new));
    }

    @Test
    void aFailedChangeIsRetriedAndNothingOvertakesIt() {
        insert(1, 2, 3);
        AtomicInteger failures = new AtomicInteger(2);
        start(
                "parcel",
                route -> route.process(this::record).process(exchange -> {
                    Row row = exchange.getMessage().getBody(Row.class);
                    exchange.getMessage().setBody(null);
                    if (row.get("id").equals(2) && failures.getAndDecrement() > 0) {
                        throw new IllegalStateException("The sink is down");
                    }
                }));

        expect("INSERT 1", "INSERT 2", "INSERT 2", "INSERT 2", "INSERT 3");
        assertThat(events().subList(1, 4))
                .extracting(Received::id)
                .containsOnly(received.get(1).id());
        awaitUp();
    }

    @Test
    void aFailedChangeComesFirstAfterARestart() {
        insert(1, 2, 3);
        start(
                "parcel",
                route -> route.filter(exchange -> exchange.getMessage()
                                .getBody(Row.class)
                                .get("id")
                                .equals(2))
                        .throwException(new IllegalStateException("Cannot take label 2"))
                        .end()
                        .process(this::record));
        assertThat(awaitDown("INSERT of dbo.parcel"))
                .contains("IllegalStateException")
                .doesNotContain("label 2");
        stop();
        start("parcel");

        expect("INSERT 1", "INSERT 2", "INSERT 3");
        assertThat(logs.ours()).noneMatch(line -> line.contains("label 2"));
    }

    @Test
    void suspendsAndResumesAndRestartsInOneContext() throws Exception {
        start("parcel");
        insert(1);
        awaitEvents(1);

        context.getRouteController().suspendRoute(ROUTE);
        insert(2);
        db.awaitCapture();
        assertThat(received).hasSize(1);
        context.getRouteController().resumeRoute(ROUTE);
        awaitEvents(2);

        context.getRouteController().stopRoute(ROUTE);
        insert(3);
        context.getRouteController().startRoute(ROUTE);
        expect("INSERT 1", "INSERT 2", "INSERT 3");
    }

    @Test
    void aGracefulStopFinishesTheChangeInFlightAndNoMore() {
        insert(1, 2);
        CountDownLatch entered = new CountDownLatch(1);
        start(
                "parcel",
                route -> route.process(exchange -> {
                            entered.countDown();
                            MssqlCdcConsumer consumer = (MssqlCdcConsumer)
                                    exchange.getContext().getRoute(ROUTE).getConsumer();
                            soon().until(consumer::isSuspended);
                        })
                        .process(this::record));
        soon().until(() -> entered.getCount() == 0);
        stop();
        expect("INSERT 1");

        start("parcel");
        expect("INSERT 1", "INSERT 2");
    }

    @Test
    void aRollbackAfterAHandOverIsAFailure() {
        insert(1, 2);
        startRoutes(routes -> {
            routes.from(uri("parcel")).routeId(ROUTE).to("seda:sink").markRollbackOnly();
            routes.from("seda:sink").process(this::record);
        });

        assertThat(awaitEvents(2)).extracting(Received::brief).containsOnly("INSERT 1");
    }

    @Test
    void stoppingTheConsumerAloneWaitsForTheChangeInFlight() {
        insert(1, 2);
        Semaphore entered = new Semaphore(0);
        Semaphore proceed = new Semaphore(0);
        start(
                "parcel",
                route -> route.process(exchange -> {
                            entered.release();
                            proceed.acquireUninterruptibly();
                            Thread.interrupted();
                        })
                        .process(this::record));
        MssqlCdcConsumer consumer = (MssqlCdcConsumer) context.getRoute(ROUTE).getConsumer();
        entered.acquireUninterruptibly();
        Thread stopper = new Thread(consumer::stop);
        stopper.start();
        soon().until(() -> stopper.getState() == Thread.State.TIMED_WAITING || !stopper.isAlive());
        proceed.release(10);
        soon().until(consumer::isStopped);
        consumer.start();

        expect("INSERT 1", "INSERT 2");
    }

    @Test
    void autowiresAPoolAndGivesItsConnectionBack() {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(db.jdbcUrl());
            pool.setAutoCommit(false);
            pool.setMaximumPoolSize(1);
            beans.put("shop", pool);
            insert(1);
            startRoutes(routes -> routes.from("mssql-cdc:parcel?startFrom=earliest&checkpointFile=" + checkpointFile())
                    .routeId(ROUTE)
                    .process(this::record));
            expect("INSERT 1");
            stop();

            soon().until(() -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
        }
    }

    @Test
    void takesEveryOptionFromTheComponent() {
        insert(1);
        context = newContext(routes ->
                routes.from("mssql-cdc:parcel?bodyFormat=map").routeId(ROUTE).process(this::record));
        MssqlCdcComponent component = context.getComponent("mssql-cdc", MssqlCdcComponent.class);
        Map.of(
                        "jdbcUrl",
                        db.jdbcUrl(),
                        "checkpointFile",
                        checkpointFile().toString(),
                        "startFrom",
                        "earliest",
                        "bodyFormat",
                        "json",
                        "delay",
                        "PT0.007S")
                .forEach((name, value) -> assertThat(component
                                .getComponentPropertyConfigurer()
                                .configure(context, component, name, value, false))
                        .isTrue());
        context.start();

        expect("INSERT 1");
        assertThat(((MssqlCdcConsumer) context.getRoute(ROUTE).getConsumer()).getDelay())
                .isEqualTo(7);
    }

    @Test
    void refusesAPollingConsumer() {
        startRoutes(routes -> {});

        assertThat(failureOf(() -> context.createConsumerTemplate().receive(uri("parcel"), 1)))
                .contains("Use it in from()");
    }
}
