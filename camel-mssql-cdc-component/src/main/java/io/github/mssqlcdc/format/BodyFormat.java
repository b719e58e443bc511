package io.github.mssqlcdc.format;

/** What an Exchange's body is. */
public enum BodyFormat {
    /** The row; for a group, a list of envelopes. */
    MAP,
    /** The envelope, or an array of them, as text. */
    JSON,
    /** Debezium's value, as its JsonConverter writes it with schemas off. */
    DEBEZIUM,
    /** Likewise, with schemas on. */
    DEBEZIUM_WITH_SCHEMA;

    /** Whether it is one of Debezium's. */
    public boolean isDebezium() {
        return this == DEBEZIUM || this == DEBEZIUM_WITH_SCHEMA;
    }
}
