package io.github.mssqlcdc.format;

/** The values of the option {@code bodyFormat}, which sets the format of an Exchange's body. */
public enum BodyFormat {
    /** The body is the row as a Map. The body of a group is a list of envelopes. */
    MAP,
    /** The body is the envelope as JSON text. The body of a group is a JSON array of envelopes. */
    JSON,
    /** The body is the value of Debezium's record, as JsonConverter writes it without a schema. */
    DEBEZIUM,
    /** The body is the value of Debezium's record, as JsonConverter writes it with its schema. */
    DEBEZIUM_WITH_SCHEMA;

    /** Returns whether this format is one of the two Debezium formats. */
    public boolean isDebezium() {
        return this == DEBEZIUM || this == DEBEZIUM_WITH_SCHEMA;
    }
}
