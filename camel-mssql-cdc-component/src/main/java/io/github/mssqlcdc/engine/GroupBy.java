package io.github.mssqlcdc.engine;

/** How many changes make one Exchange. */
public enum GroupBy {
    CHANGE,
    TRANSACTION,
    BATCH
}
