package io.github.mssqlcdc.change;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes rows and envelopes as JSON, with every value exact. */
public final class JsonValues {
    /** Writes a value that no column has. */
    public interface Other {
        void write(Object value) throws IOException;
    }

    private JsonValues() {}

    public static void write(JsonGenerator json, @Nullable Object value, Other other) throws IOException {
        // A TokenBuffer, as in convertValue, would read the text back as a double.
        if (value instanceof BigDecimal number && !(json instanceof TokenBuffer)) {
            json.writeNumber(number.toPlainString());
        } else if (value == null
                || value instanceof String
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof byte[]) {
            json.writeObject(value);
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            map.forEach((name, field) -> writeField(json, String.valueOf(name), field, other));
            json.writeEndObject();
        } else if (value instanceof Collection<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(json, item, other);
            }
            json.writeEndArray();
        } else if (value instanceof Temporal || value instanceof UUID) {
            json.writeString(ValueText.of(value));
        } else {
            other.write(value);
        }
    }

    private static void writeField(JsonGenerator json, String name, @Nullable Object value, Other other) {
        try {
            json.writeFieldName(name);
            write(json, value, other);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
