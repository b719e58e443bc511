package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.builder.Builder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the comparison with Debezium itself, in the benchmarks, cannot show. */
class DebeziumFormatTest extends Scenario {
    private static JsonNode json(Object text) {
        try {
            return new ObjectMapper().readTree((String) text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final List<Message> messages = new CopyOnWriteArrayList<>();

    private void keep(Exchange exchange) {
        exchange.getMessage().setBody(exchange.getMessage().getBody(String.class));
        messages.add(exchange.getMessage().copy());
    }

    private List<JsonNode> values(int count) {
        soon().until(() -> messages.size() >= count);
        return messages.stream().map(message -> json(message.getBody())).toList();
    }

    @Test
    void aTimeThatDebeziumWouldOverflowFailsUntilItIsText() {
        table("ends", "id int PRIMARY KEY, at datetime2, day date, zoned datetimeoffset, total money");
        db.execute(
                "INSERT dbo.ends VALUES (1, '9999-12-31 23:59:59.9999999', '2026-01-31', '2026-01-31 09:00 +02:00', 12.95)");
        start("ends?bodyFormat=debezium", route -> route.process(this::keep));
        assertThat(awaitDown("timePrecisionMode=isostring"))
                .contains("Column at of dbo.ends")
                .doesNotContain("9999-");
        stop();

        start(
                "ends?bodyFormat=debezium&timePrecisionMode=isoLocal&decimalHandlingMode=string",
                route -> route.process(this::keep));

        assertThat(values(1).get(0).get("after"))
                .hasToString(
                        "{\"id\":1,\"at\":\"9999-12-31T23:59:59.9999999\",\"day\":\"2026-01-31\",\"zoned\":\"2026-01-31T07:00:00Z\",\"total\":\"12.9500\"}");
    }

    @Test
    void aRepeatedSnapshotSendsNoMarker() {
        twoCapturedParcels();
        start("parcel?bodyFormat=debezium&startFrom=latest", route -> route.process(this::keep));
        Control.of(context, ROUTE).snapshotAgain("parcel");
        values(2);
        insert(3);

        assertThat(values(3)).map(value -> value.get("op").asText()).containsExactly("r", "r", "c");
    }

    @Test
    void aPartOfAGroupHasItsTopicAndKeyAndTheGroupIsAnArray() {
        twoCapturedParcels();
        start(
                "parcel?bodyFormat=debezium&topicPrefix=shop&groupBy=batch",
                route -> route.split(Builder.body()).process(this::keep).end().process(this::keep));

        assertThat(values(3).get(2).findValuesAsText("op")).containsExactly("c", "c");
        assertThat(messages.subList(0, 2))
                .map(part -> part.getHeader(MssqlCdcConstants.RECORD_KEY))
                .containsExactly("{\"id\":1}", "{\"id\":2}");
        assertThat(messages.get(0).getHeader(MssqlCdcConstants.TOPIC)).isEqualTo("shop." + db.name() + ".dbo.parcel");
    }

    @Test
    void theInsertsOfAKeyUpdateHaveSerialTwoAlsoAfterARestartAmongThem() {
        parcel();
        insert(1, 2, 3);
        db.awaitCapture();
        db.transaction("UPDATE dbo.parcel SET id = id + 10", "INSERT dbo.parcel VALUES (4, N'new')");
        start("parcel?bodyFormat=debezium", route -> route.process(this::keep));
        values(10);
        Control.of(context, ROUTE).moveTo(messages.get(6).getHeader(MssqlCdcConstants.EVENT_ID, String.class));

        assertThat(values(13))
                .map(value -> value.at("/source/event_serial_no").asInt())
                .containsExactly(1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 2, 2, 1);
    }

    @Test
    void aValueThatTheServerDoesNotSupplyIsNoNullInTheNewRowAndBreaksNoSchema() {
        db.execute("CREATE TABLE dbo.t (id int PRIMARY KEY, n int NOT NULL)", "INSERT dbo.t VALUES (1, 1)");
        track("t");
        db.execute("DELETE dbo.t");
        start("t?bodyFormat=debeziumWithSchema&captureMethod=changeTracking", route -> route.process(this::keep));

        JsonNode delete = values(1).get(0);
        assertThat(delete.at("/payload/before")).hasToString("{\"id\":1,\"n\":null}");
        assertThat(delete.at("/schema/fields/0/fields").findValuesAsText("optional"))
                .containsExactly("false", "true");
    }

    @Test
    void twoTablesNeverShareATopic() {
        db.execute(
                "CREATE TABLE dbo.[a b] (id int PRIMARY KEY)",
                "CREATE TABLE dbo.a_b (id int PRIMARY KEY)",
                "INSERT dbo.[a b] VALUES (1) INSERT dbo.a_b VALUES (1)");
        db.enableTable("dbo", "a b", "one");
        db.enableTable("dbo", "a_b", "other");
        start("dbo.*?bodyFormat=debezium&startFrom=snapshot", route -> route.process(this::keep));

        awaitDown("would share the topic");
        assertThat(messages).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "snapshotMode=initial, Use startFrom",
        "table.include.list=dbo.parcel, URI's path",
        "databasePassword=Hunter2, Use password.",
        "additionalProperties.decimal.handling.mode=string, Use decimalHandlingMode.",
        "offsetStorageFileName=x, checkpointFile",
        "topicPrefix=shop, needs bodyFormat=debezium",
        "bodyFormat=debezium&snapshotMarkers=true, a snapshot marker",
        "bodyFormat=debezium&topicPrefix=a/b, topicPrefix must",
        "bodyFormat=debezium&timePrecisionMode=connect, 'adaptive, isostring, isoLocal'"
    })
    void refusesWithTheNameOfOurs(String option, String advice) {
        assertThat(refusal("parcel?" + option)).contains(advice).doesNotContain("Hunter2");
    }

    @Test
    void jacksonMarshalsAGroupAsItsValues() {
        twoCapturedParcels();
        start(
                "parcel?bodyFormat=debezium&groupBy=batch",
                route -> route.marshal().json().convertBodyTo(String.class).process(this::keep));

        assertThat(values(1).get(0).findValuesAsText("op")).containsExactly("c", "c");
    }
}
