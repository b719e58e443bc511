package io.github.mssqlcdc.benchmarks.client;

import io.github.mssqlcdc.MssqlCdcConstants;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Message;
import org.apache.camel.Processor;

/** The two ends of a route from {@code mssql-cdc:}. */
final class ComponentRoute {
    private ComponentRoute() {}

    static String uri(String url, Job job) {
        String checkpoint = job.options().contains("idempotentRepository") ? "" : "&checkpointFile=checkpoint";
        return "mssql-cdc:" + job.tableList() + "?jdbcUrl=RAW(" + url + ")" + checkpoint + job.options();
    }

    static Processor sink(Tally tally) {
        return exchange -> {
            Message message = exchange.getMessage();
            int operation = operation((String) message.getHeader(MssqlCdcConstants.OPERATION));
            Object body = message.getBody();
            if (body instanceof Map<?, ?> row) {
                tally.add(operation, integer(row, "id"), integer(row, "quantity"));
            } else {
                String json = (String) body;
                int image = json.indexOf(operation == Digest.DELETE ? "\"before\":" : "\"after\":");
                tally.add(operation, number(json, image, "\"id\":"), number(json, image, "\"quantity\":"));
            }
        };
    }

    static int operation(String name) {
        return switch (name) {
            case "INSERT" -> Digest.INSERT;
            case "UPDATE" -> Digest.UPDATE;
            case "DELETE" -> Digest.DELETE;
            default -> Digest.SNAPSHOT;
        };
    }

    static int integer(Map<?, ?> row, String column) {
        return (Integer) Objects.requireNonNull(row.get(column));
    }

    /** Parsing all of the envelope would measure the parser. */
    private static int number(String json, int from, String label) {
        int start = json.indexOf(label, from) + label.length();
        return Integer.parseInt(json, start, json.indexOf(',', start), 10);
    }
}
