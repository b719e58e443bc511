package io.github.mssqlcdc.kamelets;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.StringJoiner;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/** Labels the source's envelope, or wraps it in a CloudEvent. Structured mode survives transports that drop headers. */
public final class OutputFormat implements Processor {
    private static final JsonFactory JSON = new JsonFactory();
    private final boolean cloudEvents;

    /** Reads the property format. */
    public OutputFormat(KameletProperties properties) {
        cloudEvents = properties.read().oneOf("format", "json", "cloudevents").equals("cloudevents");
    }

    @Override
    public void process(Exchange exchange) throws IOException {
        String type = "application/json";
        if (cloudEvents) {
            Envelopes input = Envelopes.of(exchange);
            StringJoiner events = input.array() ? new StringJoiner(",", "[", "]") : new StringJoiner("");
            for (Envelope change : input.changes()) {
                events.add(cloudEvent(change));
            }
            exchange.getMessage().setBody(events.toString());
            type = input.cloudEventsType();
        }
        exchange.getMessage().setHeader(Exchange.CONTENT_TYPE, type);
    }

    private static String cloudEvent(Envelope change) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            out.writeStartObject();
            out.writeStringField("specversion", "1.0");
            out.writeStringField("id", change.id());
            out.writeStringField(
                    "source",
                    "/mssql-cdc/"
                            + URLEncoder.encode(change.database(), StandardCharsets.UTF_8)
                                    .replace("+", "%20"));
            out.writeStringField(
                    "type", "io.github.mssqlcdc." + change.operation().toLowerCase(Locale.ROOT));
            out.writeStringField("subject", change.schema() + "." + change.table());
            if (change.commitTime() != null) {
                out.writeStringField("time", change.commitTime().toString());
            }
            out.writeStringField("datacontenttype", "application/json");
            out.writeFieldName("data");
            out.writeRawValue(change.json());
            out.writeEndObject();
        }
        return text.toString();
    }
}
