package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A new table that may hold excluded data is not read, and any other new table is. */
@Tag("slow")
class ExcludedCopiesTest extends Scenario {
    private static final String TRACKED = "?captureMethod=changeTracking&startFrom=snapshot&onGap=snapshot";
    private int keys;

    @BeforeEach
    void tables() {
        beans.put("clock", new TestClock(100));
        beans.put("keys", new DirectoryRepository(directory.resolve("keys")));
        track();
        create("steady", "ssn", "harmless");
        create("p", "ssn", "SECRET");
    }

    /** A table of one row, with a note and one more column. */
    private void create(String table, String column, String value) {
        String name = table.contains(".") ? table : "dbo." + table;
        db.execute(
                "CREATE TABLE " + name + " (id int CONSTRAINT k" + keys++ + " PRIMARY KEY, note nvarchar(20), " + column
                        + " nvarchar(20))",
                "INSERT " + name + " VALUES (1, N'note " + keys + "', N'" + value + "')",
                "ALTER TABLE " + name + " ENABLE CHANGE_TRACKING");
    }

    private void runOnce(String uri) {
        start(uri);
        awaitPolls(2);
        stop();
    }

    private void awaitValue(String value) {
        soon().untilAsserted(() -> assertThat(events().toString()).contains(value));
        assertThat(events().toString()).doesNotContain("SECRET");
    }

    private void awaitWaiting(String tables) {
        soon().untilAsserted(() -> assertThat(health().getDetails()).containsEntry("waitingTables", tables));
        assertThat(events().toString()).doesNotContain("SECRET");
    }

    @ParameterizedTest
    @CsvSource({"'steady,p', ''", "'dbo.*,dbo.p', &idempotentRepository=#keys"})
    void aListedTableWhoseRebuildRenamesTheColumnStopsTheConsumer(String tables, String store) {
        String uri = tables + TRACKED + store + "&excludeColumns=ssn";
        start(uri);
        awaitValue("note 2");
        create("Tmp_p", "tax", "SECRET");
        db.execute("DROP TABLE dbo.p", "EXEC sp_rename 'dbo.Tmp_p', 'p'");
        assertThat(awaitDown("dbo.p.tax")).contains("excludeColumns");
        stop();
        assertThat(refusal(uri)).contains("dbo.p.tax");
        stop();

        start(uri + ",dbo.p.tax");
        awaitValue("note 3");
    }

    @Test
    void aRenamedColumnOfAListedTableGetsNoManagedInstance() {
        String uri = "steady,p?manageCaptureInstances=true&startFrom=snapshot&onGap=snapshot&excludeColumns=ssn";
        start(uri);
        awaitValue("note 2");
        create("Tmp_p", "tax", "SECRET");
        db.execute("DROP TABLE dbo.p", "EXEC sp_rename 'dbo.Tmp_p', 'p'");
        awaitDown("dbo.p.tax");
        stop();
        assertThat(refusal(uri)).contains("dbo.p.tax");
        stop();
        assertThat(db.query("SELECT column_name FROM cdc.captured_columns").toString())
                .doesNotContain("tax");

        start(uri + ",dbo.p.tax");
        awaitValue("note 3");
    }

    @Test
    void aListedTableWhoseRebuildOnlyDropsTheColumnGoesOn() {
        String uri = "steady,p" + TRACKED + "&excludeColumns=ssn";
        runOnce(uri);
        db.execute(
                "DROP TABLE dbo.p",
                "CREATE TABLE dbo.p (id int PRIMARY KEY, note nvarchar(20))",
                "INSERT dbo.p VALUES (1, N'rebuilt')",
                "ALTER TABLE dbo.p ENABLE CHANGE_TRACKING");
        start(uri);
        awaitValue("rebuilt");
    }

    @Test
    void aListedTableThatIsRebuiltUnderANewNameIsRefused() {
        runOnce("steady,p" + TRACKED + "&excludeColumns=dbo.p.ssn");
        db.execute("DROP TABLE dbo.p");
        create("people", "ssn", "SECRET");
        assertThat(refusal("steady,people" + TRACKED + "&excludeColumns=dbo.p.ssn"))
                .contains("dbo.people.ssn");
    }

    @ParameterizedTest
    @ValueSource(strings = {"excludeTables=p", "excludeColumns=dbo.p.ssn"})
    void aRebuildUnderANewNameWaitsAlthoughTheOldNameIsUsedAgain(String exclusion) {
        String uri = "dbo.*" + TRACKED + "&" + exclusion;
        runOnce(uri);
        db.execute("DROP TABLE dbo.p", "DROP TABLE dbo.steady");
        create("archive", "tax", "SECRET");
        create("p", "ssn", "SECRET");
        create("steady", "city", "rebuilt");
        start(uri);
        awaitValue("rebuilt");
        awaitWaiting("dbo.archive");

        create("Tmp_archive", "tax", "SECRET");
        awaitWaiting("dbo.Tmp_archive, dbo.archive");
        db.execute("DROP TABLE dbo.archive", "DROP TABLE dbo.Tmp_archive");
        soon().until(() -> !health().getDetails().containsKey("waitingTables"));
    }

    @Test
    void aTableThatLeavesAnExcludedSchemaAndIsRebuiltWaits() {
        db.execute("CREATE SCHEMA audit");
        create("audit.cards", "pan", "SECRET");
        String uri = "*" + TRACKED + "&excludeTables=audit.*,p";
        runOnce(uri);
        db.execute("DROP TABLE audit.cards");
        create("cards", "pan", "SECRET");
        start(uri);
        awaitWaiting("dbo.cards");
    }

    @Test
    void aColumnNameThatOtherTablesDeliverMakesOnlyASimilarTableWait() {
        start("dbo.*" + TRACKED + "&excludeColumns=dbo.p.ssn");
        awaitValue("harmless");
        create("backup_of_p", "ssn", "SECRET");
        db.execute(
                "CREATE TABLE dbo.visit (visit int PRIMARY KEY, room int, ssn nvarchar(20))",
                "INSERT dbo.visit VALUES (1, 2, N'unrelated')",
                "ALTER TABLE dbo.visit ENABLE CHANGE_TRACKING");
        awaitValue("unrelated");
        awaitWaiting("dbo.backup_of_p");
    }
}
