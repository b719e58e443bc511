package io.github.mssqlcdc.change;

/** The values of the option {@code onGap}. A gap means that the server no longer holds the next changes. */
public enum GapPolicy {
    /** The consumer stops delivering. */
    FAIL,
    /** The consumer copies the affected tables again. */
    SNAPSHOT,
    /** The consumer logs the gap, and continues without the lost changes. */
    SKIP
}
