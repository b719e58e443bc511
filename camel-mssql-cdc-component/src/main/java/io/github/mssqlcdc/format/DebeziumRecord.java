package io.github.mssqlcdc.format;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A change in Debezium's format, with what Kafka needs. Camel converts it to its value wherever text or bytes are needed.
 *
 * @param key as JSON; null for a table without one
 * @param value as JSON
 * @param isDelete whether Debezium would follow it with a tombstone, if it has a key
 */
public record DebeziumRecord(
        String eventId, String topic, @Nullable String key, String value, boolean isDelete) implements Serializable {
    /** Its value, which is also what Jackson writes. */
    @JsonValue
    @JsonRawValue
    @Override
    public String toString() {
        return value;
    }
}
