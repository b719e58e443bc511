package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.change.Row;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LanesTest extends Scenario {
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger most = new AtomicInteger();

    private static int id(Exchange exchange) {
        return (int) exchange.getMessage().getBody(Row.class).getOrDefault("id", -1);
    }

    private List<String> briefs() {
        return events().stream().map(Received::brief).toList();
    }

    @Test
    void asManyChangesAsThereAreLanesAreInFlightAtOnce() {
        parcel();
        insert(IntStream.range(0, 16).toArray());
        CountDownLatch together = new CountDownLatch(8);
        start(
                "parcel?concurrency=8",
                route -> route.process(exchange -> {
                            most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
                            together.countDown();
                            together.await();
                            inFlight.decrementAndGet();
                        })
                        .process(this::record));

        awaitEvents(16);
        assertThat(most).hasValue(8);
    }

    /** Fails the first change until the given ones have arrived, and returns all that have by then. */
    private List<String> whileTheFirstIsStuck(String uri, String... others) {
        AtomicBoolean down = new AtomicBoolean(true);
        AtomicReference<String> first = new AtomicReference<>();
        db.awaitCapture();
        start(
                uri,
                route -> route.process(exchange -> {
                            String id = exchange.getMessage().getHeader(MssqlCdcConstants.EVENT_ID, String.class);
                            if (id(exchange) == 1
                                    && (first.compareAndSet(null, id) || id.equals(first.get()))
                                    && down.get()) {
                                throw new IllegalStateException();
                            }
                        })
                        .process(this::record));
        awaitDown("attempt 3");
        soon().until(() -> briefs().containsAll(List.of(others)));
        List<String> meanwhile = briefs();
        down.set(false);
        return meanwhile;
    }

    @Test
    void aFailureHoldsBackItsKeyAndTheCheckpointButNoOtherKey() throws IOException {
        parcel();
        insert(1);
        db.execute("DELETE FROM dbo.parcel");
        insert(2);
        assertThat(whileTheFirstIsStuck("parcel?concurrency=4", "INSERT 2")).containsExactly("INSERT 2");
        expect("INSERT 2", "INSERT 1", "DELETE 1");
        stop();

        received.clear();
        start(
                "parcel?concurrency=4&checkpointName=b",
                route -> route.filter(exchange -> id(exchange) == 1)
                        .throwException(new IllegalStateException())
                        .end()
                        .process(this::record));
        awaitEvents(1);
        stop();
        start("parcel?checkpointName=b");
        expect("INSERT 2", "INSERT 1", "DELETE 1", "INSERT 2");
    }

    @ParameterizedTest
    @CsvSource({"Kölner Str, 'koelner STR  '", "café, CAFE", "strasse, straße", "abc, ａｂｃ", "か, カ"})
    void keysThatAServerMayHoldEqualKeepTheirOrder(String one, String other) {
        table("item", "code nvarchar(20) PRIMARY KEY, id int");
        db.execute(
                "INSERT INTO dbo.item VALUES (N'" + one + "', 1)",
                "DELETE FROM dbo.item",
                "INSERT INTO dbo.item VALUES (N'" + other + "', 2)");

        assertThat(whileTheFirstIsStuck("item?concurrency=4")).isEmpty();
        expect("INSERT 1", "DELETE 1", "INSERT 2");
    }

    @Test
    void partitionByKeepsTheOrderOfAnAggregateAndOfEachKey() {
        table("outbox", "id int PRIMARY KEY, aggregate int");
        db.execute(
                "INSERT INTO dbo.outbox VALUES (1, 10), (2, 10), (3, 20)",
                "UPDATE dbo.outbox SET aggregate = 30 WHERE id = 1");

        assertThat(whileTheFirstIsStuck("outbox?concurrency=4&partitionBy=Aggregate", "INSERT 3"))
                .containsExactly("INSERT 3");
        assertThat(awaitEvents(4).get(0).header("Partition")).isEqualTo(Map.of("aggregate", 20));
    }

    @Test
    void aStopRepeatsNothingAfterAFailureThatPassesAndSurvivesASinksInterrupt() {
        parcel();
        table("scan", "id int PRIMARY KEY");
        insert(1);
        db.execute("INSERT INTO dbo.scan VALUES (2)");
        start(
                "*?concurrency=2",
                route -> route.process(exchange -> {
                            if (id(exchange) == 1
                                    && !((MssqlCdcConsumer) exchange.getContext()
                                                    .getRoute(ROUTE)
                                                    .getConsumer())
                                            .isSuspended()) {
                                Thread.currentThread().interrupt();
                                throw new IllegalStateException();
                            }
                        })
                        .process(this::record));
        awaitDown("attempt 3");
        stop();
        insert(3);
        start("*");

        expect("INSERT 2", "INSERT 1", "INSERT 3");
    }

    /** The first change is in flight when the stop begins, and fails only then. */
    @ParameterizedTest
    @CsvSource({"1, INSERT 2;INSERT 1;INSERT 3", "2, INSERT 2;INSERT 1;INSERT 2;INSERT 3"})
    void aChangeThatFailsDuringAStopGetsOneMoreAttempt(int failures, String delivered) {
        parcel();
        insert(1, 2);
        AtomicInteger attempts = new AtomicInteger();
        start(
                "parcel?concurrency=2",
                route -> route.process(exchange -> {
                            if (id(exchange) == 1 && attempts.incrementAndGet() <= failures) {
                                MssqlCdcConsumer consumer = (MssqlCdcConsumer)
                                        exchange.getContext().getRoute(ROUTE).getConsumer();
                                soon().until(consumer::isSuspended);
                                throw new IllegalStateException();
                            }
                        })
                        .process(this::record));
        awaitEvents(1);
        stop();
        insert(3);
        start("parcel");

        expect(delivered.split(";"));
        assertThat(attempts).hasValue(2);
    }

    @Test
    void aHotKeyIsOvertakenOnlySoFar() {
        parcel();
        insert(1);
        db.transaction(IntStream.range(0, 300)
                .mapToObj(n -> "UPDATE dbo.parcel SET label = N'" + n + "'")
                .toArray(String[]::new));
        insert(2);

        assertThat(whileTheFirstIsStuck("parcel?concurrency=4")).isEmpty();
        awaitEvents(302);
    }

    @Test
    void markersAreBarriers() {
        parcel();
        insert(1, 2, 3);

        assertThat(whileTheFirstIsStuck(
                        "parcel?concurrency=4&startFrom=snapshot&snapshotMarkers=true", "SNAPSHOT 2", "SNAPSHOT 3"))
                .startsWith("SNAPSHOT_BEGIN")
                .doesNotContain("SNAPSHOT_END");
        assertThat(awaitEvents(5).get(4).operation()).isEqualTo("SNAPSHOT_END");
    }

    @Test
    void goesOnAfterASuspension() throws Exception {
        parcel();
        insert(IntStream.range(0, 200).toArray());
        pauseAt(5);
        start("parcel?concurrency=2");
        MssqlCdcConsumer consumer = (MssqlCdcConsumer) context.getRoute(ROUTE).getConsumer();
        soon().until(() -> consumer.isSuspended() && consumer.getPendingExchangesSize() == 0);
        assertThat(received).hasSizeLessThan(200);
        consumer.resume();

        assertThat(awaitEvents(200)).extracting(Received::id).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "concurrency=0, from 1 to 1000",
        "concurrency=2&groupBy=batch, cannot be combined",
        "partitionBy=nothing, not a delivered column"
    })
    void refusesWhatCannotWork(String options, String message) {
        parcel();

        assertThat(refusal("parcel?" + options)).contains(message);
    }
}
