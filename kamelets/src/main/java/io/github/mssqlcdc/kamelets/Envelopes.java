package io.github.mssqlcdc.kamelets;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.github.mssqlcdc.change.KeyText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * A sink's input: one envelope, or a JSON array of them. Each may be the data of a CloudEvent.
 *
 * @param array whether they came as an array, even of one
 */
public record Envelopes(List<Envelope> changes, boolean array) {
    // A (max) column is longer than Jackson allows by default.
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .build();

    static Envelopes of(Exchange exchange) {
        Object body = exchange.getMessage().getBody();
        byte[] bytes = body instanceof String text
                ? text.getBytes(StandardCharsets.UTF_8)
                : exchange.getMessage().getBody(byte[].class);
        if (bytes == null) {
            throw refusal("it is neither text nor bytes");
        }
        try (JsonParser in = JSON.createParser(bytes)) {
            List<Envelope> changes = new ArrayList<>();
            boolean array = in.nextToken() == JsonToken.START_ARRAY;
            if (array) {
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    changes.add(envelope(in));
                }
            } else {
                changes.add(envelope(in));
            }
            if (in.nextToken() != null) {
                throw refusal("more text follows it");
            }
            return new Envelopes(changes, array);
        } catch (IOException | DateTimeParseException e) {
            // The cause is left out, because it quotes the body.
            throw refusal("it is malformed");
        }
    }

    /** {@return the event id, or those of an array's ends} */
    public String idempotencyKey() {
        String first = changes.get(0).id();
        return array ? first + ".." + changes.get(changes.size() - 1).id() : first;
    }

    /** {@return the media type of the JSON} */
    public String contentType() {
        return changes.stream().allMatch(Envelope::cloudEvent) ? cloudEventsType() : "application/json";
    }

    String cloudEventsType() {
        return array ? "application/cloudevents-batch+json" : "application/cloudevents+json";
    }

    /** {@return all that arrived, on one line} */
    public String json() {
        return array
                ? changes.stream().map(Envelope::json).collect(Collectors.joining(",", "[", "]"))
                : changes.get(0).json();
    }

    private static Envelope envelope(JsonParser in) throws IOException {
        if (in.currentToken() != JsonToken.START_OBJECT) {
            throw refusal("it is not a JSON object");
        }
        String json = compact(in, false);
        JsonNode fields = JSON.readTree(json);
        boolean cloudEvent = fields.has("specversion");
        String prefix = cloudEvent ? "/data" : "";
        fields = fields.at(prefix);
        String id = required(fields, "id");
        // The id goes into headers and errors.
        if (!id.matches("[\\w.:-]{1,200}")) {
            throw refusal("its id is not an event id");
        }
        String time = fields.path("commitTime").textValue();
        Long version = fields.path("version").isIntegralNumber()
                ? fields.get("version").asLong()
                : null;
        return new Envelope(
                id,
                required(fields, "operation"),
                required(fields, "database"),
                required(fields, "schema"),
                required(fields, "table"),
                version == null ? required(fields, "lsn") : null,
                version,
                time == null ? null : Instant.parse(time),
                objectAt(json, prefix + "/key"),
                objectAt(json, prefix + "/partition"),
                cloudEvent,
                json);
    }

    /** Its numbers are as they are written, which a tree would not keep. Null if there is no object there. */
    private static @Nullable String objectAt(String json, String pointer) throws IOException {
        try (JsonParser in = new FilteringParserDelegate(
                JSON.createParser(json),
                new JsonPointerBasedFilter(pointer),
                TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
                false)) {
            return in.nextToken() == JsonToken.START_OBJECT ? compact(in, true) : null;
        }
    }

    /** Copies the object at which the parser stands. Numbers are copied as text, so that no digit changes. */
    private static String compact(JsonParser in, boolean fold) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JSON.createGenerator(bytes)) {
            do {
                if (in.currentToken().isNumeric()) {
                    out.writeNumber(in.getText());
                } else if (fold && in.currentToken() == JsonToken.VALUE_STRING) {
                    out.writeString(KeyText.fold(in.getText()));
                } else {
                    out.copyCurrentEvent(in);
                }
            } while (!out.getOutputContext().inRoot() && in.nextToken() != null);
        }
        return bytes.toString(StandardCharsets.UTF_8);
    }

    private static String required(JsonNode fields, String name) {
        String value = fields.path(name).textValue();
        if (value == null || value.isEmpty()) {
            throw refusal("it has no " + name);
        }
        return value;
    }

    private static ChangeRefusedException refusal(String reason) {
        return new ChangeRefusedException("The body is not a change's JSON envelope: " + reason
                + ". Use mssql-cdc-source, or mssql-cdc with bodyFormat=json.");
    }
}
