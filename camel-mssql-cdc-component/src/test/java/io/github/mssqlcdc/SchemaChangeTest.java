package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaChangeTest extends Scenario {
    @BeforeEach
    void table() {
        parcel();
    }

    /** Parcel 1 has the old shape, 2 has a column that is not captured, and 3 is in both instances. */
    private void migrate() {
        insert(1);
        db.execute("ALTER TABLE dbo.parcel ADD weight int NULL", "INSERT INTO dbo.parcel VALUES (2, N'b', 20)");
    }

    private void rotate() {
        db.enableTable("dbo", "parcel", "dbo_parcel_v2");
        db.execute("INSERT INTO dbo.parcel VALUES (3, N'c', 30)");
    }

    private void expectTheColumnFromTheSwitch() {
        expect("INSERT 1", "INSERT 2", "INSERT 3");
        assertThat(events()).extracting(event -> event.row().get("weight")).containsExactly(null, null, 30);
        assertThat(received.get(1).row()).doesNotContainKey("weight");
        assertThat(events())
                .extracting(event -> event.header("CaptureInstance"))
                .containsExactly("dbo_parcel", "dbo_parcel", "dbo_parcel_v2");
    }

    /** The statements at the end of the first log line that has a text. */
    private String advice(String text) {
        String line = soon().until(
                        () -> logs.ours().stream()
                                .filter(one -> one.contains(text))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        return line.substring(line.indexOf("EXEC"));
    }

    @Test
    void followsItsOwnAdviceThroughARotationWithoutARestart() {
        start("parcel?checkpointInterval=1h");
        migrate();
        awaitEvents(2);
        db.execute(
                advice("columns that are not captured, and so not delivered: weight"),
                "INSERT INTO dbo.parcel VALUES (3, N'c', 30)");
        expectTheColumnFromTheSwitch();
        String drop = advice("is now read from capture instance dbo_parcel_v2");
        assertThat(checkpointFile())
                .as("saved before the advice is given")
                .content()
                .contains("dbo_parcel_v2");

        db.execute(drop);
        insert(4);
        expect("INSERT 1", "INSERT 2", "INSERT 3", "INSERT 4");
        soon().until(() -> logs.all().contains("ALTER TABLE dbo.parcel ADD weight"));
        assertThat(logs.ours())
                .filteredOn(line -> line.contains("dbo.parcel was altered"))
                .hasSize(1);
    }

    @Test
    void aRotationWhileStoppedGivesOldRowsInTheOldShape() {
        migrate();
        rotate();
        db.awaitCapture();
        start("parcel?maxMessagesPerPoll=1");

        expectTheColumnFromTheSwitch();
    }

    @Test
    void takesTheNewerInstanceOnceCleanupHasMadeTheirStartsEqual() {
        migrate();
        rotate();
        db.awaitCapture();
        cleanUp("parcel", db.maxLsn());
        cleanUp("parcel_v2", db.maxLsn());
        start("parcel");

        assertThat(awaitEvents(1).get(0).row()).containsEntry("id", 3).containsEntry("weight", 30);
    }

    @Test
    void droppingTheOldInstanceTooEarlyIsAGap() {
        start("parcel");
        stop();
        migrate();
        rotate();
        db.execute(
                "EXEC sys.sp_cdc_disable_table @source_schema = N'dbo', @source_name = N'parcel', @capture_instance = N'dbo_parcel'");
        start("parcel");

        awaitDown("its capture instance was disabled");
    }

    @Test
    void aPinTurnsRotationOff() {
        migrate();
        rotate();
        start("parcel?captureInstances=DBO_parcel");

        assertThat(awaitEvents(3))
                .extracting(event -> event.header("CaptureInstance"))
                .containsOnly("dbo_parcel");
        stop();
        assertThat(refusal("parcel?captureInstances=dbo_parcel, dbo_parcel_v2"))
                .contains("which capture the same table");
        assertThat(refusal("parcel?captureInstances=other")).contains("not a capture instance of", "dbo_parcel_v2");
    }

    @Test
    void goesOnThroughATypeChangeARenameAndADroppedColumn() {
        table("item", "id int PRIMARY KEY, n int, gone int");
        start("item");
        db.execute("INSERT INTO dbo.item VALUES (1, 1, 1)");
        awaitEvents(1);
        db.execute("ALTER TABLE dbo.item ALTER COLUMN n bigint", "INSERT INTO dbo.item VALUES (2, 5000000000, 2)");
        awaitEvents(2);
        db.execute(
                "EXEC sp_rename 'dbo.item', 'thing'",
                "ALTER TABLE dbo.thing DROP COLUMN gone",
                "INSERT INTO dbo.thing VALUES (3, NULL)");

        awaitEvents(3);
        assertThat(received.get(1).row()).containsEntry("n", 5_000_000_000L);
        assertThat(received.get(2).row()).containsExactly(entry("id", 3), entry("n", null));
        assertThat(received.get(2).table()).isEqualTo("thing");
        stop();

        assertThat(refusal("item")).contains("Did you mean dbo.thing?");
        db.execute("INSERT INTO dbo.thing VALUES (4, 4)");
        start("thing");
        expect("INSERT 1", "INSERT 2", "INSERT 3", "INSERT 4");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSwapByRenamingIsAGap(boolean running) {
        table("parcel_new", "id int PRIMARY KEY");
        insert(1);
        start("parcel");
        awaitEvents(1);
        db.execute("EXEC sp_rename 'dbo.parcel', 'parcel_old'", "INSERT INTO dbo.parcel_old VALUES (2, NULL)");
        awaitEvents(2);
        if (!running) {
            stop();
        }
        db.execute("EXEC sp_rename 'dbo.parcel_new', 'parcel'", "INSERT INTO dbo.parcel VALUES (3)");
        if (!running) {
            start("parcel");
        }

        assertThat(awaitDown("taken the name of another table")).contains("dbo.parcel ");
    }

    @Test
    void theAdvisedInstanceKeepsTheKey() {
        db.execute(
                "CREATE TABLE dbo.item (id int NOT NULL)",
                "CREATE UNIQUE INDEX by_id ON dbo.item (id)",
                "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'item', @role_name = N'gate', @index_name = N'by_id'",
                "ALTER TABLE dbo.item ADD n int");
        start("item");
        assertThat(advice("not captured")).contains("@role_name = N'gate'");
        db.execute(advice("not captured"), "INSERT INTO dbo.item VALUES (1, 2)");

        assertThat(awaitEvents(1).get(0).row()).containsEntry("n", 2);
        assertThat(received.get(0).key()).isEqualTo(Map.of("id", 1));
    }

    @Test
    void aTypeChangeUnderAReadIsNotDecodedTheOldWay() {
        table("item", "id int PRIMARY KEY, n int");
        db.execute("INSERT INTO dbo.item VALUES (1, 1)");
        db.awaitCapture();
        db.simulator().beforeNext("__$update_mask", () -> {
            db.execute("ALTER TABLE dbo.item ALTER COLUMN n decimal(19,2)");
            db.awaitCapture();
        });
        start("item");

        assertThat(awaitEvents(1).get(0).row()).containsEntry("n", new BigDecimal("1.00"));
    }

    @Test
    void aColumnDroppedUnderASnapshotIsLeftOut() {
        insert(1);
        db.awaitCapture();
        db.simulator().beforeNext("ORDER BY c.[id]", () -> db.execute("ALTER TABLE dbo.parcel DROP COLUMN label"));
        start("parcel?startFrom=snapshot");

        assertThat(awaitEvents(1).get(0).row()).containsOnlyKeys("id");
    }
}
