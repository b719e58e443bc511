package io.github.mssqlcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "check ",
                "tail ",
                "replicate ",
                "verify ",
                "checkpoint ",
                "checkpoint show ",
                "checkpoint move-to ",
                "checkpoint snapshot-again ",
                "checkpoint pass-gap "
            })
    void eachCommandHasHelpWithAnExample(String command) {
        assertThat(Scenario.bare(command + "--help").expect(0).out()).contains("Example:", "  mssql-cdc " + command);
    }

    @Test
    void theHelpDescribesTheEndpointsOptionsAsFlagsWithTheCommandsOwnDefaults() {
        assertThat(Scenario.bare("tail --help").expect(0).out().replaceAll("\\s+", " "))
                .contains(
                        "--on-gap=<value> Sets what the consumer does at a gap",
                        "One of: fail, snapshot, skip. Default: fail.",
                        "Default: latest.")
                .doesNotContain("--backoff", "--concurrency");
    }

    @Test
    void printsItsVersion() {
        assertThat(Scenario.bare("--version").expect(0).out()).matches("mssql-cdc \\d+\\.\\d+\\.\\d+\\S*\\R");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            check | 2 | --url
            checkpoint | 2 | subcommand
            chek Hunter2 | 2 | check
            check --password Hunter2 | 2 | MSSQL_PASSWORD
            check --exclude-colums=Hunter2 | 2 | Unknown option --exclude-colums. Did you mean --exclude-columns?
            replicate --exclude-column ssn | 2 | Did you mean --exclude-columns?
            replicate --until | 2 | Did you mean --until-caught-up?
            replicate --to-password Hunter2 | 2 | REPLICA_PASSWORD
            check --user --url=Server=a;Password=Hunter2 | 2 | --user needs a value.
            check --json=Hunter2 | 2 | The value of --json is not understood.
            check --url jdbc:sqlserver://a --on-gap skip --onGap skip | 2 | Give --on-gap only once.
            check --url jdbc:sqlserver://a --snapshot-concurrency many | 2 | The value of --snapshot-concurrency
            check --url jdbc:sqlserver://a orders --exclude-tables a | 2 | --exclude-tables is set
            check --url jdbc:sqlserver://a --capture-method changeTracking --split-updates | 2 | With --capture-method changeTracking, leave out --split-updates
            checkpoint move-to | 2 | Give <point>.
            check --url jdbc:sqlserver://a --url jdbc:sqlserver://a;password=Hunter2 | 2 | only once
            check --url x jdbc:sqlserver://a;password=Hunter2 | 2 | in the place of <table>
            check --url x sqlserver://u:Hunter2@a | 2 | in the place of <table>
            check --url jdbc:mysql://u:Hunter2@a | 2 | must look like jdbc:sqlserver://host
            check --url jdbc:sqlserver://a --capture-method log | 2 | changeTracking
            verify --timeout postgres://u:Hunter2@a | 2 | in the place of --timeout
            checkpoint pass-gap Server=a;Password=Hunter2 | 2 | in the place of snapshot
            verify --timeout soon | 2 | --timeout
            checkpoint pass-gap nope | 2 | snapshot, skip
            tail --url x --group-by batch | 2 | does not take --group-by
            checkpoint show --to jdbc:duckdb: | 2 | DuckDB file
            checkpoint show --to jdbc:postgresql://a/b/c?password=Hunter2 | 2 | one name after the host
            checkpoint show | 2 | --checkpoint-file
            """)
    void saysWhatIsWrongAndRepeatsNoPassword(String command, int code, String message) {
        Scenario.Result result = Scenario.bare(command).expect(code);

        assertThat(result.err()).contains(message);
        assertThat(result.out()).isEmpty();
    }
}
