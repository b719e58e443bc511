package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.checkpoint.BareSet;
import io.github.mssqlcdc.testkit.CdcSimulator;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeTrackingTest extends Scenario {
    private static final String URI = "parcel?captureMethod=changeTracking";

    private void trackedParcel() {
        db.execute("CREATE TABLE dbo.parcel (id int PRIMARY KEY, label nvarchar(40))");
        track("parcel");
    }

    private long version() {
        return (long)
                db.query("SELECT CHANGE_TRACKING_CURRENT_VERSION() AS v").get(0).get("v");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ON", "OFF"})
    void deliversEachKeysLatestStateUnderItsVersion(String snapshotIsolation) {
        db.execute("ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION " + snapshotIsolation);
        trackedParcel();
        insert(1, 2);
        start(URI + "&startFrom=snapshot");
        awaitEvents(2);
        stop();
        db.execute("UPDATE dbo.parcel SET label = N'first' WHERE id = 1", "DELETE FROM dbo.parcel WHERE id = 2");
        insert(3);
        db.execute("UPDATE dbo.parcel SET label = N'last' WHERE id = 1");
        start(URI);

        expect("SNAPSHOT 1", "SNAPSHOT 2", "DELETE 2", "INSERT 3", "UPDATE 1");
        assertThat(received.get(2).row()).containsOnlyKeys("id");
        assertThat(received.get(4).row()).containsEntry("label", "last");
        assertThat(received.get(4).headers())
                .containsEntry("CamelMssqlCdcVersion", version())
                .containsEntry("CamelMssqlCdcKey", Map.of("id", 1))
                .doesNotContainKeys(
                        "CamelMssqlCdcLsn",
                        "CamelMssqlCdcSeqVal",
                        "CamelMssqlCdcCaptureInstance",
                        "CamelMssqlCdcBefore",
                        "CamelMssqlCdcChangedColumns");
        assertThat(events()).extracting(Received::id).isSorted();
    }

    @Test
    void theEnvelopeHasTheVersionAndAJobRunsBetweenVersions() {
        trackedParcel();
        insert(1);
        insert(2);
        long second = version();
        insert(3);
        start(URI + "&bodyFormat=json&startFrom=" + second + "&stopAt=" + second);

        assertThat(ended()).succeedsWithin(Duration.ofSeconds(30));
        assertThat(events())
                .singleElement()
                .extracting(Received::body)
                .asString()
                .contains("\"lsn\":null", "\"version\":" + second + ",", "\"key\":{\"id\":2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"checkpointName=a", "idempotentRepository=#set"})
    void resumesInsideOneLargeVersionWhoseRowsChangeMeanwhile(String checkpoint) {
        beans.put("set", new BareSet());
        trackedParcel();
        insert(IntStream.range(0, 100).toArray());
        pauseAt(40);
        start(URI + "&maxMessagesPerPoll=7&" + checkpoint);
        Object delivered = awaitEvents(40).get(0).row().get("id");
        stop();
        db.execute("UPDATE dbo.parcel SET label = NULL WHERE id = " + delivered);
        start(URI + "&maxMessagesPerPoll=9&" + checkpoint);

        assertThat(awaitEvents(101).subList(0, 100))
                .extracting(event -> event.row().get("id"))
                .hasSize(100)
                .doesNotHaveDuplicates();
        assertThat(received.get(100).row()).containsEntry("id", delivered).containsEntry("label", null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cleanup", "truncate", "disable"})
    void lostTrackingIsAGapThatASnapshotMends(String cause) {
        trackedParcel();
        insert(1);
        start(URI);
        awaitEvents(1);
        stop();
        switch (cause) {
            case "truncate" -> db.execute("TRUNCATE TABLE dbo.parcel");
            case "disable" ->
                db.execute(
                        "ALTER TABLE dbo.parcel DISABLE CHANGE_TRACKING",
                        "DELETE FROM dbo.parcel",
                        "ALTER TABLE dbo.parcel ENABLE CHANGE_TRACKING");
            default -> {
                db.execute("DELETE FROM dbo.parcel");
                db.simulator().cleanUpChangeTracking(version());
            }
        }
        start(URI);
        assertThat(awaitDown("Changes of dbo.parcel are missing"))
                .contains("version")
                .doesNotContain("LSN");
        Control.of(context, ROUTE).passGap("snapshot");

        expect("INSERT 1", "SNAPSHOT_BEGIN", "SNAPSHOT_END");
    }

    @Test
    void cleanupDuringTheReadIsAGapButCleanupUpToTheCheckpointIsNot() {
        trackedParcel();
        insert(1);
        start(URI);
        awaitEvents(1);
        stop();
        db.simulator().cleanUpChangeTracking(version());
        insert(2);
        start(URI);
        expect("INSERT 1", "INSERT 2");
        stop();

        insert(3);
        long last = version();
        db.simulator().beforeNext("HASHBYTES", () -> db.simulator().cleanUpChangeTracking(last));
        start(URI);
        awaitDown("cleanup has removed them");
    }

    @Test
    void aNewcomerThatCleanupReachedFirstIsAGap() {
        trackedParcel();
        String uri = "*?captureMethod=changeTracking&startFrom=latest";
        start(uri);
        stop();
        db.execute(
                "CREATE TABLE dbo.scan (id int PRIMARY KEY)",
                "ALTER TABLE dbo.scan ENABLE CHANGE_TRACKING",
                "INSERT INTO dbo.scan VALUES (1)");
        db.simulator().cleanUpChangeTracking(version());
        start(uri);

        awaitDown("Changes of dbo.scan are missing: cleanup");
    }

    @Test
    void aVersionThatWentBackwardsIsAGap() {
        trackedParcel();
        db.simulator().withhold("sys.database_recovery_status");
        CdcSimulator.Backup backup = db.simulator().backup();
        insert(1);
        start(URI);
        awaitEvents(1);
        db.simulator().restore(backup);

        awaitDown("The database was restored");
        assertThat(logs.all()).contains("a restore goes unseen");
        assertThat(health().getDetails()).containsEntry("status", "GAP");
    }

    @ParameterizedTest
    @ValueSource(strings = {"checkpointName=a", "idempotentRepository=#set"})
    void aCheckpointOfTheOtherMethodIsRefused(String checkpoint) {
        beans.put("set", new BareSet());
        trackedParcel();
        db.enableTable("dbo", "parcel");
        start(URI + "&" + checkpoint);
        stop();

        assertThat(refusal("parcel?onGap=skip&" + checkpoint))
                .contains("was written with captureMethod=changeTracking");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "splitUpdates=true",
                "operations=insert",
                "captureInstances=a",
                "serverTimeZone=UTC",
                "partitionBy=label",
                "startFrom=2026-01-01T00:00:00Z",
                "stopAt=0x0000002D00000580001D"
            })
    void anOptionThatCannotApplyIsRefused(String option) {
        assertThat(refusal(URI + "&" + option)).contains(option.split("=")[0], "captureMethod=changeTracking");
    }

    @Test
    void preflightsStatementsMendExpressEditionWithoutCdc() {
        db.simulator().setEdition(4, "Express Edition (64-bit)");
        db.execute(
                "EXEC sys.sp_cdc_disable_db",
                "CREATE TABLE dbo.parcel (id int PRIMARY KEY, label nvarchar(40))",
                "CREATE LOGIN reader WITH PASSWORD = 'Only-Reads-1'",
                "CREATE USER reader FOR LOGIN reader",
                "GRANT SELECT ON dbo.parcel TO reader");
        String uri = URI + "&jdbcUrl=RAW(" + db.jdbcUrl() + ";user=reader;password=Only-Reads-1)";

        assertThat(followAdvice(uri))
                .contains(
                        "SET CHANGE_TRACKING = ON",
                        "ALTER TABLE [dbo].[parcel] ENABLE CHANGE_TRACKING",
                        "VIEW CHANGE TRACKING ON [dbo].[parcel] TO [reader]");
        db.execute(
                "CREATE TABLE dbo.crate (id int PRIMARY KEY)",
                "ALTER TABLE dbo.crate ENABLE CHANGE_TRACKING",
                "GRANT SELECT ON dbo.crate TO reader");
        assertThat(followAdvice(uri.replaceFirst("parcel", "crate")))
                .contains("VIEW CHANGE TRACKING ON [dbo].[crate] TO [reader]");
        start(uri);
        db.execute("ALTER TABLE dbo.parcel ADD weight int", "INSERT INTO dbo.parcel VALUES (1, NULL, 5)");

        assertThat(awaitEvents(1).get(0).row()).containsEntry("weight", 5);
    }

    /** Copies two rows that are older than tracking, so that the table's begin version is the current one. */
    private void copyRowsFromBeforeTracking(String uri) {
        beans.put("clock", new TestClock(100));
        beans.put("keys", new MemoryIdempotentRepository());
        db.execute("CREATE TABLE dbo.parcel (id int PRIMARY KEY, label nvarchar(40))");
        insert(1, 2);
        track("parcel");
        start(uri);
        expect("SNAPSHOT 1", "SNAPSHOT 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"running", "stopped", "filled again", "in keys"})
    @Tag("slow")
    void aTruncateBeforeAnyTrackedCommitIsAGap(String when) {
        String uri = "parcel?captureMethod=changeTracking&startFrom=snapshot"
                + (when.equals("in keys") ? "&idempotentRepository=#keys" : "");
        copyRowsFromBeforeTracking(uri);
        if (!when.equals("running")) {
            stop();
        }
        db.execute("TRUNCATE TABLE dbo.parcel");
        if (when.equals("filled again")) {
            insert(2, 3);
        }
        if (!when.equals("running")) {
            start(uri);
        }

        awaitDown("it was truncated");
        stop();
        start(uri + "&onGap=snapshot");
        soon().until(() -> events().stream().anyMatch(event -> event.operation().equals("SNAPSHOT_END")));
        awaitUp();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE dbo.parcel",
                "UPDATE dbo.parcel SET label = NULL",
                "UPDATE dbo.parcel SET id = id + 2",
                "INSERT dbo.parcel (id) VALUES (3)",
                "DELETE dbo.parcel; INSERT dbo.parcel (id) VALUES (1), (2)"
            })
    @Tag("slow")
    void aFirstTrackedCommitIsNoTruncate(String change) {
        String uri = "parcel?captureMethod=changeTracking&startFrom=snapshot";
        copyRowsFromBeforeTracking(uri);
        stop();
        db.execute(change);

        start(uri);

        soon().untilAsserted(() -> assertThat(Replica.replay(events()).getOrDefault("parcel", Set.of()))
                .containsExactlyInAnyOrderElementsOf(db.query("SELECT * FROM dbo.parcel")));
        awaitUp();
    }
}
