package io.github.mssqlcdc;

import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.format.Group;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.camel.Exchange;

/** What the route saw of one Exchange. */
record Received(Object body, Map<String, Object> headers) {

    static Received of(Exchange exchange) {
        return new Received(
                exchange.getMessage().getBody(),
                new HashMap<>(exchange.getMessage().getHeaders()));
    }

    /** Itself or, for a group, each of its envelopes as if it had arrived alone. */
    List<Received> changes() {
        return body instanceof Group group
                ? group.stream().map(Received::ofEnvelope).toList()
                : List.of(this);
    }

    private static Received ofEnvelope(Row envelope) {
        Map<String, Object> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        envelope.forEach((name, value) -> headers.put("CamelMssqlCdc" + (name.equals("id") ? "EventId" : name), value));
        return new Received(Objects.requireNonNullElse(envelope.get("after"), envelope.get("before")), headers);
    }

    Object header(String suffix) {
        return headers.get("CamelMssqlCdc" + suffix);
    }

    String operation() {
        return (String) header("Operation");
    }

    String table() {
        return (String) header("Table");
    }

    String id() {
        return (String) header("EventId");
    }

    Map<String, Object> row() {
        return (Row) body;
    }

    Map<String, Object> before() {
        return (Row) header("Before");
    }

    Map<String, Object> key() {
        return (Row) header("Key");
    }

    /** Such as "INSERT 1". */
    String brief() {
        return row().isEmpty() ? operation() : operation() + " " + row().get("id");
    }
}
