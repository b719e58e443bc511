package io.github.mssqlcdc.change;

/**
 * The SQL Server type of a column.
 *
 * @param name the base type, such as {@code nvarchar}
 * @param length the maximum number of characters or bytes. It is {@link #MAX} for a (max) type, and 0 for a type
 *     without a length
 * @param precision the number of digits of a decimal, or 0 for other types
 * @param scale the number of digits after the point in a decimal or in a time's seconds, or 0 for other types
 */
public record ColumnType(String name, int length, int precision, int scale) {
    public static final int MAX = -1;
}
