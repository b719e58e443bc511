package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.checkpoint.BareSet;
import io.github.mssqlcdc.checkpoint.JdbcCheckpointRepository;
import io.github.mssqlcdc.testkit.CdcDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheck;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest extends Scenario {
    private static final String TABLE = "parcel?checkpointTable=[check point]&checkpointName=orders";

    private final BareSet set = new BareSet();

    @BeforeEach
    void table() {
        parcel();
        beans.put("set", set);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parcel?idempotentRepository=#set", TABLE})
    void resumesInsideATransaction(String uri) {
        insert(1, 2, 3);
        pauseAt(2);
        start(uri);
        awaitEvents(2);
        stop();
        start(uri);

        expect("INSERT 1", "INSERT 2", "INSERT 3");
        assertThat(events()).extracting(Received::id).isSorted();
    }

    @Test
    void keepsTheTableInAnotherDatabase() {
        try (CdcDatabase other = CdcDatabase.open()) {
            beans.put("state", other.dataSource());
            insert(1);
            start(TABLE + "&checkpointDataSource=#state");
            Object lsn = awaitEvents(1).get(0).header("Lsn");
            stop();

            assertThat((String) other.query("SELECT content FROM dbo.[check point]")
                            .get(0)
                            .get("content"))
                    .contains("\"position\":\"" + lsn, "dbo.parcel")
                    .doesNotContain("owner");
            assertThat(db.query("SELECT 1 AS one FROM sys.tables WHERE name = N'check point'"))
                    .isEmpty();
        }
    }

    @Test
    void theShippedTableIsAnIdempotentRepositoryToo() {
        JdbcCheckpointRepository repository = new JdbcCheckpointRepository(db.dataSource(), "dbo", "keys");
        repository.start();

        assertThat(List.of(repository.add("a"), repository.add("a"), repository.contains("a")))
                .containsExactly(true, false, true);
        assertThat(List.of(
                        repository.replace("a", null, "x"),
                        repository.replace("a", "", "y"),
                        repository.replace("a", "", "z")))
                .containsExactly(false, true, false);
        assertThat(repository.find("a")).isEqualTo("y");
        assertThat(List.of(repository.remove("a"), repository.contains("a"))).containsExactly(true, false);
        repository.stop();
    }

    @Test
    void aSecondConsumerOnOneTableStopsTheFirst() {
        List<Received> early = new CopyOnWriteArrayList<>();
        CamelContext first = newContext(routes -> routes.from(uri(TABLE + "&checkpointInterval=0"))
                .routeId(ROUTE)
                .process(exchange -> early.add(Received.of(exchange))));
        first.start();
        try {
            start(TABLE);
            HealthCheck.Result fenced =
                    soon().until(() -> health(first), result -> result.getState() == HealthCheck.State.DOWN);
            insert(1);

            expect("INSERT 1");
            assertThat(early).isEmpty();
            assertThat(fenced.getMessage().orElseThrow())
                    .contains("Another consumer has taken the checkpoint 'orders'");
        } finally {
            first.stop();
        }
        insert(2);
        expect("INSERT 1", "INSERT 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parcel?onGap=fail", "parcel?idempotentRepository=#set", TABLE})
    void twoRoutesOnOneCheckpointAreRefused(String uri) {
        assertThat(failureOf(() -> startRoutes(routes -> {
                    routes.from(uri(uri)).stop();
                    routes.from(uri(uri + "&splitUpdates=true")).stop();
                })))
                .contains("Another route is using");
    }

    @Test
    void twoNamesShareAFile() {
        insert(1);
        for (int run = 1; run <= 2; run++) {
            startRoutes(routes -> List.of("a", "b")
                    .forEach(name ->
                            routes.from(uri("parcel?checkpointName=" + name)).process(this::record)));
            insert(run + 1);
            awaitEvents(2 + 2 * run);
            stop();
        }
        assertThat(events()).extracting(Received::id).hasSize(6).doesNotHaveDuplicates();
    }

    @Test
    void aCheckpointThatCannotBeWrittenHaltsDeliveryUntilItCan() {
        AtomicBoolean full = new AtomicBoolean();
        beans.put("set", new BareSet() {
            @Override
            public boolean add(String key) {
                if (full.get()) {
                    throw new IllegalStateException("The disk is full");
                }
                return super.add(key);
            }
        });
        start("parcel?idempotentRepository=#set&checkpointInterval=20ms");
        full.set(true);
        insert(1);
        awaitDown("The disk is full");
        int before = received.size();
        insert(2);
        db.awaitCapture();
        MssqlCdcConsumer consumer = (MssqlCdcConsumer) context.getRoute(ROUTE).getConsumer();
        long polls = consumer.getCounter();
        soon().until(() -> consumer.getCounter() > polls + 100);
        assertThat(received).hasSize(before);

        full.set(false);
        expect("INSERT 1", "INSERT 2");
        awaitUp();
    }

    @Test
    void isSavedWhileTheRouteIsBlocked() {
        insert(1);
        insert(2);
        Semaphore proceed = new Semaphore(1);
        start(
                "parcel?checkpointInterval=20ms",
                route -> route.process(exchange -> proceed.acquire()).process(this::record));
        String first = (String) awaitEvents(1).get(0).header("Lsn");

        awaitCheckpointAt(first);
        proceed.release();
    }

    @Test
    void aDamagedCheckpointStopsTheStart() throws IOException {
        start("parcel");
        stop();
        Files.writeString(checkpointFile(), "");

        assertThat(refusal("parcel")).contains("is damaged", "left untouched");
        assertThat(checkpointFile()).isEmptyFile();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            checkpointTable=state                                       | needs checkpointName
            checkpointTable=a,b&checkpointName=x                        | takes one table
            checkpointTable=state&checkpointName=x&checkpointFile=state | Set exactly one
            checkpointTable=nowhere.state&checkpointName=x              | CREATE TABLE [nowhere].[state]
            """)
    void refusesAWrongChoice(String options, String message) {
        assertThat(refusal("parcel?" + options)).contains(message);
    }

    @Test
    void anEndpointsChoiceReplacesTheComponents() {
        context = newContext(
                routes -> routes.from(uri("parcel?idempotentRepository=#set")).stop());
        context.getComponent("mssql-cdc", MssqlCdcComponent.class)
                .getConfiguration()
                .setCheckpointFile(checkpointFile().toString());
        context.start();
        stop();

        assertThat(set.keys).isNotEmpty();
        assertThat(set.isStarted()).as("a user's repository is not stopped").isTrue();
        assertThat(checkpointFile()).doesNotExist();
    }
}
