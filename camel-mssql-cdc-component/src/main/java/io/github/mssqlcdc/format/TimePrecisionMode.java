package io.github.mssqlcdc.format;

/** How Debezium's format writes dates and times. */
public enum TimePrecisionMode {
    /** A date or a time is a number. The unit depends on the column's precision. */
    ADAPTIVE,
    /** A date or a time is Debezium's ISO text. The text ends in Z even if the column has no time zone. */
    ISOSTRING,
    /**
     * A date or a time is ISO text in the form that Flink reads. A column without a time zone gets no Z, and a
     * datetimeoffset is in UTC.
     */
    ISO_LOCAL
}
