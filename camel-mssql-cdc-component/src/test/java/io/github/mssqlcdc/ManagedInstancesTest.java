package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.testkit.CdcSimulator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** manageCaptureInstances=true. */
class ManagedInstancesTest extends Scenario {
    private static final String MANAGED = "?manageCaptureInstances=true&startFrom=snapshot";
    private static final String FILLED = "ALTER TABLE dbo.parcel ADD weight int NOT NULL DEFAULT 7";

    @BeforeEach
    void aTableWithoutCdc() {
        db.execute("CREATE TABLE dbo.parcel (id int PRIMARY KEY, label nvarchar(40), ssn int)");
        insert(1, 2);
        beans.put("clock", new TestClock(100));
    }

    /** The columns of each instance of a table, the older first. */
    private List<String> instances(String table) {
        return db
                .query(
                        "SELECT ct.object_id AS id, cc.column_name AS name FROM cdc.change_tables AS ct LEFT JOIN cdc.captured_columns AS cc ON cc.object_id = ct.object_id"
                                + " WHERE ct.source_object_id = OBJECT_ID(N'dbo." + table
                                + "') ORDER BY ct.object_id, cc.column_ordinal")
                .stream()
                .collect(Collectors.groupingBy(
                        row -> row.get("id"),
                        LinkedHashMap::new,
                        Collectors.mapping(row -> String.valueOf(row.get("name")), Collectors.joining(" "))))
                .values()
                .stream()
                .toList();
    }

    private void awaitInstances(String... columns) {
        soon().untilAsserted(() -> assertThat(instances("parcel")).containsExactly(columns));
    }

    private void awaitSink(String columns) {
        soon().untilAsserted(() -> assertThat(Replica.replay(events()).get("parcel"))
                .containsExactlyInAnyOrderElementsOf(db.query("SELECT " + columns + " FROM dbo.parcel")));
    }

    @Test
    void itEnablesRotatesCopiesAndDropsAndLogsEachStatement() {
        start("parcel" + MANAGED + "&excludeColumns=ssn");
        awaitSink("id, label");

        db.execute(FILLED);
        insert(3);

        awaitInstances("id label weight");
        awaitSink("id, label, weight");
        assertThat(logs.ours())
                .filteredOn(line -> line.contains("Running: EXEC sys.sp_cdc_"))
                .map(line -> line.contains("enable_table"))
                .containsExactly(true, true, false);
        assertThat(logs.all())
                .contains("@captured_column_list = N'[id], [label], [weight]'")
                .doesNotContain("drop it:");
        assertThat(SentStatements.of(db.simulator()))
                .filteredOn(sql -> sql.contains("sp_cdc_"))
                .isNotEmpty()
                .allMatch(sql -> sql.startsWith("SET LOCK_TIMEOUT 500; SET DEADLOCK_PRIORITY LOW;"));
    }

    @Test
    void withoutTheOptionNothingIsWritten() {
        db.enableTable("dbo", "parcel");
        start("parcel?startFrom=snapshot");
        db.execute(FILLED);
        soon().until(() -> health().getDetails().containsKey("uncapturedColumns"));

        assertThat(SentStatements.of(db.simulator()))
                .noneMatch(sql -> sql.matches("(?s).*\\b(EXEC|INSERT|UPDATE|DELETE|CREATE)\\b.*"));
    }

    @Test
    void aWildcardTakesNewTablesButNeitherTheExcludedNorTheCheckpoint() {
        db.execute("CREATE TABLE dbo.staging (body nvarchar(max))");
        beans.put("clock", new TestClock(10));
        start("dbo.*" + MANAGED + "&excludeTables=staging&checkpointTable=dbo.checkpoints&checkpointName=a");
        awaitSink("*");

        db.execute("CREATE TABLE dbo.later (id int PRIMARY KEY)", "INSERT dbo.later VALUES (5)");

        soon().until(() -> Replica.replay(events()).containsKey("later"));
        assertThat(db.query("SELECT name FROM sys.tables WHERE is_tracked_by_cdc = 1"))
                .extracting(row -> row.get("name"))
                .containsExactlyInAnyOrder("parcel", "later");
    }

    @Test
    void theSecondInstanceIsLikeTheDbasWhichStays() {
        db.execute(
                "CREATE UNIQUE INDEX by_id ON dbo.parcel (id)",
                "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'parcel', @role_name = N'readers', @index_name = N'by_id', @filegroup_name = N'changes', @captured_column_list = N'id, label'");
        start("parcel" + MANAGED);
        awaitSink("id, label");

        db.execute("ALTER TABLE dbo.parcel ADD kg int NOT NULL DEFAULT 7, width int");

        awaitSink("id, label, kg, width");
        assertThat(db.query("SELECT role_name, index_name, filegroup_name FROM cdc.change_tables"))
                .hasSize(2)
                .allSatisfy(row -> assertThat(row.values()).containsExactly("readers", "by_id", "changes"));

        db.execute(FILLED);
        soon().until(() -> logs.all().contains("has the maximum of two, and this consumer did not make dbo_parcel."));
        insert(3);
        awaitSink("id, label, kg, width");
        assertThat(health().getDetails()).containsEntry("uncapturedColumns", "dbo.parcel.ssn, dbo.parcel.weight");
        assertThat(instances("parcel")).containsExactly("id label", "id label kg width");

        db.execute(
                "EXEC sys.sp_cdc_disable_table @source_schema = N'dbo', @source_name = N'parcel', @capture_instance = N'dbo_parcel'");
        awaitInstances("id label kg width weight");
    }

    @Test
    void aColumnThatIsAddedAndThenRenamedIsCaptured() {
        db.execute(
                "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'parcel', @role_name = NULL, @captured_column_list = N'id, label'");
        db.execute(
                "ALTER TABLE dbo.parcel ADD label_new int NOT NULL DEFAULT 5",
                "ALTER TABLE dbo.parcel DROP COLUMN label",
                "EXEC sp_rename 'dbo.parcel.label_new', 'label', 'COLUMN'");

        start("parcel" + MANAGED);

        awaitInstances("id label", "id label");
        awaitSink("id, label");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTableThatWasDisabledIsEnabledAgainOnlyIfTheSettingsWereOurs(boolean dbas) {
        if (dbas) {
            db.execute(
                    "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'parcel', @role_name = NULL, @captured_column_list = N'id, label'");
        }
        start("parcel" + MANAGED + "&onGap=snapshot");
        awaitSink(dbas ? "id, label" : "*");

        db.execute(
                "EXEC sys.sp_cdc_disable_table @source_schema = N'dbo', @source_name = N'parcel', @capture_instance = N'all'");
        insert(3);

        if (dbas) {
            soon().until(() -> logs.all().contains("Enable it by hand"));
            assertThat(instances("parcel")).isEmpty();
        } else {
            awaitSink("*");
        }
    }

    @Test
    void tablesWhoseNamesBeginAlikeGetInstancesOfTheirOwn() {
        IntStream.range(0, 20)
                .forEach(i -> db.execute("CREATE TABLE dbo." + "x".repeat(70) + i + " (id int PRIMARY KEY)"));

        start("dbo.*" + MANAGED);

        assertThat(db.query("SELECT capture_instance FROM cdc.change_tables")).hasSize(21);
    }

    @Test
    void anotherConsumersInstanceStays() {
        start("parcel" + MANAGED + "&checkpointFile=" + directory.resolve("other/cdc.checkpoint"));
        stop();
        start("parcel" + MANAGED);
        db.execute(FILLED);
        awaitSink("*");
        db.execute("ALTER TABLE dbo.parcel ADD later int");

        soon().until(() -> logs.all().contains("this consumer did not make dbo_parcel_camel_"));
        assertThat(instances("parcel")).hasSize(2);
    }

    @Test
    void aNewTableThatIsRefusedHoldsNothingUpAndLosesNoRowEvenWithLatest() {
        db.execute("EXEC sys.sp_configure 'max text repl size', 65536");
        start("dbo.*?manageCaptureInstances=true&startFrom=latest");
        db.execute(
                "CREATE TABLE dbo.later (id int PRIMARY KEY, body nvarchar(max))", "INSERT dbo.later (id) VALUES (5)");
        soon().until(() -> logs.all().contains("dbo.later gets no new capture instance"));
        insert(3);
        expect("INSERT 3");

        db.execute("EXEC sys.sp_configure 'max text repl size', -1");

        expect("INSERT 3", "SNAPSHOT 5");
    }

    @Test
    void theOldInstanceStaysUntilTheSwitchIsSaved() {
        AtomicBoolean down = new AtomicBoolean();
        start(
                "parcel" + MANAGED,
                route -> route.filter(exchange -> down.get())
                        .throwException(new IOException())
                        .end()
                        .process(this::record));
        awaitSink("*");
        stop();
        insert(3);
        db.execute(FILLED);
        down.set(true);
        start(
                "parcel" + MANAGED,
                route -> route.filter(exchange -> down.get())
                        .throwException(new IOException())
                        .end()
                        .process(this::record));
        awaitInstances("id label ssn", "id label ssn weight");
        soon().until(() -> Control.of(context, ROUTE).getRetries() > 3);
        stop();
        down.set(false);
        assertThat(instances("parcel")).hasSize(2);

        start("parcel" + MANAGED);

        awaitInstances("id label ssn weight");
        awaitSink("*");
        assertThat(events()).extracting(Received::brief).contains("INSERT 3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "deadlock",
                "lock time-out",
                "half-made",
                "half-made twice",
                "failed drop",
                "lost answer",
                "three in a row",
                "during the copy",
                "at the start"
            })
    void troubleEndsWithOneInstanceAndARightSink(String trouble) {
        CdcSimulator server = db.simulator();
        if (trouble.equals("at the start")) {
            server.breakNextEnable();
        }
        start("parcel" + MANAGED + "&maxMessagesPerPoll=1");
        awaitSink("*");
        String more = "ALTER TABLE dbo.parcel ADD %s int NOT NULL DEFAULT 1";
        switch (trouble) {
            case "deadlock" -> server.failNext("sp_cdc_enable_table", 1205);
            case "lock time-out" -> server.failNext("sp_cdc_enable_table", 1222);
            case "half-made" -> server.breakNextEnable();
            case "half-made twice" -> {
                server.breakNextEnable();
                server.failNext("sp_cdc_disable_table", 1205);
            }
            case "failed drop" -> server.failNext("sp_cdc_disable_table", 1222);
            case "lost answer" -> server.dropDuringNextResult("sp_cdc_enable_table");
            case "three in a row" ->
                server.beforeNext("sp_cdc_enable_table", () -> db.execute(more.formatted("a"), more.formatted("b")));
            case "during the copy" ->
                server.beforeNext("c.[weight]\nFROM [dbo].[parcel] AS c\nWHERE", () -> db.execute(more.formatted("a")));
            default -> {}
        }

        db.execute(FILLED);
        insert(3);

        awaitInstances("id label ssn weight"
                + (trouble.equals("three in a row") ? " a b" : trouble.equals("during the copy") ? " a" : ""));
        awaitSink("*");
        awaitUp();
    }

    @Test
    void aTableWhoseLargeWritesWouldFailIsRefusedUntilTheyWouldNot() {
        db.execute(
                "EXEC sys.sp_configure 'max text repl size', 65536", "ALTER TABLE dbo.parcel ADD body nvarchar(max)");

        assertThat(refusal("parcel" + MANAGED)).contains("dbo.parcel has large values in body", "max text repl size");
        assertThat(instances("parcel")).isEmpty();

        db.execute("EXEC sys.sp_configure 'max text repl size', -1");
        start("parcel" + MANAGED);
        awaitSink("*");
    }

    @Test
    void suchAColumnWaitsWhileTheStreamGoesOn() {
        db.execute("EXEC sys.sp_configure 'max text repl size', 65536");
        start("parcel" + MANAGED);
        db.execute("ALTER TABLE dbo.parcel ADD body nvarchar(max)");
        soon().until(() -> logs.all().contains("gets no new capture instance"));
        insert(3);
        awaitSink("id, label, ssn");

        db.execute("EXEC sys.sp_configure 'max text repl size', -1");

        awaitInstances("id label ssn body");
    }

    @ParameterizedTest
    @CsvSource({
        "parcel, &excludeColumns=snn, excludeColumns has snn",
        "parcel, &excludeColumns=id, part of the key",
        "dbo.*, &excludeTables=parcle, excludeTables has dbo.parcle",
        "'parcel,nowhere', '', dbo.nowhere does not exist",
        "parcel, &captureInstances=dbo_parcel, Choose one",
        "parcel, &captureMethod=changeTracking, leave out manageCaptureInstances"
    })
    void aMistakeIsRefusedBeforeAnythingIsEnabled(String tables, String options, String message) {
        assertThat(refusal(tables + MANAGED + options)).contains(message);
        assertThat(instances("parcel")).isEmpty();
    }

    @Test
    void itNeedsAnOwnerAndNeverEnablesTheDatabase() {
        db.execute(
                "CREATE LOGIN reader WITH PASSWORD = 'Reader-1'",
                "CREATE USER reader FOR LOGIN reader",
                "ALTER ROLE db_datareader ADD MEMBER reader");
        assertThat(refusal("parcel" + MANAGED + "&username=reader&password=Reader-1&jdbcUrl=RAW("
                        + db.jdbcUrl().replaceAll(";(user|password)=[^;]*", "") + ")"))
                .contains("ALTER ROLE [db_owner] ADD MEMBER [reader]");

        db.execute("EXEC sys.sp_cdc_disable_db");
        assertThat(refusal("parcel" + MANAGED)).contains("CDC is not enabled for database");
    }

    private void job(String uri) {
        db.awaitCapture();
        start(uri + "&stopAt=caughtUp");
        ended().orTimeout(Integer.getInteger("wait.seconds", 30), TimeUnit.SECONDS)
                .join();
        stop();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void aCheckpointInKeysKnowsWhoseSettingsAnEarlierTableOfTheNameHad(boolean dbas) {
        beans.put("keys", new MemoryIdempotentRepository());
        String uri = "dbo.*" + MANAGED + "&idempotentRepository=#keys&onGap=snapshot";
        table("scan", "id int PRIMARY KEY");
        if (dbas) {
            db.enableTable("dbo", "parcel");
        }
        job(uri);
        db.execute("DROP TABLE dbo.parcel", "CREATE TABLE dbo.parcel (id int PRIMARY KEY, label nvarchar(40))");
        insert(3);

        job(uri);

        assertThat(instances("parcel")).hasSize(dbas ? 0 : 1);
        assertThat(logs.all()).doesNotContain("CDC was disabled");
        if (dbas) {
            assertThat(logs.all()).contains("dbo.parcel has the name of an earlier table");
        } else {
            awaitSink("*");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"moveTo", "restore"})
    @Tag("slow")
    void aJobThatGoesBackStillCapturesANewColumn(String cause) {
        String uri = "parcel" + MANAGED + "&onGap=snapshot&checkpointInterval=3600000";
        job(uri);
        if (cause.equals("restore")) {
            db.simulator().restore(db.simulator().backup());
        } else {
            // The table keeps two instances, and the checkpoint goes back to the older.
            insert(3);
            db.execute("ALTER TABLE dbo.parcel ADD width int");
            db.enableTable("dbo", "parcel", "by_hand");
            start("parcel?startFrom=snapshot");
            consumer().suspend();
            Control.of(context, ROUTE).moveTo("earliest");
            stop();
        }
        db.execute(FILLED);

        job(uri);

        assertThat(Replica.replay(events()).get("parcel"))
                .containsExactlyInAnyOrderElementsOf(db.query("SELECT * FROM dbo.parcel"));
    }
}
