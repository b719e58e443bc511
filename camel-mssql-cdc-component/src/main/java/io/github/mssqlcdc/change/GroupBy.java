package io.github.mssqlcdc.change;

/** The values of the option {@code groupBy}, which sets how many changes one Exchange holds. */
public enum GroupBy {
    /** Each change has its own Exchange. */
    CHANGE,
    /** An Exchange holds the changes of one transaction. */
    TRANSACTION,
    /** An Exchange holds the changes that were read together. */
    BATCH
}
