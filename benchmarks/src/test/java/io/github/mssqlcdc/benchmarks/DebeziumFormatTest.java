package io.github.mssqlcdc.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.github.mssqlcdc.MssqlCdcConstants;
import io.github.mssqlcdc.benchmarks.client.DebeziumRoute;
import io.github.mssqlcdc.benchmarks.client.Job;
import io.github.mssqlcdc.benchmarks.server.Server;
import io.github.mssqlcdc.testkit.CdcDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.debezium.DebeziumEndpoint;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Debezium and the component read one database. docs/debezium-format.md lists the differences that are taken out here. */
class DebeziumFormatTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String[][] COLUMNS = {
        {"bit", "1", "0"},
        {"tinyint", "255", "0"},
        {"smallint", "-32768", "1"},
        {"bigint", "9223372036854775807", "-1"},
        {"real", "0.1", "-3.4e38"},
        {"float", "0.1", "1e-300"},
        {"decimal(9,2)", "12.95", "-0.01"},
        {"numeric(38,0)", "99999999999999999999999999999999999999", "0"},
        {"money", "-922337203685477.5808", "1"},
        {"smallmoney", "1.5", "0"},
        {"char(4)", "'a'", "''"},
        {"varchar(9)", "'é\"\\'", "CHAR(10)"},
        {"nchar(3)", "N'ж'", "N' '"},
        {"nvarchar(9)", "N'😀'", "N''"},
        {"nvarchar(max)", "N'long'", "N'longer'"},
        {"text", "'a'", "'b'"},
        {"ntext", "N'a'", "N'b'"},
        {"xml", "N'<a/>'", "N'<b/>'"},
        {"uniqueidentifier", "'6f9619ff-8b86-d011-b42d-00c04fc964ff'", "'00000000-0000-0000-0000-00000000000a'"},
        {"binary(3)", "0x01", "0xffffff"},
        {"varbinary(9)", "0x", "0x00ff"},
        {"image", "0x01", "0x02"},
        {"date", "'2026-01-31'", "'1900-01-01'"},
        {"time(0)", "'09:00:00'", "'23:59:59'"},
        {"time(3)", "'09:00:00.12'", "'00:00'"},
        {"time(6)", "'09:00:00.123456'", "'00:00'"},
        {"time(7)", "'09:00:00.1234567'", "'23:59:59.9999999'"},
        {"smalldatetime", "'2026-01-31 09:00'", "'1900-01-01'"},
        {"datetime", "'2026-01-31 09:00:00.007'", "'1969-12-31 23:59:59.997'"},
        {"datetime2(0)", "'2026-01-31 09:00:01'", "'9999-12-31'"},
        {"datetime2(5)", "'2026-01-31 09:00:00.12345'", "'9999-12-31 23:59:59.99999'"},
        {"datetime2(7)", "'2026-01-31 09:00:00.1234567'", "'1969-12-31 23:59:59.9999999'"},
        {"datetimeoffset", "'2026-01-31 09:00:00.12 +02:00'", "'2026-01-31 09:00 +00:00'"}
    };

    private static String each(int part, IntFunction<String> prefix) {
        return IntStream.range(0, COLUMNS.length)
                .mapToObj(i -> prefix.apply(i) + COLUMNS[i][part])
                .collect(Collectors.joining(", "));
    }

    private static String insert(int id, int values) {
        return "INSERT dbo.orders0 VALUES (" + id + ", " + each(values, i -> "") + ", NULL)";
    }

    @ParameterizedTest
    @CsvSource({"true, precise, adaptive", "false, precise, adaptive", "true, string, isostring"})
    void theJsonIsEqual(boolean schemas, String decimals, String times, @TempDir Path directory) throws Exception {
        List<JsonNode> ours = new CopyOnWriteArrayList<>();
        List<JsonNode> theirs = new CopyOnWriteArrayList<>();
        String modes = "&decimalHandlingMode=" + decimals + "&timePrecisionMode=" + times;
        try (Server server = new Server();
                CamelContext context = new DefaultCamelContext()) {
            CdcDatabase db = server.database();
            db.execute(
                    "CREATE TABLE dbo.orders0 (id int PRIMARY KEY, " + each(0, i -> "c" + i + " ")
                            + ", stamp rowversion)",
                    insert(1, 1));
            db.enableTable("dbo", "orders0");
            db.awaitCapture();
            RouteBuilder.addRoutes(
                    context,
                    routes -> routes.from("mssql-cdc:orders0?jdbcUrl=RAW(" + db.jdbcUrl() + ")&topicPrefix=benchmark"
                                    + modes + "&checkpointFile=" + directory.resolve("checkpoint") + "&bodyFormat="
                                    + (schemas ? "debeziumWithSchema" : "debezium"))
                            .process(exchange -> {
                                Message change = exchange.getMessage();
                                ours.add(record(
                                        change.getHeader(MssqlCdcConstants.TOPIC, String.class),
                                        change.getHeader(MssqlCdcConstants.RECORD_KEY, byte[].class),
                                        change.getBody(byte[].class)));
                            }));
            context.start();
            Properties settings = ((DebeziumEndpoint<?>) context.getEndpoint(DebeziumRoute.uri(
                                    db.jdbcUrl(),
                                    Job.of(
                                            Job.Reader.DEBEZIUM,
                                            modes + "&pollIntervalMs=10&includeSchemaChanges=false"))
                            .replace("=./", "=" + directory + "/")))
                    .getConfiguration()
                    .createDebeziumConfiguration()
                    .asProperties();
            try (var engine = DebeziumEngine.create(Connect.class)
                    .using(settings)
                    .notifying(event -> convert(event.value(), schemas, theirs))
                    .build()) {
                new Thread(engine).start();
                await().atMost(Duration.ofSeconds(60)).until(() -> ours.size() == 1 && theirs.size() == 1);
                db.execute(
                        insert(2, 2),
                        "INSERT dbo.orders0 (id) VALUES (3)",
                        "UPDATE dbo.orders0 SET " + each(2, i -> "c" + i + " = ") + " WHERE id = 1",
                        "UPDATE dbo.orders0 SET id = 4 WHERE id = 2",
                        "DELETE dbo.orders0 WHERE id = 1");
                await().atMost(Duration.ofSeconds(60)).until(() -> ours.size() == 7 && theirs.size() == 7);
            }
        }

        assertThat(ours)
                .map(record -> record.findValue("op").asText())
                .containsExactly("r", "c", "c", "u", "d", "c", "d");
        for (int i = 0; i < ours.size(); i++) {
            assertThat(flat(ours.get(i))).containsExactlyElementsOf(flat(theirs.get(i)));
        }
    }

    /** Tombstones are the route's business. */
    private static void convert(SourceRecord record, boolean schemas, List<JsonNode> into) {
        if (record.value() != null) {
            try (JsonConverter converter = new JsonConverter()) {
                converter.configure(Map.of("schemas.enable", schemas), false);
                into.add(record(
                        record.topic(),
                        converter.fromConnectData(record.topic(), record.keySchema(), record.key()),
                        converter.fromConnectData(record.topic(), record.valueSchema(), record.value())));
            }
        }
    }

    private static JsonNode record(String topic, byte[] key, byte[] value) {
        try {
            ObjectNode record = JSON.createObjectNode().put("topic", topic);
            record.set("key", JSON.readTree(key));
            record.set("value", JSON.readTree(value));
            ObjectNode payload = record.findParent("op");
            ObjectNode source = (ObjectNode) payload.get("source");
            List<String> times = List.of("ts_ms", "ts_us", "ts_ns");
            times.forEach(name -> payload.put(name, payload.get(name).asText().length()));
            if (payload.get("op").asText().equals("r")) {
                times.forEach(name -> source.put(name, source.get(name).asText().length()));
                source.put("snapshot", source.get("snapshot").asText().replaceFirst("first|last", "true"));
            }
            return record;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In the order of the text. */
    private static List<String> flat(JsonNode record) {
        return record.toPrettyString().lines().map(String::strip).toList();
    }
}
