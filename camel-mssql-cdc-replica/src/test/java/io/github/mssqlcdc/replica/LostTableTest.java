package io.github.mssqlcdc.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone drops or empties a table of the replica. */
class LostTableTest extends Scenario {
    private static final String JOB = "*?maxMessagesPerPoll=2";

    @Test
    void onlyTheDroppedTableIsCopiedAgainAndItsHistoryGoesOn() {
        orders(1, 2, 3);
        trackedTable("notes", 1);
        run(JOB, HISTORY);
        execute("DROP TABLE dbo.orders");
        db.execute("UPDATE dbo.orders SET note = N'paid' WHERE id = 1", "DELETE dbo.orders WHERE id = 2");
        List<Object> tables = new CopyOnWriteArrayList<>();

        run(
                JOB,
                route -> route.to(HISTORY)
                        .process(exchange -> tables.add(exchange.getMessage().getHeader("cdcTable"))));

        assertThat(orderRows()).containsExactly("1 paid", "3 new");
        assertThat(versions()).containsExactly("1 new false", "1 paid true", "2 new false", "3 new true");
        assertThat(tables).containsOnly("orders");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"DROP TABLE, &startFrom=earliest", "DROP TABLE, " + TRACKING + TRANSACTED, "DELETE FROM, &concurrency=4"
    })
    void itIsCopiedAgainWithoutANewChange(String loss, String options) {
        trackedTable("orders", 1, 2, 3);
        run(JOB + options, HISTORY);
        execute(loss + " dbo.orders");

        run(JOB + options, HISTORY);

        assertThat(orderRows()).containsExactly("1 new", "2 new", "3 new");
        assertThat(versions()).containsExactly("1 new true", "2 new true", "3 new true");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"", TRANSACTED, "&concurrency=4"})
    void aRunningRouteNoticesWhileIdleAndAtItsNextWrite(String options) {
        orders(1, 2, 3);
        clockSpeed = 50;
        start(JOB + options, route -> route.to(HISTORY));
        eventually(() -> assertEqualToSource("id, note", "orders"));

        dropReplicaOf("orders");
        eventually(() -> assertEqualToSource("id, note", "orders"));

        // So slowly that the write comes before the next idle check.
        clockSpeed = 3;
        dropReplicaOf("orders");
        db.execute("UPDATE dbo.orders SET note = N'paid' WHERE id = 1");
        eventually(() -> assertEqualToSource("id, note", "orders"));
        // If the copy overtakes the update, each of them makes a version.
        assertThat(versions())
                .filteredOn(version -> !version.equals("1 paid false"))
                .containsExactly("1 new false", "1 paid true", "2 new true", "3 new true");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aTableThatIsDroppedDuringItsSnapshotIsCopiedFromItsFirstRow(int afterChunk) {
        orders(1, 2, 3, 4, 5, 6);
        AtomicInteger chunks = new AtomicInteger();

        run(
                JOB + "&groupBy=batch",
                route -> route.to(HISTORY).process(exchange -> {
                    if (chunks.incrementAndGet() == afterChunk) {
                        execute("DROP TABLE dbo.orders");
                    }
                }));

        assertThat(chunks).hasValueGreaterThanOrEqualTo(afterChunk);
        assertEqualToSource("id, note", "orders");
    }

    @Tag("slow")
    @Test
    void aDroppedHistoryBeginsAgainWithEveryRow() {
        orders(1, 2);
        run(JOB, HISTORY);
        execute("DROP TABLE dbo_history.orders");
        db.execute("UPDATE dbo.orders SET note = N'paid' WHERE id = 1");

        run(JOB, HISTORY);

        assertEqualToSource("id, note", "orders");
    }

    @Tag("slow")
    @Test
    void aReplicaThatIsAddedToARouteAfterItsSnapshotGetsEveryRow() {
        orders(1, 2, 3);
        run(JOB, route -> route.process(exchange -> {}));
        db.execute("UPDATE dbo.orders SET note = N'paid' WHERE id = 1");

        run(JOB, HISTORY);

        assertEqualToSource("id, note", "orders");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"", TRANSACTED, "&concurrency=4"})
    void aTableThatIsEmptiedUnderARunningRouteIsCopiedAgain(String options) {
        orders(1, 2, 3);
        clockSpeed = 50;
        start(JOB + options, route -> route.to(HISTORY));
        eventually(() -> assertEqualToSource("id, note", "orders"));

        execute("TRUNCATE dbo.orders");
        eventually(() -> assertEqualToSource("id, note", "orders"));

        // So slowly that the write comes before the next idle check.
        clockSpeed = 3;
        eventually(() -> execute("TRUNCATE dbo.orders"));
        db.execute("UPDATE dbo.orders SET note = N'paid' WHERE id = 1");
        eventually(() -> assertEqualToSource("id, note", "orders"));
    }

    @Tag("slow")
    @Test
    void soIsATableWhoseLastChangeWasADelete() {
        orders(1, 2, 3);
        run(JOB, HISTORY);
        db.execute("DELETE dbo.orders WHERE id = 2");
        run(JOB, HISTORY);
        execute("TRUNCATE dbo.orders");

        run(JOB, HISTORY);

        assertThat(orderRows()).containsExactly("1 new", "3 new");
    }
}
