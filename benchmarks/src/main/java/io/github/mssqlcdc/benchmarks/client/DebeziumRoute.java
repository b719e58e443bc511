package io.github.mssqlcdc.benchmarks.client;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.component.debezium.DebeziumConstants;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;

/** The two ends of a route from {@code debezium-sqlserver:}, with offsets and schema history in files. */
public final class DebeziumRoute {
    public static final String TUNED = "&pollIntervalMs=10&maxIterationTransactions=0&extendedHeadersEnabled=false"
            + "&additionalProperties.record.processing.threads=1&additionalProperties.driver.packetSize=32767";

    private static final Pattern ADDRESS = Pattern.compile("jdbc:sqlserver://([^:;]+)(?::(\\d+))?");
    private static final Pattern PROPERTY = Pattern.compile(";\\s*(\\w+)=(?:\\{((?:[^}]|}})*)}|([^;]*))");

    private DebeziumRoute() {}

    public static String uri(String url, Job job) {
        Matcher address = ADDRESS.matcher(url);
        if (!address.lookingAt()) {
            throw new IllegalArgumentException("Debezium needs a URL that starts with jdbc:sqlserver://host");
        }
        StringBuilder uri = new StringBuilder("debezium-sqlserver:benchmark?topicPrefix=benchmark")
                .append("&offsetStorageFileName=./offsets&schemaHistoryInternalFileFilename=./history")
                .append("&schemaHistoryInternal=io.debezium.storage.file.history.FileSchemaHistory")
                .append("&databaseHostname=" + address.group(1))
                .append("&databasePort=" + Objects.requireNonNullElse(address.group(2), "1433"))
                .append("&tableIncludeList=" + job.tableList());
        properties(url).forEach((name, value) -> uri.append("&" + option(name) + "=RAW(" + value + ")"));
        return uri + job.options();
    }

    /** Schema changes and the tombstones that follow deletes have no operation, and are not counted. */
    static Processor sink(Tally tally) {
        return exchange -> {
            Message message = exchange.getMessage();
            if (message.getHeader(DebeziumConstants.HEADER_OPERATION) instanceof String code) {
                int operation = operation(code);
                Struct row = (Struct)
                        (operation == Digest.DELETE
                                ? message.getHeader(DebeziumConstants.HEADER_BEFORE)
                                : message.getBody());
                tally.add(operation, row.getInt32("id"), row.getInt32("quantity"));
            }
        };
    }

    /** Only the row images become JSON. Debezium's whole envelope would cost it more. */
    static Processor jsonSink(Tally tally) {
        JsonConverter converter = new JsonConverter();
        converter.configure(Map.of("schemas.enable", "false"), false);
        Processor sink = sink(tally);
        return exchange -> {
            Message message = exchange.getMessage();
            for (Object image : Arrays.asList(message.getHeader(DebeziumConstants.HEADER_BEFORE), message.getBody())) {
                if (image instanceof Struct row) {
                    exchange.setProperty("json", converter.fromConnectData("orders", row.schema(), row));
                }
            }
            sink.process(exchange);
        };
    }

    static int operation(String code) {
        return switch (code) {
            case "c" -> Digest.INSERT;
            case "u" -> Digest.UPDATE;
            case "d" -> Digest.DELETE;
            default -> Digest.SNAPSHOT;
        };
    }

    /** Of two values for one property the later counts, as it does for the driver. */
    private static Map<String, String> properties(String url) {
        Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Matcher found = PROPERTY.matcher(url); found.find(); ) {
            String braced = found.group(2);
            properties.put(found.group(1), braced == null ? found.group(3) : braced.replace("}}", "}"));
        }
        return properties;
    }

    private static String option(String property) {
        return switch (property.toLowerCase(Locale.ROOT)) {
            case "user", "username" -> "databaseUser";
            case "password" -> "databasePassword";
            case "databasename" -> "databaseNames";
            default -> "additionalProperties.driver." + property;
        };
    }
}
