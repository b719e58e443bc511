package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** captureMethod=rowversion. */
class RowversionTest extends Scenario {
    private static final String METHOD = "?captureMethod=rowversion";
    private static final String PARCEL = "parcel" + METHOD;
    private static final String COPY = PARCEL + "&startFrom=snapshot";

    @BeforeEach
    void parcels() {
        db.execute("EXEC sys.sp_cdc_disable_db");
        versioned("parcel");
        beans.put("clock", new TestClock(100));
    }

    private void versioned(String name) {
        db.execute(
                "CREATE TABLE dbo." + name + " (id int PRIMARY KEY, label nvarchar(40), rv rowversion)",
                "CREATE INDEX by_rv ON dbo." + name + " (rv)");
    }

    @Test
    void aLoginWithOnlySelectGetsEachRowsLatestStateAndIsToldOfDeletes() {
        db.execute(
                "CREATE LOGIN reader WITH PASSWORD = 'Reader-1'",
                "CREATE USER reader FOR LOGIN reader",
                "GRANT SELECT ON dbo.parcel TO reader");
        insert(1, 2);
        start(COPY + "&jdbcUrl=RAW(" + db.jdbcUrl() + ";user=reader;password=Reader-1)");
        expect("SNAPSHOT 1", "SNAPSHOT 2");

        db.transaction(
                "INSERT dbo.parcel (id) VALUES (3)",
                "UPDATE dbo.parcel SET label = N'a' WHERE id = 1",
                "UPDATE dbo.parcel SET label = N'b' WHERE id = 3",
                "DELETE dbo.parcel WHERE id = 2");

        expect("SNAPSHOT 1", "SNAPSHOT 2", "UPDATE 1", "UPDATE 3");
        assertThat(received.get(3).row()).containsEntry("label", "b");
        assertThat(received.get(3).header("Version"))
                .isEqualTo(ByteBuffer.wrap((byte[]) received.get(3).row().get("rv"))
                        .getLong());
        assertThat(logs.ours())
                .anyMatch(line -> line.contains("Reading dbo.parcel") && line.contains("Deletes are not seen"));
    }

    @Test
    void aRepeatedSnapshotSweepsDeletes() {
        insert(1, 2);
        start(COPY);
        awaitEvents(2);
        db.execute("DELETE dbo.parcel WHERE id = 1");

        Control.of(context, ROUTE).snapshotAgain("dbo.parcel");

        expect("SNAPSHOT 1", "SNAPSHOT 2", "SNAPSHOT_BEGIN", "SNAPSHOT 2", "SNAPSHOT_END");
        assertThat(Replica.replay(events()).get("parcel")).hasSize(1);
    }

    @Test
    void aTransactionThatCommitsLateIsNotPassedAndALongOneIsAStall() throws SQLException {
        TestClock clock = new TestClock(100);
        beans.put("clock", clock);
        start(PARCEL);
        try (Connection late = db.dataSource().getConnection();
                Statement statement = late.createStatement()) {
            late.setAutoCommit(false);
            statement.execute("INSERT dbo.parcel (id) VALUES (1)");
            insert(2);
            soon().until(() -> {
                clock.advance(Duration.ofMinutes(1));
                return consumer().status().reason().contains("A transaction has been open");
            });
            assertThat(events()).isEmpty();
            late.commit();
        }

        expect("UPDATE 1", "UPDATE 2");
        awaitUp();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&idempotentRepository=#keys"})
    void tablesAreMergedInOrderAcrossPagesAndARestart(String checkpoint) {
        beans.put("keys", new MemoryIdempotentRepository());
        versioned("crate");
        db.execute("CREATE TABLE dbo.plain (id int)");
        IntStream.range(0, 12)
                .forEach(id ->
                        db.execute("INSERT dbo." + (id % 3 == 0 ? "crate" : "parcel") + " (id) VALUES (" + id + ")"));
        String uri = "dbo.*" + METHOD + "&maxMessagesPerPoll=2&excludeColumns=rv" + checkpoint;
        pauseAt(5);
        start(uri);
        awaitEvents(5);
        stop();

        start(uri);

        expect(IntStream.range(0, 12).mapToObj(id -> "UPDATE " + id).toArray(String[]::new));
        assertThat(events()).extracting(Received::id).isSorted();
    }

    @Test
    void thePreflightsStatementsMakeATableReadable() {
        db.execute(
                "CREATE TABLE dbo.crate (id int PRIMARY KEY)",
                "INSERT dbo.crate VALUES (1)",
                "DROP INDEX by_rv ON dbo.parcel");
        String message = refusal("crate,parcel" + METHOD).split("\tat ")[0];
        Pattern.compile("(?:ALTER|CREATE) [^;\n]*;")
                .matcher(message)
                .results()
                .map(MatchResult::group)
                .distinct()
                .forEach(db::execute);

        start("crate,parcel" + METHOD);

        expect("UPDATE 1");
        assertThat(message).contains("dbo.crate has no rowversion column", "No index of dbo.parcel begins with rv");
    }

    @Test
    void aSecondaryIsRefused() {
        db.simulator().setSecondary(true);

        assertThat(refusal(PARCEL)).contains("Connect to the primary");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "splitUpdates=true",
                "operations=insert",
                "groupBy=transaction",
                "manageCaptureInstances=true",
                "startFrom=2026-01-01T00:00Z"
            })
    void whatItCannotServeIsRefused(String option) {
        assertThat(refusal(PARCEL + "&" + option)).contains("captureMethod=rowversion", option.split("=")[0]);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2002", "0x00000000000007D2", " 0X7d2"})
    void itStartsAtARowversion(String value) {
        insert(1, 2, 3);

        start(PARCEL + "&startFrom=" + value.replace(" ", "%20"));

        expect("UPDATE 2", "UPDATE 3");
    }

    @Test
    void aRestoreIsAGapAlsoOnceTheRowversionHasPassedTheCheckpoint() {
        var backup = db.simulator().backup();
        insert(1);
        start(PARCEL);
        awaitEvents(1);
        stop();
        db.simulator().restore(backup);
        insert(2, 3, 4);

        start(PARCEL);

        awaitDown("The database was restored");
    }

    @Test
    void anExemptionThatIsNotSureIsRefused() {
        db.simulator().filterRows("dbo.parcel", "id < 2 OR USER_NAME() = N'DBO'");

        assertThat(refusal(COPY)).contains("row-level security", "N'dbo'", "no FROM");
    }

    @Test
    void aPolicyThatComesLaterHoldsTheStreamAndTheTableIsCopiedAfterIt() {
        insert(1);
        start(COPY);
        awaitEvents(1);
        db.simulator().filterRows("dbo.parcel", "id < 2");
        insert(2);
        awaitDown("row-level security");

        db.simulator().filterRows("dbo.parcel", null);

        soon().untilAsserted(
                        () -> assertThat(events()).extracting(Received::brief).contains("SNAPSHOT 2"));
    }

    @Test
    @Tag("slow")
    void noPolicyIsLookedForWhileEveryRowversionHasArrived() {
        versioned("scan");
        db.execute(
                "CREATE LOGIN reader WITH PASSWORD = 'Reader-1'",
                "CREATE USER reader FOR LOGIN reader",
                "GRANT SELECT ON SCHEMA::dbo TO reader");
        start("parcel,scan" + METHOD + "&startFrom=latest&jdbcUrl=RAW(" + db.jdbcUrl()
                + ";user=reader;password=Reader-1)");
        awaitLooks();
        long atStart = sent("DBCC");

        insert(1, 2);
        expect("UPDATE 1", "UPDATE 2");
        awaitLooks();
        assertThat(sent("DBCC")).isPositive().isEqualTo(atStart);

        // The first of this row's two rowversions is never read, just as if a policy had hidden it.
        db.transaction("INSERT dbo.parcel (id) VALUES (3)", "UPDATE dbo.parcel SET label = N'a' WHERE id = 3");
        awaitEvents(3);
        awaitLooks();
        assertThat(sent("DBCC")).isEqualTo(atStart + 2);
    }

    private long sent(String text) {
        return SentStatements.of(db.simulator()).stream()
                .filter(sql -> sql.contains(text))
                .count();
    }

    private void awaitLooks() {
        long target = sent("database_recovery_status") + 3;
        soon().until(() -> sent("database_recovery_status") >= target);
    }
}
