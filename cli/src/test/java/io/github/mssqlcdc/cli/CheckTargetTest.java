package io.github.mssqlcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** check --to, and the same checks at the start of replicate. */
class CheckTargetTest extends Scenario {
    private static final AtomicInteger DATABASES = new AtomicInteger();

    @AutoClose
    static EmbeddedPostgres postgres;

    private final String name = "warehouse" + DATABASES.incrementAndGet();

    @BeforeAll
    static void startPostgres() throws IOException, SQLException {
        postgres = EmbeddedPostgres.start();
        execute(postgres.getJdbcUrl("postgres", "postgres"), "CREATE ROLE loader LOGIN");
    }

    /** Makes a database in which the login has no rights, and returns the argument for it. */
    private String warehouse(String encoding) throws SQLException {
        execute(
                postgres.getJdbcUrl("postgres", "postgres"),
                "CREATE DATABASE " + name + " ENCODING '" + encoding + "' LOCALE 'C' TEMPLATE template0");
        return " --to postgresql://loader@localhost:" + postgres.getPort() + "/" + name;
    }

    private void asOwner(String sql) throws SQLException {
        execute(postgres.getJdbcUrl("postgres", name), sql);
    }

    /** Runs what check offers until it finds no problem, and returns those statements. */
    private String grantWhatCheckAsksFor(String arguments) throws SQLException {
        StringBuilder all = new StringBuilder();
        for (Result check = run("check" + arguments); check.code() != 0; check = run("check" + arguments)) {
            List<String> statements = check.out()
                    .lines()
                    .filter(line -> line.matches("- (GRANT|ALTER TABLE) .*"))
                    .map(line -> line.substring(2))
                    .toList();
            assertThat(statements).as(check.out()).isNotEmpty().noneMatch(all.toString()::contains);
            for (String statement : statements) {
                asOwner(statement);
                all.append(statement);
            }
        }
        return all.toString();
    }

    @Tag("slow")
    @Test
    void aTableWhoseFullRowsWouldNotFitGetsAWarning() throws SQLException {
        String arguments = warehouse("UTF8");
        asOwner("ALTER DATABASE " + name + " OWNER TO loader");
        for (int amounts : new int[] {600, 800}) {
            db.execute(IntStream.range(0, amounts)
                    .mapToObj(i -> ", m" + i + " money")
                    .collect(Collectors.joining("", "CREATE TABLE dbo.wide" + amounts + " (id int PRIMARY KEY", ")")));
            db.enableTable("dbo", "wide" + amounts);
        }

        assertThat(run("check" + arguments).expect(0).out())
                .contains("A full row of dbo.wide800", "8160 bytes", "--exclude-columns")
                .doesNotContain("A full row of dbo.wide600");
    }

    @Test
    void theGrantsThatItGivesAreEnoughForANewReplica() throws SQLException {
        String arguments = warehouse("UTF8") + " --history";
        assertThat(run("replicate --until-caught-up" + arguments).expect(1).err())
                .contains("lacks rights");

        assertThat(grantWhatCheckAsksFor(arguments))
                .isEqualTo("GRANT CREATE ON SCHEMA public TO loader;GRANT CREATE ON DATABASE " + name + " TO loader;");

        run("replicate --until-caught-up" + arguments).expect(0);
        run("check --until-caught-up" + arguments).expect(0);

        asOwner("REVOKE CREATE ON SCHEMA mssql_cdc FROM loader");
        assertThat(run("check" + arguments).expect(0).out()).contains("Warning: Copying a table again needs");
        run("replicate --until-caught-up" + arguments).expect(0);
    }

    @Test
    @Tag("slow")
    void theGrantsThatItGivesAreEnoughForAReplicaThatAnotherLoginHasWritten() throws SQLException {
        String arguments = warehouse("UTF8");
        run("replicate --until-caught-up --exclude-columns note" + arguments.replace("loader@", "postgres@"))
                .expect(0);

        assertThat(grantWhatCheckAsksFor(arguments)).contains("ON mssql_cdc.records", "cdc_checkpoints");
        assertThat(run("replicate --until-caught-up" + arguments).expect(0).err())
                .contains("--exclude-columns note");
    }

    @Test
    void looksAtTheTablesThatTheConsumerWouldEnableBeforeAnyIsEnabled() {
        db.execute("CREATE TABLE dbo.heap (id int)", "CREATE TABLE dbo.indexed (id int NOT NULL UNIQUE)");
        String arguments = " --manage-capture-instances --until-caught-up --to " + duck();
        assertThat(run("check orders" + arguments).expect(1).out())
                .contains("--manage-capture-instances needs the primary");
        db.execute("ALTER ROLE db_owner ADD MEMBER reader");

        assertThat(run("check" + arguments).expect(1).out())
                .contains("dbo.heap has no key")
                .doesNotContain("dbo.indexed has no key", "The wildcard leaves out");
        assertThat(run("replicate" + arguments).expect(1).err()).contains("dbo.heap has no key");
        assertThat(db.query("SELECT 1 AS one FROM cdc.change_tables")).hasSize(1);
        run("replicate --exclude-tables heap" + arguments).expect(0);
    }

    @Test
    void namesADuckDbThatCannotBeWrittenAsItIsGiven() throws SQLException {
        String readOnly = " --to " + duck() + ";access_mode=READ_ONLY";
        assertThat(run("check" + readOnly).expect(1).out()).contains("Problem: Cannot open the replica");
        execute(duck(), "SELECT 1");

        assertThat(run("check" + readOnly).expect(1).out()).contains("read-only");
        assertThat(run("replicate" + readOnly).expect(1).err()).contains("read-only");
        assertThat(run("check --schema Information_Schema --to " + duck())
                        .expect(1)
                        .out())
                .contains("Choose another --schema.");
    }

    @Test
    void theGrantsThatItGivesAreEnoughForATableOfAnotherOwner() throws SQLException {
        String arguments = warehouse("UTF8");
        asOwner(
                "CREATE SCHEMA dbo; CREATE TABLE dbo.orders (id integer PRIMARY KEY); GRANT SELECT ON dbo.orders TO loader;"
                        + "REVOKE TEMPORARY ON DATABASE " + name + " FROM PUBLIC");

        assertThat(grantWhatCheckAsksFor(arguments))
                .contains(
                        "GRANT USAGE ON SCHEMA dbo",
                        "GRANT INSERT, UPDATE, DELETE ON dbo.orders",
                        "ALTER TABLE dbo.orders OWNER TO loader;")
                .doesNotContain("GRANT CREATE ON SCHEMA dbo");

        assertThat(run("check" + arguments).expect(0).out()).contains("Warning: Verifying", "GRANT TEMPORARY");
        assertThat(run("replicate --until-caught-up" + arguments).expect(0).out())
                .contains("Rows copied: 1.");
    }

    @Test
    void namesAnEncodingThatCannotHoldAllTextAndADatabaseThatIsReadOnly() throws SQLException {
        String arguments = warehouse("WIN1252");
        asOwner("ALTER DATABASE " + name + " SET default_transaction_read_only = on");

        assertThat(run("check" + arguments).expect(1).out())
                .contains(
                        "Problem: The replica's database has the encoding WIN1252",
                        "Problem: The replica's database is read-only");
        assertThat(run("check --sql" + arguments).expect(1).out().lines())
                .as("PostgreSQL's statements are not for SQL Server")
                .noneMatch(line -> line.startsWith("GRANT"));
    }

    @Test
    void namesEveryTableThatReplicateWouldRefuseAndChangesNothing() throws Exception {
        db.execute("CREATE SCHEMA sales");
        db.execute(
                "CREATE TABLE dbo.heap (id int)",
                "CREATE TABLE dbo.odd (id sql_variant PRIMARY KEY)",
                "CREATE TABLE dbo.twins (id int PRIMARY KEY, cdc_deleted int, source_cdc_deleted int)",
                "CREATE TABLE dbo.rekeyed (id int PRIMARY KEY, other int)",
                "CREATE TABLE sales.orders (id int PRIMARY KEY)",
                "GRANT SELECT ON SCHEMA::sales TO reader");
        List.of("heap", "odd", "twins", "rekeyed").forEach(table -> db.enableTable("dbo", table));
        db.enableTable("sales", "orders");
        execute(duck(), "CREATE SCHEMA one; CREATE TABLE one.rekeyed (id integer, other integer PRIMARY KEY)");
        byte[] before = Files.readAllBytes(directory.resolve("shop.duckdb"));
        String[] refusals = {
            "dbo.heap has no key",
            "dbo.odd has a sql_variant",
            "Two columns would be named source_cdc_deleted",
            "one.rekeyed must have the primary key",
            "would share the replica's table one.orders"
        };

        Result check = run("check --schema one --to " + duck()).expect(1);
        assertThat(check.out()).as(check.err()).contains(refusals).contains("Problems: 5.", "--exclude-tables");
        assertThat(directory.resolve("shop.duckdb")).hasBinaryContent(before);
        assertThat(run("replicate --schema one --to " + duck()).expect(1).err()).contains(refusals);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (id integer PRIMARY KEY DEFERRABLE)                                                       | DEFERRABLE
            (id integer PRIMARY KEY); ALTER TABLE dbo.orders ENABLE ROW LEVEL SECURITY                | row-level security
            (id integer PRIMARY KEY); CREATE RULE keep AS ON DELETE TO dbo.orders DO INSTEAD NOTHING  | rule keep
            (id integer PRIMARY KEY); CREATE TABLE dbo.archive () INHERITS (dbo.orders)               | inheritance by dbo.archive
            """)
    void namesWhatWouldBendAWriteToTheUsersOwnTable(String definition, String obstacle) throws SQLException {
        String arguments = warehouse("UTF8");
        asOwner("CREATE SCHEMA dbo; CREATE TABLE dbo.orders " + definition
                + "; GRANT ALL ON SCHEMA dbo TO loader; GRANT ALL ON dbo.orders TO loader");

        assertThat(run("check" + arguments).expect(1).out()).contains(obstacle);
    }

    @Test
    void refusesACollationInDuckDbThatWouldMergeKeys() throws SQLException {
        db.execute("CREATE TABLE dbo.codes ([the code] varchar(9) PRIMARY KEY, code varchar(9))");
        db.enableTable("dbo", "codes");
        assertThat(run("replicate --until-caught-up --to " + duck() + ";default_collation=nocase")
                        .expect(1)
                        .err())
                .contains("default_collation");
        execute(
                duck(),
                "CREATE SCHEMA dbo; CREATE TABLE dbo.codes (\"the code\" text PRIMARY KEY, code text COLLATE nocase)");
        run("check --to " + duck()).expect(0);

        execute(duck(), "CREATE OR REPLACE TABLE dbo.codes (\"the code\" text COLLATE nocase PRIMARY KEY)");

        assertThat(run("check --to " + duck()).expect(1).out()).contains("the collation of key column the code");
    }

    @Test
    void warnsOfRowsThatTheFirstCopyWillDelete() throws SQLException {
        execute(
                duck(),
                "CREATE SCHEMA dbo; CREATE TABLE dbo.orders (id integer PRIMARY KEY); INSERT INTO dbo.orders VALUES (99)");
        String warning = "Warning: The replica's table dbo.orders has rows that this replica did not write";

        assertThat(run("check --to " + duck()).expect(0).out()).contains(warning);
        assertThat(run("replicate --until-caught-up --to " + duck()).expect(0).err())
                .contains(warning);
        assertThat(run("check --to " + duck()).expect(0).out()).doesNotContain(warning);
    }

    @Test
    void createsNoFileAndNamesAFileThatIsNoDatabase() throws IOException {
        Path file = directory.resolve("shop.duckdb");
        run("check --to " + file).expect(0);
        assertThat(directory).isEmptyDirectory();

        Files.writeString(file, "id,note\n".repeat(1000));

        assertThat(run("check --to " + file).expect(1).out())
                .contains("dbo.orders", "Problem: Cannot open the replica");
    }

    @Test
    void findsWhatWouldEndALaterRun() {
        String to = " --to " + duck();
        assertThat(run("check --start-from 2999-01-01T00:00:00Z" + to).expect(1).out())
                .contains("Use --start-from latest");
        assertThat(run("check --delay soon" + to).expect(1).out()).contains("--delay soon is not understood");
        run("replicate --until-caught-up --history" + to).expect(0);
        assertThat(run("check * --change-settings" + to).expect(1).out()).contains("would go stale. Set --history, or");

        change("DELETE dbo.orders", "INSERT dbo.orders VALUES (2, N'a')");
        db.execute("EXEC sys.sp_cdc_cleanup_change_table @capture_instance = N'dbo_orders', @low_water_mark = 0x"
                + db.maxLsn());

        assertThat(run("check --history" + to).expect(1).out())
                .contains("are missing", "--on-gap snapshot", "'mssql-cdc checkpoint pass-gap'");
        run("check --history --on-gap snapshot" + to).expect(0);
        run("replicate --until-caught-up --history --on-gap snapshot" + to).expect(0);
    }
}
