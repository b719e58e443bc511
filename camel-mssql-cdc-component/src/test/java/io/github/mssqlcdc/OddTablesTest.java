package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One odd table is read if it can be. Otherwise it is named, with a remedy that loses nothing. */
class OddTablesTest extends Scenario {
    @Test
    void aKeyThatComesLaterCountsOnceItIsCaptured() {
        table("visit", "page int");
        start("*");
        db.execute("INSERT dbo.visit VALUES (1)");
        awaitEvents(1);
        db.execute("ALTER TABLE dbo.visit ADD id int IDENTITY PRIMARY KEY", "INSERT dbo.visit (page) VALUES (2)");
        assertThat(awaitEvents(2).get(1).key()).isNull();
        db.enableTable("dbo", "visit", "dbo_visit_v2");
        db.execute("INSERT dbo.visit (page) VALUES (3)");
        assertThat(awaitEvents(3).get(2).key()).containsOnlyKeys("id");
    }

    @Test
    void aComputedKeyIsNoKey() {
        table("line", "n int NOT NULL, id AS n PRIMARY KEY");
        db.execute("INSERT dbo.line (n) VALUES (7)");
        start("*");
        Received event = awaitEvents(1).get(0);
        assertThat(event.row()).isEqualTo(Map.of("n", 7));
        assertThat(event.key()).isNull();
    }

    @Test
    void anEncryptedColumnIsRefusedByNameAndAWildcardCanLeaveItsTableOut() {
        db.simulator();
        twoCapturedParcels();
        table("card", """
                id int PRIMARY KEY, pan int ENCRYPTED WITH (COLUMN_ENCRYPTION_KEY = k, ENCRYPTION_TYPE = RANDOMIZED,
                ALGORITHM = 'AEAD_AES_256_CBC_HMAC_SHA_256')""");
        db.execute("INSERT dbo.card VALUES (9, 9)");
        assertThat(refusal("*")).contains("pan of dbo.card", "Always Encrypted", "excludeColumns", "excludeTables");
        start("*?excludeTables=[DBO].Card");
        expect("INSERT 1", "INSERT 2");
    }

    @Test
    void aTableThatIsExcludedLaterIsNoGap() {
        twoCapturedParcels();
        db.execute("CREATE SCHEMA audit", "CREATE TABLE audit.trail (id int PRIMARY KEY)");
        db.enableTable("audit", "trail");
        start("*");
        awaitEvents(2);
        stop();
        db.execute("INSERT audit.trail VALUES (9)");
        insert(3);
        start("*?excludeTables=audit.*");
        expect("INSERT 1", "INSERT 2", "INSERT 3");
    }

    @Test
    void aTableThatTheLoginCannotSeeCanBeExcluded() {
        db.simulator();
        twoCapturedParcels();
        table("salary", "id int PRIMARY KEY");
        db.execute(
                "CREATE LOGIN reader WITH PASSWORD = 'p'; CREATE USER reader",
                "GRANT SELECT ON SCHEMA::cdc TO reader; GRANT SELECT ON dbo.parcel TO reader");
        String uri = "*?jdbcUrl=RAW(" + db.jdbcUrl() + ";user=reader;password=p)";
        assertThat(refusal(uri)).contains("dbo_salary", "excludeTables");
        start(uri + "&excludeTables=salary");
        expect("INSERT 1", "INSERT 2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "*?excludeTables=parcle          | excludeTables has dbo.parcle",
                "*?excludeTables=nowhere.*       | excludeTables has nowhere.*",
                "*?excludeTables=parcel          | leaves no table",
                "*?excludeTables=*               | leaves no table",
                "parcel?excludeTables=parcel     | no wildcard",
                "*,parcel?excludeTables=PARCEL   | both in the table list and in excludeTables"
            })
    void anExclusionThatMakesNoSenseIsRefused(String uri, String message) {
        parcel();
        assertThat(refusal(uri)).contains(message);
    }

    @Test
    void anInstanceWhoseTableWasDroppedIsPassedOver() {
        twoCapturedParcels();
        table("old", "id int PRIMARY KEY");
        db.simulator().keepInstancesOfDroppedTables();
        db.execute("DROP TABLE dbo.old");
        start("*");
        expect("INSERT 1", "INSERT 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"__$version", "__$hash", "c", "ct", "tran_end_time"})
    void noNameClashes(String name) {
        db.execute("CREATE TABLE dbo.odd ([" + name + "] int PRIMARY KEY, id int)");
        track("odd");
        db.execute("INSERT dbo.odd VALUES (1, 1), (2, 2)");
        start("odd?captureMethod=changeTracking&maxMessagesPerPoll=1");
        assertThat(awaitEvents(2)).extracting(Received::brief).containsExactlyInAnyOrder("INSERT 1", "INSERT 2");
    }

    @Test
    void changeTrackingOnASecondaryIsRefused() {
        parcel();
        track("parcel");
        db.simulator().setSecondary(true);
        assertThat(refusal("parcel?captureMethod=changeTracking")).contains("read-only", "primary");
    }

    @Test
    void aTableThatCannotBeReadIsNamed() {
        twoCapturedParcels();
        db.simulator().rewriteStatements(sql -> sql.replace("c.[label]", "c.[lost]"));
        start("parcel");
        assertThat(awaitDown("dbo.parcel")).doesNotContain("Cannot reach");
        assertThat(health().getDetails()).containsEntry("status", "MISCONFIGURED");
    }

    private void rename(String from, String to) {
        db.execute("EXEC sp_rename 'dbo." + from + "', '" + to + "'");
    }

    @Test
    void aSwapIsAGapEachTime() {
        parcel();
        start("dbo.*");
        insert(1);
        awaitEvents(1);
        stop();
        table("fresh", "id int PRIMARY KEY, label nvarchar(40)");
        rename("parcel", "old");
        rename("fresh", "parcel");
        start("dbo.*");
        awaitDown("Changes of dbo.parcel are missing");
        Control.of(context, ROUTE).passGap("skip");
        stop();

        rename("parcel", "fresh");
        rename("old", "parcel");
        start("dbo.*");
        awaitDown("Changes of dbo.parcel are missing");
    }

    @Test
    void aSwapWithAnExcludedTableThatTheListNamesIsAGapAndTheExcludedNameStaysOut() {
        parcel();
        table("staging", "id int PRIMARY KEY, label nvarchar(40)");
        start("dbo.*,dbo.parcel?excludeTables=staging&onGap=skip");
        insert(1);
        expect("INSERT 1");
        rename("parcel", "spare");
        rename("staging", "parcel");
        rename("spare", "staging");
        db.execute("INSERT dbo.staging VALUES (9, NULL)");
        insert(2);
        awaitEvents(2);
        awaitPolls(3);
        assertThat(events()).extracting(Received::brief).contains("INSERT 2");
        assertThat(events()).extracting(Received::table).containsOnly("parcel");
        assertThat(logs.all()).contains("Changes of dbo.parcel are missing");
    }

    @Test
    void aSwapThatIsSeenStepByStepIsAGapForBothNames() {
        parcel();
        table("other", "id int PRIMARY KEY, label nvarchar(40)");
        start("dbo.*");
        stop();
        rename("parcel", "spare");
        rename("other", "parcel");
        start("dbo.*");
        awaitDown("Changes of dbo.parcel are missing");
        Control.of(context, ROUTE).passGap("skip");
        stop();

        rename("spare", "other");
        start("dbo.*");
        awaitDown("Changes of dbo.other are missing");
    }

    /** Prints what arrives, and then the status. */
    public static void main(String[] args) throws Exception {
        CamelContext context = new DefaultCamelContext();
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from(args[0])
                        .routeId(ROUTE)
                        .process(exchange -> System.out.println(
                                "got " + Received.of(exchange).brief())));
        context.start();
        soon().until(() -> health(context).getState() == HealthCheck.State.DOWN);
        System.out.println(Control.of(context, ROUTE).status());
        System.exit(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"startFrom=earliest", "startFrom=snapshot", "captureMethod=changeTracking"})
    @Tag("slow")
    void aValueTooLargeForTheHeapHaltsAfterTheRowsBeforeIt(String options) throws Exception {
        db.simulator();
        table("blob", "id int PRIMARY KEY, content varchar(max)");
        track("blob");
        db.execute(
                "INSERT dbo.blob VALUES (1, 'a')",
                "INSERT dbo.blob VALUES (2, 'b')",
                "INSERT dbo.blob VALUES (3, REPLICATE(CAST('x' AS varchar(max)), 40000000))",
                "INSERT dbo.blob VALUES (4, 'c')");
        db.awaitCapture();
        Path output = directory.resolve("output");
        ChildJvm.start(OddTablesTest.class, "64m", output, uri("blob?" + options))
                .waitFor();
        assertThat(output)
                .content()
                .containsPattern("got \\w+ 1\\Rgot \\w+ 2\\R")
                .doesNotContainPattern("got \\w+ [34]")
                .contains("HALTED", "content of dbo.blob", "40,000,000 bytes", "-Xmx");
    }
}
