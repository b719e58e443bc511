package io.github.mssqlcdc.format;

/** How Debezium's format writes decimals and money. */
public enum DecimalHandlingMode {
    /** The unscaled value in base64. */
    PRECISE,
    /** Its digits as text. */
    STRING
}
