package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.change.Row;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.builder.NoErrorHandlerBuilder;
import org.apache.camel.support.LoggingExceptionHandler;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the consumer does when something happens to the consumer itself. */
class RecoveryTest extends Scenario {
    private static final String PAGE = "__$update_mask";

    @BeforeEach
    void table() {
        parcel();
    }

    private static int id(Exchange exchange) {
        return (int) exchange.getMessage().getBody(Row.class).get("id");
    }

    @Test
    void anInterruptWhileItWaitsForAPageLosesNothing() {
        AtomicReference<Thread> poller = new AtomicReference<>();
        insert(0);
        start(
                "parcel",
                route -> route.process(exchange -> poller.set(Thread.currentThread()))
                        .process(this::record));
        awaitEvents(1);
        db.execute("EXEC sys.sp_cdc_stop_job @job_type = N'capture'");
        insert(IntStream.rangeClosed(1, 1000).toArray());
        db.simulator().beforeNext(PAGE, () -> poller.get().interrupt());
        db.execute("EXEC sys.sp_cdc_start_job @job_type = N'capture'");
        db.awaitCapture();
        insert(1001);

        expect(IntStream.rangeClosed(0, 1001).mapToObj(id -> "INSERT " + id).toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource({"1, direct:sink", "4, direct:sink", "1, seda:sink", "1, direct:threads"})
    void aNewConsumerWaitsForACallThatHasOutlivedTheOld(int lanes, String sink) throws Exception {
        Map<Object, Object> rows = new ConcurrentHashMap<>();
        AtomicBoolean first = new AtomicBoolean(true);
        Semaphore proceed = new Semaphore(0);
        Processor slow = exchange -> {
            if (first.getAndSet(false)) {
                proceed.acquireUninterruptibly();
            }
            rows.put(id(exchange), exchange.getMessage().getBody(Row.class).get("label"));
            record(exchange);
        };
        insert(1);
        startRoutes(routes -> {
            routes.from(uri("parcel?concurrency=" + lanes)).routeId(ROUTE).to(sink);
            routes.from("direct:sink").process(slow);
            routes.from("direct:threads").threads(2).process(slow);
            routes.from("seda:sink?concurrentConsumers=2&pollTimeout=10").process(slow);
        });
        try {
            soon().untilFalse(first);
            context.getRouteController().stopRoute(ROUTE, 100, TimeUnit.MILLISECONDS);
            context.getRouteController().startRoute(ROUTE);
            db.execute("UPDATE dbo.parcel SET label = N'new'");
            db.awaitCapture();
            awaitDown("from before");
            assertThat(health().getDetails()).containsEntry("status", "STUCK").containsKey("eventId");
            assertThat(rows).isEmpty();
        } finally {
            proceed.release();
        }

        expect("INSERT 1", "INSERT 1", "UPDATE 1");
        assertThat(rows).containsEntry(1, "new");
        awaitUp();
    }

    @Test
    void aCopyThatIsStillQueuedAtAStopNeverRuns() throws Exception {
        insert(1);
        startRoutes(routes -> {
            routes.from(uri("parcel")).routeId(ROUTE).to("seda:sink");
            routes.from("seda:sink?pollTimeout=10")
                    .routeId("sink")
                    .autoStartup(false)
                    .process(this::record);
        });
        soon().until(() -> context.getInflightRepository().size() == 1);
        context.getRouteController().stopRoute(ROUTE, 100, TimeUnit.MILLISECONDS);
        context.getRouteController().startRoute(ROUTE);
        context.getRouteController().startRoute("sink");
        insert(2);

        expect("INSERT 1", "INSERT 2");
    }

    @Test
    void lanesWaitWhileTheCheckpointCannotBeWritten() throws Exception {
        Semaphore proceed = new Semaphore(0, true);
        Map<Long, Thread> lanes = new ConcurrentHashMap<>();
        insert(IntStream.range(0, 100).toArray());
        start(
                "parcel?concurrency=4&checkpointInterval=0",
                route -> route.process(exchange -> {
                            lanes.put(Thread.currentThread().getId(), Thread.currentThread());
                            proceed.acquire();
                        })
                        .process(this::record));
        soon().until(() -> lanes.size() == 4);
        Path obstacle = Files.createDirectory(Path.of(checkpointFile() + ".tmp"));
        proceed.release(4);
        awaitDown("Cannot write the checkpoint file");
        proceed.release(1000);

        for (long lane : lanes.keySet()) {
            long waits = ManagementFactory.getThreadMXBean().getThreadInfo(lane).getWaitedCount();
            soon().until(() -> lanes.get(lane).getState() == Thread.State.TIMED_WAITING
                    && ManagementFactory.getThreadMXBean().getThreadInfo(lane).getWaitedCount() > waits + 2);
        }
        assertThat(received).hasSizeLessThan(100);
        Files.delete(obstacle);
        assertThat(awaitEvents(100)).extracting(Received::id).doesNotHaveDuplicates();
    }

    @Test
    void anErrorInALaneIsRetried() {
        AtomicInteger errors = new AtomicInteger(3);
        insert(1, 2);
        db.awaitCapture();
        start(
                "parcel?concurrency=2&checkpointInterval=0",
                route -> route.process(exchange -> {
                            if (id(exchange) == 1 && errors.getAndDecrement() > 0) {
                                throw new OutOfMemoryError();
                            }
                        })
                        .process(this::record));

        expect("INSERT 2", "INSERT 1");
        awaitCheckpointAt(db.maxLsn() + "-80000000");
    }

    @Test
    void anOperationOnASilentSocketFailsAtTheStop() throws Exception {
        start("parcel");
        Control control = Control.of(context, ROUTE);
        MssqlCdcConsumer consumer = (MssqlCdcConsumer) context.getRoute(ROUTE).getConsumer();
        stallARead();
        CompletableFuture<String> failure = new CompletableFuture<>();
        Thread operator = new Thread(() -> failure.complete(failureOf(() -> control.snapshotAgain("parcel"))));
        operator.setDaemon(true);
        operator.start();
        soon().until(() -> !consumer.isPolling());
        context.getRouteController().stopRoute(ROUTE);

        assertThat(soon().until(() -> failure.getNow(""), text -> !text.isEmpty()))
                .contains("was refused", "stopped");
    }

    @Test
    void aSecondConsumerTakesOverFromOneThatSavesAllTheTime() {
        db.execute("INSERT dbo.parcel (id) SELECT value FROM GENERATE_SERIES(1, 30000)");
        db.awaitCapture();
        String uri = uri("parcel?checkpointTable=state&checkpointName=x&checkpointInterval=0");
        startRoutes(routes -> routes.from(uri).routeId(ROUTE).process(this::record));
        awaitEvents(10);
        CamelContext second =
                newContext(routes -> routes.from(uri).routeId(ROUTE).stop());
        try {
            second.start();
            assertThat(Control.of(second, ROUTE).getActivity()).isEqualTo("STREAMING");
            awaitDown("Another consumer has taken");
            assertThat(received).hasSizeLessThan(30_000);
        } finally {
            second.stop();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?bridgeErrorHandler=true"})
    void aFailureThatNoErrorHandlerSawIsLoggedByCamel(String options) {
        insert(1);
        start(
                "parcel" + options,
                route -> route.errorHandler(new NoErrorHandlerBuilder())
                        .throwException(new IllegalStateException("Cannot take label 1")));

        assertThat(awaitDown("IllegalStateException")).doesNotContain("label 1");
        assertThat(logs.all()).contains("Cannot take label 1");
        assertThat(logs.ours()).noneMatch(line -> line.contains("label 1"));
    }

    @Test
    void aRoutesFailureReachesTheEndpointsOwnExceptionHandler() {
        List<Throwable> seen = new CopyOnWriteArrayList<>();
        beans.put("own", new LoggingExceptionHandler(null, getClass()) {
            @Override
            public void handleException(String message, Exchange exchange, Throwable exception) {
                seen.add(exception);
            }
        });
        insert(1);
        start("parcel?exceptionHandler=#own", route -> route.throwException(new IllegalStateException("No room")));

        awaitDown("IllegalStateException");
        assertThat(seen).first().asString().contains("No room");
    }

    @Test
    void aRevokedRightIsNotCalledAnOutage() {
        start("parcel");
        db.simulator().withhold("cdc.change_tables");
        insert(1);

        awaitDown("error 229");
        assertThat(health().getDetails()).containsEntry("status", "MISCONFIGURED");
    }

    @Test
    void aBugIsNotCalledAnOutageAndItsMessageIsNotShown() {
        AtomicBoolean broken = new AtomicBoolean();
        beans.put("shop", Faults.around(DataSource.class, db.dataSource(), method -> {
            if (broken.get() && method.equals("getString")) {
                throw new NumberFormatException("For input string: label 1");
            }
        }));
        start("parcel?dataSource=#shop");
        broken.set(true);
        insert(1);

        awaitDown("NumberFormatException");
        assertThat(health().getDetails()).containsEntry("status", "FAILING");
        broken.set(false);
        expect("INSERT 1");
        awaitUp();
        assertThat(logs.all()).contains("NumberFormatException").doesNotContain("label 1");
    }
}
