package io.github.mssqlcdc.format;

/** How Debezium's format writes dates and times. */
public enum TimePrecisionMode {
    /** As a number, in the unit that the column's precision needs. */
    ADAPTIVE,
    /** As Debezium's ISO text, which ends in Z also where the column has no zone. */
    ISOSTRING,
    /** As ISO text without that Z, and a datetimeoffset in UTC. Flink reads these. */
    ISO_LOCAL
}
