package io.github.mssqlcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LogLinesTest extends Scenario {
    private static final String TIMESTAMP = "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}(Z|[+-]\\d\\d:\\d\\d) ";

    @Test
    void showsTheDdlThatItRunsAndTheSwitchToANewInstanceEachWithItsTime() {
        db.execute("ALTER ROLE db_owner ADD MEMBER reader", "CREATE TABLE dbo.fresh (id int PRIMARY KEY)");
        String replicate = "replicate fresh --manage-capture-instances --until-caught-up --to " + duck();
        assertThat(run(replicate).expect(0).err()).containsPattern(TIMESTAMP + "Running: .*sp_cdc_enable_table");
        change("ALTER TABLE dbo.fresh ADD extra int");
        db.enableTable("dbo", "fresh", "dbo_fresh_v2");
        change("INSERT dbo.fresh VALUES (1, 1)");

        assertThat(run(replicate).expect(0).err().lines())
                .anyMatch(line -> line.contains("dbo.fresh is now read from capture instance dbo_fresh_v2"))
                .allMatch(line -> line.matches(TIMESTAMP + ".*"));
    }

    @Test
    void onATerminalTheProgressIsDrawnInPlaceAndNoLineHasATime() {
        change("ALTER TABLE dbo.orders ADD extra int");
        StringWriter screen = new StringWriter();
        Terminal watched = new Terminal(
                new PrintWriter(screen), new PrintWriter(screen), Map.of(), prompt -> PASSWORD.toCharArray());

        int code = MssqlCdcCommand.run(
                watched,
                "replicate",
                "--url",
                url(),
                "--user",
                "reader",
                "--to",
                duck(),
                "--until-caught-up",
                "--initial-delay",
                "500ms");

        assertThat(code).as(screen.toString()).isZero();
        assertThat(screen.toString())
                .contains(
                        "\r\u001b[KWarning: dbo.orders has columns",
                        "\r\u001b[K\u001b[?7lCopying dbo.orders (1 of 1)",
                        "\r\u001b[KRows copied: 1.")
                .doesNotContainPattern(TIMESTAMP);
    }

    @Test
    @Tag("slow")
    void aStuckChangeGetsOneLineHoweverOftenItIsSent() throws Exception {
        try (EmbeddedPostgres postgres = EmbeddedPostgres.start()) {
            String to = postgres.getJdbcUrl("postgres", "postgres");
            run("replicate --until-caught-up --to " + to).expect(0);
            // A sequence is not rolled back, so it counts the attempts.
            execute(to, """
                    CREATE SEQUENCE attempts;
                    CREATE FUNCTION fail_at_first() RETURNS trigger LANGUAGE plpgsql AS $$
                    BEGIN IF nextval('attempts') <= 5 THEN RAISE 'not yet'; END IF; RETURN NEW; END $$;
                    CREATE TRIGGER fail_at_first BEFORE INSERT ON dbo.orders FOR EACH ROW EXECUTE FUNCTION fail_at_first()""");
            change("INSERT dbo.orders VALUES (2, N'new')");

            Result result = run("replicate --until-caught-up --to " + to).expect(0);

            assertThat(result.err().lines())
                    .hasSizeLessThanOrEqualTo(3)
                    .filteredOn(line -> line.contains("STUCK"))
                    .singleElement()
                    .asString()
                    .containsPattern("Its event id is [0-9a-f]{24}-");
        }
    }

    @Test
    void aWarningNamesTheFlag() {
        change("ALTER TABLE dbo.orders ADD extra int");

        assertThat(run("tail --stop-at caughtUp").expect(0).err())
                .containsPattern(TIMESTAMP + "Warning: dbo.orders has columns .* Add them to --exclude-columns\\.");
    }
}
