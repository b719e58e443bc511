package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.testkit.CdcSimulator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An exclusion follows its table or column through renames, drops, rebuilds and restores. */
class ExclusionsTest extends Scenario {
    private static final String COLUMNS = "id int PRIMARY KEY, note nvarchar(20), ssn nvarchar(20)";
    private static final String KEYS = "&idempotentRepository=#keys";
    private static final String TRACKED = "dbo.*?captureMethod=changeTracking&startFrom=snapshot&onGap=snapshot";

    @BeforeEach
    void beans() {
        beans.put("clock", new TestClock(100));
        beans.put("keys", new DirectoryRepository(directory.resolve("keys")));
    }

    private void rename(String table, String to) {
        db.execute("EXEC sp_rename 'dbo." + table + "', '" + to + "'");
    }

    private void tracked(String table, String columns) {
        db.execute("CREATE TABLE dbo." + table + " (" + columns + ")");
        db.execute("ALTER TABLE dbo." + table + " ENABLE CHANGE_TRACKING");
    }

    private void awaitValue(String value) {
        soon().untilAsserted(() -> assertThat(events().toString()).contains(value));
        assertThat(events().toString()).doesNotContain("SECRET");
    }

    private void awaitLog(String text) {
        soon().untilAsserted(() -> assertThat(logs.all()).contains(text));
    }

    private void runOnce(String uri) {
        start(uri);
        awaitPolls(2);
        stop();
    }

    @Test
    void aColumnOfARenamedTableStaysOutWhenItIsDroppedBeforeItsRowIsRead() {
        table("p", COLUMNS);
        String uri = "dbo.*?onGap=skip&excludeColumns=dbo.p.ssn";
        runOnce(uri);
        rename("p", "people");
        start(uri);
        awaitPolls(2);
        db.simulator().setAgentRunning(false);
        db.execute("INSERT dbo.people VALUES (1, N'first', N'SECRET')", "ALTER TABLE dbo.people DROP COLUMN ssn");
        db.simulator().setAgentRunning(true);
        awaitValue("first");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"", KEYS, "&checkpointTable=dbo.checkpoints&checkpointName=a"})
    void anExcludedTableStaysOutWhenItsNameIsUsedAgain(String store) {
        parcel();
        table("cards", COLUMNS);
        String uri = "dbo.*?startFrom=snapshot&excludeTables=cards" + store;
        runOnce(uri);
        rename("cards", "archive");
        db.execute(
                "CREATE TABLE dbo.cards (id int CONSTRAINT new_key PRIMARY KEY, note nvarchar(20), ssn nvarchar(20))");
        db.enableTable("dbo", "cards", "new_cards");
        db.execute("INSERT dbo.archive VALUES (1, NULL, N'SECRET')", "INSERT dbo.cards VALUES (1, NULL, N'SECRET')");
        insert(1);
        start(uri);
        awaitValue("label 1");
        Control.of(context, ROUTE).moveTo("snapshot");
        stop();
        insert(2);
        start(uri);
        awaitValue("label 2");
        assertThat(logs.all()).contains("dbo.archive stays out");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"excludeColumns=dbo.p.ssn", "excludeTables=p"})
    void aRebuildThroughATemporaryTableExposesNothing(String exclusion) {
        db.execute("CREATE TABLE dbo.parcel (id int PRIMARY KEY, label nvarchar(40))");
        db.execute("CREATE TABLE dbo.p (" + COLUMNS + ")", "INSERT dbo.p VALUES (1, N'old', N'SECRET')");
        start("dbo.*?manageCaptureInstances=true&startFrom=snapshot&onGap=snapshot&" + exclusion);
        db.execute("CREATE TABLE dbo.Tmp_p (" + COLUMNS + ")", "INSERT dbo.Tmp_p VALUES (1, N'copied', N'SECRET')");
        awaitLog("dbo.Tmp_p waits");
        db.execute("DROP TABLE dbo.p");
        rename("Tmp_p", "p");
        insert(1);
        awaitValue("label 1");
        if (exclusion.startsWith("excludeColumns")) {
            awaitValue("copied");
        }
    }

    @Tag("slow")
    @Test
    void aNewTableWithAnExcludedNameWaitsUntilTheTableListNamesIt() {
        track();
        tracked("p", COLUMNS);
        String options = "?captureMethod=changeTracking&startFrom=snapshot&excludeColumns=dbo.p.ssn";
        runOnce("dbo.*" + options);
        tracked("other", COLUMNS);
        db.execute("INSERT dbo.other VALUES (1, NULL, N'harmless')");
        runOnce("dbo.*" + options);
        runOnce("dbo.*" + options);
        assertThat(logs.all()).contains("dbo.other waits");
        assertThat(events()).isEmpty();

        start("dbo.*,dbo.other" + options);
        awaitValue("harmless");
        stop();
        db.execute("INSERT dbo.other VALUES (2, NULL, N'later')");
        start("dbo.*" + options);
        awaitValue("later");
    }

    @Tag("slow")
    @Test
    void anExcludedTableThatIsSwappedInIsAGapAndStaysOut() {
        parcel();
        table("steady", COLUMNS);
        table("cards", COLUMNS);
        runOnce("dbo.*?excludeTables=cards");
        rename("parcel", "spare");
        rename("cards", "parcel");
        rename("spare", "cards");
        db.execute("INSERT dbo.parcel VALUES (1, NULL, N'SECRET')", "INSERT dbo.steady VALUES (1, N'first', NULL)");
        start("dbo.*?excludeTables=cards");
        assertThat(awaitDown("an excluded table has taken its name")).contains("dbo.parcel");
        stop();
        start("dbo.*?excludeTables=cards&onGap=skip");
        awaitValue("first");
    }

    @Tag("slow")
    @Test
    void aTableThatAppearsWhileAnExcludedOneVanishesWaitsAndSoDoesItsRebuild() {
        track();
        tracked("steady", COLUMNS);
        tracked("cards", COLUMNS);
        String uri = TRACKED + "&excludeTables=cards";
        runOnce(uri);
        db.execute("DROP TABLE dbo.cards");
        tracked("archive", COLUMNS);
        runOnce(uri);
        assertThat(logs.all()).contains("dbo.archive waits");

        tracked("Tmp_archive", COLUMNS);
        db.execute("INSERT dbo.Tmp_archive VALUES (1, NULL, N'SECRET')");
        runOnce(uri);
        db.execute("DROP TABLE dbo.archive", "INSERT dbo.steady VALUES (1, N'first', NULL)");
        rename("Tmp_archive", "archive");
        start(uri);
        awaitValue("first");
        assertThat(logs.all()).contains("dbo.Tmp_archive waits");
    }

    /** Restores the source to a time before the excluded column was added, while the consumer is stopped. */
    private void restoreToBeforeTheColumn(String uri) {
        track();
        tracked("p", "id int PRIMARY KEY");
        tracked("q", COLUMNS);
        CdcSimulator.Backup backup = db.simulator().backup();
        db.execute("ALTER TABLE dbo.p ADD ssn nvarchar(20)");
        runOnce(uri);
        db.simulator().restore(backup);
    }

    @Tag("slow")
    @Test
    void aColumnThatIsAddedAfterARestoreWasSeenIsDelivered() {
        String uri = TRACKED + "&excludeColumns=ssn";
        restoreToBeforeTheColumn(uri);
        runOnce(uri);
        db.execute("ALTER TABLE dbo.p ADD color nvarchar(20)", "ALTER TABLE dbo.p ADD ssn nvarchar(20)");
        db.execute("INSERT dbo.p VALUES (1, N'green', N'SECRET')");
        start(uri);
        awaitValue("green");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"", KEYS})
    void aColumnThatHasAnExcludedIdWhenARestoreIsSeenNeedsADecision(String store) {
        String uri = TRACKED + store + "&excludeColumns=ssn";
        restoreToBeforeTheColumn(uri);
        db.execute("ALTER TABLE dbo.p ADD color nvarchar(20)", "ALTER TABLE dbo.p ADD ssn nvarchar(20)");
        db.execute("INSERT dbo.p VALUES (1, N'green', N'SECRET')");
        start(uri);
        assertThat(awaitDown("dbo.p.color")).contains("restored", "excludeColumns");
        assertThat(failureOf(() -> Control.of(context, ROUTE).moveTo("snapshot")))
                .contains("dbo.p.color");
        stop();

        start(uri + ",dbo.p.color");
        awaitValue("id=1");
        stop();
        assertThat(events().toString()).doesNotContain("green");
        start(uri);
        awaitValue("green");
    }

    @Tag("slow")
    @Test
    void aRenamedColumnStaysOutAfterARestoreThatKeepsItsName() {
        track();
        tracked("p", COLUMNS);
        String uri = TRACKED + "&excludeColumns=ssn";
        runOnce(uri);
        db.execute("EXEC sp_rename 'dbo.p.ssn', 'tax', 'COLUMN'");
        runOnce(uri);
        db.simulator().restore(db.simulator().backup());
        db.execute("INSERT dbo.p VALUES (1, N'first', N'SECRET')");
        start(uri);
        awaitValue("first");
    }
}
