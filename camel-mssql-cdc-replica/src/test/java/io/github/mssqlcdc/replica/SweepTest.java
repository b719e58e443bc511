package io.github.mssqlcdc.replica;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.testkit.CdcDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.camel.builder.Builder;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A snapshot into a table that has rows. */
class SweepTest extends Scenario {
    private static final String CHUNKS = "orders?groupBy=batch&maxMessagesPerPoll=2";

    private void loseCheckpoint() throws IOException {
        Files.delete(checkpoint());
        Files.delete(checkpoint().resolveSibling(checkpoint().getFileName() + ".lock"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&softDelete=true"})
    void aLostCheckpointHealsByItselfAndOtherStepsSeeNoMarker(String options) throws IOException {
        orders(1, 2, 3, 4);
        run(CHUNKS, HISTORY + options);
        loseCheckpoint();
        db.execute("DELETE dbo.orders WHERE id = 2", "UPDATE dbo.orders SET note = N'paid' WHERE id = 3");
        List<Object> operations = new CopyOnWriteArrayList<>();

        run(
                "orders",
                route -> route.process(
                                exchange -> operations.add(exchange.getMessage().getHeader("cdcOperation")))
                        .to(HISTORY + options));

        assertThat(rows("SELECT id, note FROM dbo.orders" + (options.isEmpty() ? "" : " WHERE NOT cdc_deleted")
                        + " ORDER BY id"))
                .containsExactly("1 new", "3 paid", "4 new");
        assertThat(orderRows()).hasSize(options.isEmpty() ? 3 : 4);
        assertThat(versions()).containsExactly("1 new true", "2 new false", "3 new false", "3 paid true", "4 new true");
        assertThat(operations).containsOnly("SNAPSHOT");
        assertThat(rows("SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'seen%'"))
                .isEmpty();
    }

    @Test
    void anEmptyTableIsCreatedAndAnEmptiedOneIsSwept() throws IOException {
        orders();
        run(CHUNKS, REPLICA);
        assertThat(orderRows()).isEmpty();
        db.execute("INSERT dbo.orders VALUES (1, N'x')");
        run(CHUNKS, REPLICA);
        assertThat(orderRows()).hasSize(1);

        loseCheckpoint();
        db.execute("DELETE dbo.orders");
        run(CHUNKS + TRANSACTED, REPLICA);

        assertThat(orderRows()).isEmpty();
    }

    @Test
    void aRowThatIsInsertedBehindTheSnapshotSurvivesItsEndAlsoAcrossARestart() throws IOException {
        orders(2, 4, 6, 8, 10, 12, 14, 16);
        run(CHUNKS, REPLICA);
        loseCheckpoint();
        db.execute("DELETE dbo.orders WHERE id = 4");
        AtomicInteger chunks = new AtomicInteger();
        start(
                CHUNKS,
                route -> route.filter(exchange -> chunks.incrementAndGet() > 1)
                        .throwException(new IOException("down"))
                        .end()
                        .to(REPLICA));
        stuck();
        stop();
        db.execute("INSERT dbo.orders VALUES (1, N'new')");

        run(CHUNKS, REPLICA);

        assertThat(orderRows()).isEqualTo(sourceRows("SELECT * FROM dbo.orders ORDER BY id"));
    }

    @Test
    void aTableThatTheRouteKeepsAwayIsNeitherSweptNorRefused() throws IOException {
        orders(1);
        table("notes", "line int");
        db.execute("INSERT dbo.notes VALUES (1)");
        run(CHUNKS, REPLICA);
        loseCheckpoint();

        run("orders,notes", route -> route.filter(exchange -> false).to(REPLICA));

        assertThat(orderRows()).containsExactly("1 new");
    }

    @ParameterizedTest
    @CsvSource({"false, false", "true, false", "false, true"})
    void rowsThatWereDeadLetteredAreNotSwept(boolean dynamic, boolean rekeyed) throws IOException {
        orders(1, 2, 3, 4, 5);
        AtomicBoolean failing = new AtomicBoolean();
        Consumer<RouteDefinition> steps = route -> {
            route.onException(IOException.class).handled(true).end().process(exchange -> {
                Map<String, Object> row =
                        new HashMap<>((Row) exchange.getMessage().getBody());
                if (failing.get() && Objects.equals(row.get("id"), 1)) {
                    throw new IOException("once");
                }
                row.computeIfPresent("id", (name, id) -> (Integer) id * (rekeyed ? 10 : 1));
                exchange.getMessage().setBody(row);
            });
            var unused = dynamic ? route.toD(REPLICA) : route.to(REPLICA);
        };
        run("orders?snapshotMarkers=" + dynamic, steps);
        loseCheckpoint();
        db.execute("DELETE dbo.orders WHERE id > 2");
        failing.set(true);

        run("orders?snapshotMarkers=" + dynamic, steps);

        assertThat(rows("SELECT id FROM dbo.orders ORDER BY id"))
                .isEqualTo(rekeyed ? List.of("10", "20", "30", "40", "50") : List.of("1", "2"));
    }

    @Test
    void twoConsumersWithFiltersKeepEachOthersRows() {
        orders(1, 2, 3);
        for (int part : new int[] {0, 1, 0}) {
            run(
                    "orders?checkpointName=" + UUID.randomUUID(),
                    route -> route.filter(exchange -> (Integer) exchange.getMessage()
                                                    .getBody(Map.class)
                                                    .get("id")
                                            % 2
                                    == part)
                            .to(REPLICA));
        }

        assertThat(orderRows()).containsExactly("1 new", "2 new", "3 new");
    }

    @Test
    void tablesOfOneNameCanGoToTwoSchemas() throws IOException {
        orders(1);
        db.execute("CREATE SCHEMA b", "CREATE TABLE b.orders (id int PRIMARY KEY)", "INSERT b.orders VALUES (7)");
        db.enableTable("b", "orders");
        for (int round = 0; round < 2; round++) {
            run(
                    "dbo.orders,b.orders",
                    route -> route.choice()
                            .when(Builder.header("cdcSchema").isEqualTo("b"))
                            .to(REPLICA + "?schema=y")
                            .otherwise()
                            .to(REPLICA + "?schema=x"));
            loseCheckpoint();
        }

        assertThat(rows("SELECT id FROM x.orders UNION ALL SELECT id FROM y.orders"))
                .containsExactly("1", "7");
    }

    @Test
    void anEmptyTableThatTheRouteKeepsAwayLeavesItsNamesakeAlone() {
        orders();
        execute("CREATE SCHEMA dbo", "CREATE TABLE dbo.orders (mine text)", "INSERT INTO dbo.orders VALUES ('kept')");

        run("orders", route -> route.filter(exchange -> false).to(REPLICA));

        assertThat(rows("SELECT * FROM dbo.orders")).containsExactly("kept");
    }

    @Test
    void anotherServersDatabaseOfTheSameNameIsRefused() throws IOException {
        orders(1);
        run(CHUNKS, REPLICA + "?databaseColumn=customer");
        loseCheckpoint();
        execute("UPDATE mssql_cdc.tables SET family = family + 1", "UPDATE dbo.orders SET id = 2");

        assertThat(refusal(CHUNKS, REPLICA + "?databaseColumn=customer")).contains("another database of that name");
        assertThat(rows("SELECT id FROM dbo.orders")).containsExactly("2");
    }

    @Test
    void anEndpointThatTheConsumerCannotSeeNeedsMarkers() {
        orders(1);
        start(CHUNKS, route -> route.toD(REPLICA));
        assertThat(stuck()).contains("snapshotMarkers=true");
        stop();

        run(CHUNKS + "&snapshotMarkers=true&checkpointName=again", route -> route.toD(REPLICA));

        assertThat(orderRows()).containsExactly("1 new");
    }

    @Test
    void oneCustomersSnapshotSweepsOnlyThatCustomersRows() throws IOException {
        String shared = HISTORY + "&databaseColumn=customer";
        orders(1, 2);
        try (CdcDatabase other = CdcDatabase.open()) {
            other.execute(
                    "CREATE TABLE dbo.orders (id int PRIMARY KEY, note nvarchar(40))",
                    "INSERT dbo.orders VALUES (1, N'other'), (2, N'other')");
            other.enableTable("dbo", "orders");
            other.awaitCapture();
            run(CHUNKS, shared);
            run(CHUNKS + "&jdbcUrl=RAW(" + other.jdbcUrl() + ")&checkpointFile=" + directory.resolve("other"), shared);
            loseCheckpoint();
            db.execute("DELETE dbo.orders WHERE id = 2");

            run(CHUNKS, shared);

            for (String from : List.of("dbo.orders", "dbo_history.orders WHERE is_current")) {
                assertThat(rows("SELECT customer, id, note FROM " + from))
                        .containsExactlyInAnyOrder(
                                db.name() + " 1 new", other.name() + " 1 other", other.name() + " 2 other");
            }
        }
    }

    @Test
    void withoutADatabaseColumnASecondDatabaseIsRefused() {
        orders(1);
        run(CHUNKS, REPLICA);
        try (CdcDatabase other = CdcDatabase.open()) {
            other.execute(
                    "CREATE TABLE dbo.orders (id int PRIMARY KEY, note nvarchar(40))",
                    "INSERT dbo.orders VALUES (2, N'other')");
            other.enableTable("dbo", "orders");
            other.awaitCapture();
            String second =
                    CHUNKS + "&jdbcUrl=RAW(" + other.jdbcUrl() + ")&checkpointFile=" + directory.resolve("other");

            String reason = refusal(second, REPLICA);

            assertThat(reason).contains("databaseColumn");
            assertThat(orderRows()).containsExactly("1 new");

            execute(reason.substring(reason.indexOf("DELETE"), reason.lastIndexOf(';')));
            run(second + "&checkpointName=again", REPLICA);
            assertThat(orderRows()).containsExactly("2 other");
        }
    }
}
