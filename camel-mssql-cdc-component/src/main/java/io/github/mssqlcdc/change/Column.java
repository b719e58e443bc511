package io.github.mssqlcdc.change;

import java.io.Serializable;

/**
 * A column of the rows that a table delivers.
 *
 * @param name the column's name
 * @param sqlType its type as T-SQL declares it, such as {@code nvarchar(40)} or {@code decimal(9,2)}
 * @param nullable whether the source table allows NULL in it
 * @param masked whether a dynamic data mask hides its values from the login
 */
public record Column(String name, String sqlType, boolean nullable, boolean masked) implements Serializable {
    /** A column without a mask. */
    public Column(String name, String sqlType, boolean nullable) {
        this(name, sqlType, nullable, false);
    }
}
