package io.github.mssqlcdc.format;

/** How Debezium's format writes decimals and money. */
public enum DecimalHandlingMode {
    /** A decimal is written as its unscaled value in base64. */
    PRECISE,
    /** A decimal is written as text. */
    STRING
}
