package io.github.mssqlcdc.replica;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.format.Group;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.builder.Builder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** What changes do to the replica and its history. */
class RowsTest extends Scenario {
    private static final String BATCHES = "orders?groupBy=batch&startFrom=earliest";

    private void changes() {
        db.execute(
                "UPDATE dbo.orders SET note = N'paid' WHERE id < 3",
                "DELETE dbo.orders WHERE id = 2",
                "UPDATE dbo.orders SET id = id + 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "&groupBy=batch" + TRANSACTED,
                "&groupBy=transaction&bodyFormat=json",
                "&bodyFormat=json&splitUpdates=true",
                "&concurrency=4"
            })
    void theReplicaAndTheHistoryFollowTheSource(String options) {
        orders(1, 2, 3);
        changes();

        run("orders?startFrom=earliest" + options, HISTORY);

        assertThat(orderRows()).containsExactly("2 paid", "4 new");
        assertThat(versions())
                .containsExactly(
                        "1 new false",
                        "1 paid false",
                        "2 new false",
                        "2 paid false",
                        "2 paid true",
                        "3 new false",
                        "4 new true");
        assertPeriodsAreSound("orders", "id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&groupBy=batch", "&concurrency=4"})
    void aRedeliveryChangesNeitherTableAtAnyMoment(String options) throws IOException {
        orders(1, 2, 3);
        run("orders?startFrom=snapshot" + options, HISTORY);
        byte[] earlier = Files.readAllBytes(checkpoint());
        changes();
        run("orders?startFrom=snapshot" + options, HISTORY);
        Supplier<List<List<String>>> state =
                () -> List.of(orderRows(), rows("SELECT * FROM dbo_history.orders ORDER BY id, event_id"));
        List<List<String>> before = state.get();
        List<Object> seen = new CopyOnWriteArrayList<>();

        Files.write(checkpoint(), earlier);
        run(
                "orders?startFrom=snapshot" + options,
                route -> route.to(HISTORY).process(exchange -> {
                    synchronized (seen) {
                        seen.add(state.get());
                    }
                }));

        assertThat(seen).isNotEmpty().containsOnly(before);
    }

    @Test
    void aUniqueValueMayMoveBetweenRows() {
        table("orders", "id int PRIMARY KEY, note int UNIQUE");
        db.execute("INSERT dbo.orders VALUES (1, 1), (2, 2)");
        run(BATCHES, REPLICA);
        db.execute("UPDATE dbo.orders SET note = 3 - note");
        run(BATCHES, REPLICA);

        assertThat(orderRows()).containsExactly("1 2", "2 1");
    }

    @Test
    void aLargeBatchWithShiftedKeysTakesAFewStatements() {
        orders();
        db.execute("INSERT dbo.orders SELECT value, N'x' FROM GENERATE_SERIES(1, 1500)");
        List<String> statements = new CopyOnWriteArrayList<>();
        warehouse = new DelegatingDataSource(warehouse) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection real = super.getConnection();
                return (Connection) Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                            if (method.getName().equals("prepareStatement")) {
                                statements.add((String) arguments[0]);
                            }
                            return method.invoke(real, arguments);
                        });
            }
        };
        db.execute("UPDATE dbo.orders SET id = id + 1");

        run(BATCHES, REPLICA);

        assertThat(rows("SELECT count(*), min(id), max(id) FROM dbo.orders")).containsExactly("1500 2 1501");
        assertThat(statements)
                .filteredOn(sql -> sql.matches("(INSERT INTO|DELETE FROM) \\S+\"orders\".*"))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&groupBy=batch"})
    void anAbsentValueKeepsTheOldOneAndNullDoesNot(String options) {
        orders(1, 2, 3);
        db.execute(
                "UPDATE dbo.orders SET note = N'absent' WHERE id = 1",
                "UPDATE dbo.orders SET note = NULL WHERE id = 2",
                "DELETE dbo.orders WHERE id = 3",
                "INSERT dbo.orders VALUES (3, N'absent')");

        run(
                "orders?startFrom=earliest" + options,
                route -> route.process(exchange -> eachRow(exchange, row -> row.remove("note", "absent")))
                        .to(HISTORY));

        assertThat(orderRows()).containsExactly("1 new", "2 null", "3 null");
        assertThat(versions())
                .containsExactly(
                        "1 new false", "1 new true", "2 new false", "2 null true", "3 new false", "3 null true");
    }

    @SuppressWarnings("unchecked")
    private static void eachRow(Exchange exchange, Consumer<Map<String, Object>> action) {
        Object body = exchange.getMessage().getBody();
        Stream<?> rows =
                body instanceof Group group ? group.stream().map(envelope -> envelope.get("after")) : Stream.of(body);
        rows.filter(Objects::nonNull).forEach(row -> action.accept((Map<String, Object>) row));
    }

    @Test
    void whatARouteMasksOrFiltersStaysOut() {
        orders(1, 2, 3);

        run(
                BATCHES,
                route -> route.process(exchange -> {
                            eachRow(exchange, row -> row.put("note", "***"));
                            exchange.getMessage().getBody(Group.class).remove(1);
                        })
                        .to(REPLICA));

        assertThat(orderRows()).containsExactly("1 ***", "3 ***");
    }

    @Test
    void aPartOfASplitGroupIsWritten() {
        orders(1, 2, 3);
        changes();

        run(BATCHES + TRANSACTED, route -> route.split().body().to(REPLICA));

        assertThat(orderRows()).containsExactly("2 paid", "4 new");
    }

    @Test
    void aValueOfTheWrongTypeIsNamedByItsColumnAlone() {
        orders(1);
        start(
                BATCHES,
                route -> route.process(exchange -> eachRow(exchange, row -> row.put("id", "hunter2")))
                        .to(REPLICA));

        assertThat(stuck())
                .contains("column id of dbo.orders is not a valid int")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&groupBy=batch"})
    void aSoftDeleteFlagsTheRowUntilItReturns(String options) {
        orders(1, 2, 3);
        db.execute("DELETE dbo.orders WHERE id < 3", "INSERT dbo.orders VALUES (1, N'back')");

        run("orders?startFrom=earliest" + options, HISTORY + "&softDelete=true");

        assertThat(orderRows()).containsExactly("1 back false", "2 new true", "3 new false");
        assertThat(versions()).containsExactly("1 new false", "1 back true", "2 new false", "3 new true");
    }

    @Test
    void periodsAreCommitTimesButNeverRunBackwards() {
        orders();
        for (String step : List.of(
                "10 INSERT dbo.orders VALUES (1, N'a')",
                "12 UPDATE dbo.orders SET note = N'b'",
                "11 DELETE dbo.orders",
                "09 INSERT dbo.orders VALUES (1, N'c')")) {
            db.simulator().setClock(Instant.parse("2040-01-01T" + step.substring(0, 2) + ":30:00Z"));
            db.execute(step.substring(3));
            db.simulator().setClock(Instant.now());
            run(BATCHES, HISTORY);
        }

        assertThat(
                        rows(
                                "SELECT note, CAST(extract(hour FROM valid_from AT TIME ZONE 'UTC') AS int), CAST(extract(hour FROM valid_to AT TIME ZONE 'UTC') AS int) FROM dbo_history.orders ORDER BY event_id"))
                .containsExactly("a 10 12", "b 12 12", "c 12 null");
    }

    @Test
    void aHistoryThatBeginsLateStartsFromTheRowsThatAreThere() {
        orders(1, 2);
        run(BATCHES, REPLICA);
        db.execute("UPDATE dbo.orders SET note = N'paid' WHERE id = 1");
        run(BATCHES, HISTORY);

        assertThat(versions()).containsExactly("1 new false", "1 paid true", "2 new true");
    }

    @Test
    void aGroupThatIsWrittenInTwoPartsLosesNothing() {
        orders(1, 2, 3);
        db.execute("UPDATE dbo.orders SET note = N'paid' WHERE id = 2");
        AtomicInteger attempts = new AtomicInteger();

        run(
                "orders?groupBy=batch&startFrom=earliest",
                route -> route.setProperty("all", Builder.body())
                        .setBody(exchange -> Stream.of(0, 2, 3)
                                .map(exchange.getProperty("all", List.class)::get)
                                .toList())
                        .to(HISTORY)
                        .filter(exchange -> attempts.incrementAndGet() == 1)
                        .throwException(new IOException("once"))
                        .end()
                        .setBody(exchange ->
                                List.of(exchange.getProperty("all", List.class).get(1)))
                        .to(HISTORY)
                        .setBody(exchange -> List.of()));

        assertThat(orderRows()).containsExactly("1 new", "2 paid", "3 new");
    }

    @Test
    void aLaterPartOfAGroupDoesNotHideAnEarlierOne() {
        orders(1, 2, 3);

        run(
                "orders?groupBy=batch&startFrom=earliest",
                route -> route.setProperty("all", Builder.body())
                        .setBody(exchange ->
                                List.of(exchange.getProperty("all", List.class).get(2)))
                        .to(REPLICA)
                        .setBody(exchange ->
                                exchange.getProperty("all", List.class).subList(0, 2))
                        .to(REPLICA));

        assertThat(orderRows()).containsExactly("1 new", "2 new", "3 new");
    }

    @Test
    void switchingHistoryOffIsRefusedWhileItsTableIsThere() {
        orders(1);
        run(BATCHES, HISTORY);
        db.execute("DELETE dbo.orders");

        assertThat(refusal(BATCHES, REPLICA)).contains("dbo_history.orders would go stale");
    }

    @ParameterizedTest
    @CsvSource({"Latin1_General_CI_AS, ABC, 'ABC 1,abé 2'", "Latin1_General_BIN2, 'abc ', 'abc  1,abé 2'"})
    void underChangeTrackingARespelledKeyStaysOneRow(String collation, String spelling, String expected) {
        db.execute(
                "CREATE TABLE dbo.orders (id nvarchar(9) COLLATE " + collation + " PRIMARY KEY, note int)",
                "INSERT dbo.orders VALUES (N'abc', 1), (N'abé', 2)",
                "ALTER DATABASE CURRENT SET CHANGE_TRACKING = ON",
                "ALTER TABLE dbo.orders ENABLE CHANGE_TRACKING");
        table("unread", "id int");
        run("orders?captureMethod=changeTracking", HISTORY);

        db.execute("UPDATE dbo.orders SET id = N'" + spelling + "' WHERE note = 1");
        run("orders?captureMethod=changeTracking", HISTORY);
        assertThat(orderRows()).containsExactly(expected.split(","));

        db.execute("UPDATE dbo.orders SET id = N'abc  ' WHERE note = 1", "DELETE dbo.orders WHERE note = 1");
        run("orders?captureMethod=changeTracking", HISTORY);
        assertThat(orderRows()).containsExactly("abé 2");
        assertThat(rows("SELECT id FROM dbo_history.orders WHERE is_current")).containsExactly("abé");
    }

    @Test
    void keysThatTheSourceTellsApartStayApart() {
        db.execute(
                "CREATE TABLE dbo.orders (id nvarchar(9) COLLATE Latin1_General_BIN2 PRIMARY KEY)",
                "INSERT dbo.orders VALUES (N'a'), (N'A'), (N'á')",
                "ALTER DATABASE CURRENT SET CHANGE_TRACKING = ON",
                "ALTER TABLE dbo.orders ENABLE CHANGE_TRACKING");
        table("unread", "id int");

        run("orders?captureMethod=changeTracking&groupBy=batch", REPLICA);

        assertThat(orderRows()).containsExactly("A", "a", "á");
    }
}
