package io.github.mssqlcdc.format;

/** What an Exchange's body is. */
public enum BodyFormat {
    /** The row. */
    MAP,
    /** The envelope, as text. */
    JSON
}
