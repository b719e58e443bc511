package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** bodyFormat=json has a writer of its own, which must agree with what a Map's JSON is. */
class JsonBodyTest extends Scenario {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "startFrom=earliest&partitionBy=flag",
                "startFrom=earliest&splitUpdates=true",
                "startFrom=snapshot&snapshotMarkers=true",
                "startFrom=earliest&captureMethod=changeTracking"
            })
    void isTheJsonOfTheEnvelope(String options) {
        table(
                "odd",
                "id bigint PRIMARY KEY, [a \"b\"\\] nvarchar(max), flag bit, r real, f float, d decimal(38,10), day date, at datetime2, o datetimeoffset, t time, u uniqueidentifier, b varbinary(max), s tinyint");
        track("odd");
        db.execute(
                "INSERT dbo.odd VALUES (1, N'\"\\é😀\t\n' + NCHAR(1), 1, 0.1, 1e300, 0.0000000001, '0001-01-01', '0999-01-01 00:00:00.001', '2026-01-31 09:00 +02:00', '09:00', NEWID(), 0x00FF, 200)",
                "INSERT dbo.odd (id) VALUES (2), (3)",
                "UPDATE dbo.odd SET s = 1",
                "DELETE dbo.odd WHERE id = 2");
        db.awaitCapture();

        assertThat(json(options + "&bodyFormat=json"))
                .contains("0.0000000001")
                .isEqualTo(json(options + "&bodyFormat=map"));
    }

    private String json(String options) {
        List<String> groups = new CopyOnWriteArrayList<>();
        start(
                "odd?groupBy=batch&stopAt=caughtUp&checkpointFile=" + directory.resolve("c" + options.hashCode()) + "&"
                        + options,
                route -> route.process(
                        exchange -> groups.add(exchange.getMessage().getBody(String.class))));
        ended().join();
        stop();
        // Each consumer has an epoch of its own, and what has no commit time has the time at which it was read.
        return String.join("", groups)
                .replace("][", ",")
                .replaceAll("\"id\":\"\\w{24}", "\"id\":\"")
                .replaceAll(options.matches(".*=(snapshot|changeTracking).*") ? "\"commitTime\":\"[^\"]+\"" : "$^", "");
    }

    @Test
    void eachSingleChangeHasItsOwnBodyWhateverItsLength() {
        table("memo", "id int PRIMARY KEY, text nvarchar(max)");
        track("memo");
        db.execute(
                "INSERT dbo.memo SELECT value, REPLICATE(CAST(N'x' AS nvarchar(max)), value % 50 * value % 9000) FROM GENERATE_SERIES(1, 600)");
        db.awaitCapture();
        List<Message> messages = new CopyOnWriteArrayList<>();
        start(
                "memo?bodyFormat=json&maxMessagesPerPoll=20&stopAt=caughtUp",
                route -> route.process(exchange -> messages.add(exchange.getMessage())));
        ended().join();

        assertThat(messages).hasSize(600);
        for (int id = 1; id <= 600; id++) {
            Message message = messages.get(id - 1);
            assertThat(message.getBody(String.class))
                    .startsWith("{\"id\":\"" + message.getHeader(MssqlCdcConstants.EVENT_ID) + "\",")
                    .endsWith("\"after\":{\"id\":%d,\"text\":\"%s\"},\"changedColumns\":null}"
                            .formatted(id, "x".repeat(id % 50 * id % 9000)));
        }
    }
}
