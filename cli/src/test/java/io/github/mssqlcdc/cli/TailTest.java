package io.github.mssqlcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class TailTest extends Scenario {
    @Test
    void printsOneSafeLineForEachChange() {
        change("UPDATE dbo.orders SET note = N'a' + NCHAR(27) + N'[2J' + NCHAR(10) + N'é'", "DELETE dbo.orders");

        assertThat(run("tail --start-from earliest --stopAt=caughtUp")
                        .expect(0)
                        .out()
                        .lines())
                .map(line -> line.substring(24).replaceAll(" +", " "))
                .containsExactly(
                        "UPDATE dbo.orders {\"id\":1} note: old -> a\\u001b[2J\\u000aé",
                        "DELETE dbo.orders {\"id\":1,\"note\":\"a\\u001B[2J\\né\"}");
    }

    @Test
    void beginsWithTheLatestAndGoesOnFromACheckpointFile() throws IOException {
        change("INSERT dbo.orders VALUES (2, N'before')");
        String tail = "tail orders --json --stop-at caughtUp --checkpoint-file " + directory.resolve("checkpoint");
        assertThat(run(tail).expect(0).out()).isEmpty();
        change("INSERT dbo.orders VALUES (3, N'after')");

        assertThat(run(tail).expect(0).json().at("/after/id").asInt()).isEqualTo(3);
    }
}
