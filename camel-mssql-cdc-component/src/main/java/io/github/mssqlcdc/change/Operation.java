package io.github.mssqlcdc.change;

/** What happened to a row. The constant's name is the value of the header {@code CamelMssqlCdcOperation}. */
public enum Operation {
    INSERT,
    UPDATE,
    UPDATE_BEFORE,
    UPDATE_AFTER,
    DELETE,
    SNAPSHOT,
    SNAPSHOT_BEGIN,
    SNAPSHOT_END;

    /** Returns whether the delivered row holds the values from before the change. */
    public boolean showsOldRow() {
        return this == DELETE || this == UPDATE_BEFORE;
    }

    /**
     * Returns whether the operation marks the beginning or the end of a table's snapshot. A marker has an empty row.
     */
    public boolean isMarker() {
        return this == SNAPSHOT_BEGIN || this == SNAPSHOT_END;
    }
}
