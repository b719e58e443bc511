package io.github.mssqlcdc.change;

import java.io.Serializable;

/**
 * Describes one column of the delivered rows.
 *
 * @param name the name of the column
 * @param sqlType the column's type as T-SQL declares it, such as {@code nvarchar(40)} or {@code decimal(9,2)}
 * @param nullable whether the source table allows NULL in the column
 * @param masked whether a dynamic data mask hides the column's values from the login
 */
public record Column(String name, String sqlType, boolean nullable, boolean masked) implements Serializable {
    /** Describes a column that has no mask. */
    public Column(String name, String sqlType, boolean nullable) {
        this(name, sqlType, nullable, false);
    }
}
