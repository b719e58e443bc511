package io.github.mssqlcdc.format;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A change in Debezium's format, with the topic and the key that Kafka needs. Wherever text or bytes are needed, Camel
 * converts the record to its value.
 *
 * @param eventId the event id of the change
 * @param topic the name of the topic
 * @param key the record's key as JSON, or null if the table has no key
 * @param value the record's value as JSON
 * @param isDelete whether the change is a delete. Debezium sends a tombstone after a delete that has a key
 */
public record DebeziumRecord(
        String eventId, String topic, @Nullable String key, String value, boolean isDelete) implements Serializable {
    /** Returns the record's value. Jackson also writes the record as this value. */
    @JsonValue
    @JsonRawValue
    @Override
    public String toString() {
        return value;
    }
}
