package io.github.mssqlcdc.change;

/**
 * A column's SQL Server type, in parts.
 *
 * @param name the base type, such as {@code nvarchar}
 * @param length the most characters or bytes; {@link #MAX} for a (max) type, and 0 for a type that has no length
 * @param precision the digits of a decimal; otherwise 0
 * @param scale the digits after the point, of a decimal or of a time's seconds; otherwise 0
 */
public record ColumnType(String name, int length, int precision, int scale) {
    public static final int MAX = -1;
}
