package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.testkit.CdcDatabase;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Snapshots on several connections. */
class SnapshotConcurrencyTest extends Scenario {
    private static final String FOUR = "?startFrom=snapshot&snapshotConcurrency=4&maxMessagesPerPoll=20";
    private static final int ROWS = 400;

    private final List<Connection> connections = new CopyOnWriteArrayList<>();

    private void large(String key) {
        db.execute(
                "CREATE TABLE dbo.large (id int NOT NULL, zone int NOT NULL, code varchar(20) NOT NULL, at datetime2 NOT NULL, token binary(4) NOT NULL, n int, PRIMARY KEY ("
                        + key + "))",
                rows("1, " + ROWS, "value * 10"));
        db.enableTable("dbo", "large");
    }

    private static String rows(String series, String id) {
        return "INSERT dbo.large SELECT %2$s, value %% 7, CASE WHEN value %% 2 = 0 THEN 'é' ELSE 'E' END + CAST(%2$s AS varchar), DATEADD(SECOND, %2$s, CAST('2026-01-01' AS datetime2)), CAST(%2$s AS binary(4)), 0 FROM GENERATE_SERIES(%1$s)"
                .formatted(series, id);
    }

    /** A data source whose nth connection comes from another. */
    private void dataSource(IntFunction<DataSource> byNumber) {
        beans.put(
                "source",
                Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                            synchronized (connections) {
                                Object result = method.invoke(byNumber.apply(connections.size()), arguments);
                                if (result instanceof Connection connection) {
                                    connections.add(connection);
                                }
                                return result;
                            }
                        }));
    }

    private long open() throws SQLException {
        long open = 0;
        for (Connection connection : connections) {
            open += connection.isClosed() ? 0 : 1;
        }
        return open;
    }

    private void expectTheTable() {
        soon().untilAsserted(() -> assertThat(Replica.replay(events()).get("large"))
                .extracting(row -> row.get("id") + " " + row.get("n"))
                .containsExactlyInAnyOrderElementsOf(db.query("SELECT id, n FROM dbo.large").stream()
                        .map(row -> row.get("id") + " " + row.get("n"))
                        .toList()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "id DESC", "zone, id DESC", "code", "zone DESC, code, id", "at", "token"})
    void deliversEachRowOnceInTheKeysOrderAndThenClosesItsConnections(String key) {
        large(key);
        dataSource(number -> db.dataSource());
        start("large" + FOUR + "&dataSource=#source");

        expect(db.query("SELECT id FROM dbo.large ORDER BY " + key).stream()
                .map(row -> "SNAPSHOT " + row.get("id"))
                .toArray(String[]::new));
        assertThat(events()).extracting(Received::id).isSorted().doesNotHaveDuplicates();
        assertThat(connections).hasSize(4);
        // Ranges that were thrown away would take more rounds.
        assertThat(SentStatements.of(db.simulator()).stream().filter(sql -> sql.contains("ROW_NUMBER")))
                .hasSizeBetween(4, 6);
        soon().until(() -> open() == 1);
    }

    @ParameterizedTest
    @CsvSource({"1, id", "2, code", "3, 'zone, id DESC'"})
    void writersBetweenTheBoundsAndTheRangesLoseNothing(int seed, String key) {
        large(key);
        Random random = new Random(seed);
        writeBeforeEachRange(random, 1);
        start("large" + FOUR);

        awaitEvents(ROWS / 2);
        expectTheTable();
    }

    private void writeBeforeEachRange(Random random, int round) {
        db.simulator()
                .beforeNext(
                        "ROW_NUMBER",
                        () -> db.simulator().beforeNext("SELECT TOP", () -> {
                            int from = 1 + random.nextInt(ROWS - 40);
                            db.execute(
                                    "DELETE dbo.large WHERE id % 130 = " + 10 * random.nextInt(13),
                                    rows(from + ", " + (from + 30), "value * 10 + " + round),
                                    "UPDATE dbo.large SET n = n + 1 WHERE id % 50 = 0");
                            if (round < 9) {
                                writeBeforeEachRange(random, round + 1);
                            }
                        }));
    }

    @Test
    void resumesInsideARangeWithAnotherConcurrency() {
        large("id");
        pauseAt(133);
        start("large" + FOUR);
        awaitEvents(133);
        stop();
        start("large?startFrom=snapshot&snapshotConcurrency=2&maxMessagesPerPoll=7");

        expect(IntStream.rangeClosed(1, ROWS)
                .mapToObj(n -> "SNAPSHOT " + n * 10)
                .toArray(String[]::new));
    }

    @Test
    void aRangeThatFailsIsReadAgain() {
        large("id");
        db.simulator()
                .beforeNext(
                        "ROW_NUMBER",
                        () -> db.simulator().beforeNext("SELECT MAX(start_lsn)", db.simulator()::dropConnections));
        start("large" + FOUR);

        expect(IntStream.rangeClosed(1, ROWS)
                .mapToObj(n -> "SNAPSHOT " + n * 10)
                .toArray(String[]::new));
    }

    @Test
    void aConnectionToAReplicaThatLagsIsNotUsed() {
        large("id");
        db.execute("UPDATE dbo.large SET n = 1");
        db.awaitCapture();
        try (CdcDatabase behind = CdcDatabase.open()) {
            behind.execute(
                    "CREATE TABLE dbo.large (id int PRIMARY KEY, zone int, code varchar(20), at datetime2, token binary(4), n int)");
            behind.simulator().lagReplica(true);
            behind.execute(rows("1, " + ROWS, "value * 10"));
            dataSource(number -> number == 0 ? db.dataSource() : behind.dataSource());
            start("large" + FOUR + "&dataSource=#source");

            assertThat(awaitEvents(ROWS))
                    .extracting(event -> event.row().get("n"))
                    .containsOnly(1);
            assertThat(connections).hasSizeGreaterThan(1);
        }
    }

    @Test
    void smallTablesAreReadSideBySideAmongLargeAndKeylessOnes() {
        IntStream.range(0, 12).forEach(i -> {
            db.execute(
                    "CREATE TABLE dbo.t" + i + " (id int" + (i % 5 == 2 ? ")" : " PRIMARY KEY)"),
                    "INSERT dbo.t" + i + " SELECT value FROM GENERATE_SERIES(1, " + (i == 6 ? 100 : 3) + ")");
            db.enableTable("dbo", "t" + i);
        });
        start("*" + FOUR + "&snapshotMarkers=true");

        awaitEvents(133 + 24);
        awaitPolls(2);
        assertThat(events())
                .extracting(event -> event.table() + " " + event.brief())
                .hasSize(133 + 24)
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 33})
    void refusesANumberOutOfRange(int count) {
        parcel();

        assertThat(refusal("parcel?snapshotConcurrency=" + count)).contains("from 1 to 32");
    }
}
