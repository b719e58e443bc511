package io.github.mssqlcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mssqlcdc.testkit.Platform;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The script of check --sql runs on each platform. Each test begins without CDC, and with a login that may only read schema dbo. */
class RemedyScriptTest extends Scenario {
    private static final String LARGE_WRITE =
            "INSERT dbo.doc VALUES (1, REPLICATE(CAST(N'x' AS nvarchar(max)), 70000))";

    @BeforeEach
    void noCdc() {
        db.execute(
                "EXEC sys.sp_cdc_disable_db",
                "CREATE TABLE dbo.doc (id int PRIMARY KEY, body nvarchar(max))",
                "CREATE TABLE dbo.tag (code int NOT NULL CONSTRAINT by_code UNIQUE)");
        db.simulator().setMaxTextReplSize(65_536);
    }

    private String script(String arguments) {
        return run("check --sql " + arguments).expect(1).out();
    }

    private static String[] batches(String script) {
        return script.split("(?m)^GO\\R");
    }

    private static List<String> statements(String script) {
        return script.lines().filter(line -> !line.startsWith("--")).toList();
    }

    private List<Object> captured() {
        return db.query("SELECT name FROM sys.tables WHERE is_tracked_by_cdc = 1 ORDER BY name").stream()
                .map(row -> row.get("name"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"SQL_SERVER, doc orders tag", "SQL_SERVER, dbo.*", "AZURE_SQL_MANAGED_INSTANCE, *"})
    void oneRunSetsEverythingUpWhereTheLimitCanBeLifted(Platform platform, String tables) {
        db.simulator().setPlatform(platform);

        db.execute(batches(script(tables)));

        db.execute(LARGE_WRITE);
        assertThat(run("check " + tables).expect(0).out())
                .containsPattern("dbo.doc +id ")
                .containsPattern("dbo.orders +id ")
                .containsPattern("dbo.tag +code ")
                .doesNotContain("64 KB");
    }

    @ParameterizedTest
    @CsvSource({"AMAZON_RDS, parameter group, rds", "GOOGLE_CLOUD_SQL, database flag, gcloudsql"})
    void aTableWithLargeValuesWaitsForTheProvidersConsole(Platform platform, String place, String prefix) {
        db.simulator().setPlatform(platform);

        String script = script("doc orders tag");
        db.execute(batches(script));

        assertThat(script).containsPattern("(?m)^-- .*" + place).doesNotContain("sp_configure", "sp_cdc_enable_db");
        assertThat(statements(script)).anyMatch(line -> line.startsWith("EXEC msdb.dbo." + prefix + "_cdc_enable_db"));
        assertThat(captured()).containsExactly("orders", "tag");
        db.execute(LARGE_WRITE);

        String rest = script("doc orders tag");
        db.simulator().setMaxTextReplSize(Integer.MAX_VALUE);
        db.execute(batches(rest));
        run("check doc orders tag").expect(0);
    }

    @Test
    void azureSqlDatabaseEnablesLargeValuesAndSaysWhatThatCosts() {
        db.simulator().setPlatform(Platform.AZURE_SQL_DATABASE);

        String script = script("dbo.*");
        db.execute(batches(script));

        assertThat(captured()).containsExactly("doc", "orders", "tag");
        assertThat(script).doesNotContain("USE ", "RECONFIGURE", "sp_configure", "msdb", "Agent");
        assertThat(batches(script))
                .filteredOn(batch -> batch.contains("N'doc'"))
                .singleElement()
                .asString()
                .containsSubsequence("-- ", "body", "64 KB", "changeTracking", "PRINT", "sp_cdc_enable_table");
        assertThat(run("check dbo.*").expect(0).out()).containsPattern("(?s)Warning: .*64 KB.*dbo.doc: body");
    }

    @Test
    void anExcludedColumnIsNotCapturedAndNeedsNoLimitLifted() {
        String script = script("doc --exclude-columns body");
        db.execute(batches(script));

        assertThat(script).doesNotContain("max text repl size", "not a column of");
        assertThat(db.query("SELECT column_name FROM cdc.captured_columns"))
                .containsExactly(Map.of("column_name", "id"));
        assertThat(run("check doc --exclude-columns body").expect(0).out()).doesNotContain("64 KB");
    }

    /** A hardened server hides the provider's database from the reader, but not the provider's procedure from the administrator. */
    @ParameterizedTest
    @EnumSource(names = {"AMAZON_RDS", "GOOGLE_CLOUD_SQL"})
    void aRefusedStatementKeepsOutOnlyTheTablesThatNeedIt(Platform hidden) {
        List<String> batches = Arrays.asList(batches(script("doc orders tag")));
        db.simulator().setPlatform(hidden);

        assertThatThrownBy(() -> db.execute(batches.toArray(String[]::new))).hasMessageContaining("permission");
        assertThat(captured()).containsExactly("orders", "tag");

        db.execute(batches.get(batches.size() - 1));
        assertThat(batches.get(batches.size() - 1)).contains("N'doc'");
        assertThat(captured()).containsExactly("orders", "tag");
    }

    @ParameterizedTest
    @EnumSource(names = {"SQL_SERVER", "AZURE_SQL_DATABASE", "AMAZON_RDS"})
    void oneRunSetsUpChangeTrackingForTheTablesThatHaveAPrimaryKey(Platform platform) {
        db.simulator().setPlatform(platform);

        String script = script("dbo.* --capture-method changeTracking");
        db.execute(batches(script));

        assertThat(script).contains("-- dbo.tag is not tracked. Change Tracking needs a primary key");
        assertThat(run("check dbo.* --capture-method changeTracking").expect(0).out())
                .containsPattern("dbo.doc +id ")
                .containsPattern("dbo.orders +id ");
    }

    @Test
    void tablesWhoseDefaultInstanceNamesClashOrAreTooLongGetOthers() {
        db.execute(
                "CREATE SCHEMA dbo_a",
                "GRANT SELECT ON SCHEMA::dbo_a TO reader",
                "CREATE TABLE dbo_a.b (id int PRIMARY KEY)",
                "CREATE TABLE dbo.A_b (id int PRIMARY KEY)",
                "CREATE TABLE dbo." + "x".repeat(120) + " (id int PRIMARY KEY)");

        db.execute(batches(script("*")));

        assertThat(captured()).hasSize(6);
    }

    @Test
    void aMissingRightDoesNotEnableTheTablesThatAWildcardLeavesOut() {
        db.execute("EXEC sys.sp_cdc_enable_db");
        db.enableTable("dbo", "orders");

        db.execute(batches(script("dbo.*")));

        assertThat(captured()).containsExactly("orders");
        run("check dbo.*").expect(0);
    }

    @Test
    void theApplicationsOwnSchemaNamedCdcIsNeverGranted() {
        db.execute("CREATE SCHEMA cdc");

        String script = script("orders");

        assertThat(script).contains("has a schema named cdc").doesNotContain("GRANT");
    }

    @Test
    void aServiceTierWithoutCdcIsNamed() {
        db.simulator().setPlatform(Platform.AZURE_SQL_DATABASE);
        db.simulator().setServiceObjective("S2");

        assertThat(run("check orders").expect(1).out()).contains("service tier S2 has no CDC", "changeTracking");
    }

    @Test
    void checkNamesPartitionedTablesComputedColumnsAndTablesWithoutCdc() throws IOException {
        db.execute(
                "CREATE TABLE dbo.sale (id int PRIMARY KEY, n int, twice AS n * 2, hidden AS n * 3) ON by_id (id)",
                "CREATE TABLE dbo.visit (day int) ON by_day (day)",
                "ALTER DATABASE CURRENT SET ACCELERATED_DATABASE_RECOVERY = ON");
        String[] named = {"partition switch", "dbo.sale", "dbo.visit", "computed", "dbo.sale: twice"};

        assertThat(run("check sale visit").expect(1).out())
                .contains("accelerated database recovery", "online index")
                .containsSubsequence(named);
        db.execute(batches(script("sale visit")));
        db.execute("ALTER DATABASE CURRENT SET ACCELERATED_DATABASE_RECOVERY = OFF");

        assertThat(run("check dbo.* --exclude-columns hidden --json")
                        .expect(0)
                        .json()
                        .at("/warnings")
                        .toString())
                .containsSubsequence(named)
                .containsSubsequence("not delivered", "dbo.orders", "dbo.doc", "dbo.tag")
                .doesNotContain("hidden", "accelerated");
    }
}
