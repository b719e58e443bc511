package io.github.mssqlcdc.change;

/** How many changes make one Exchange. */
public enum GroupBy {
    CHANGE,
    TRANSACTION,
    BATCH
}
