package io.github.mssqlcdc.change;

/** What to do when the server no longer holds what comes next. */
public enum GapPolicy {
    FAIL,
    SNAPSHOT,
    SKIP
}
