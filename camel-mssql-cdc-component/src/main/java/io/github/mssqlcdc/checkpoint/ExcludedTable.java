package io.github.mssqlcdc.checkpoint;

import org.jspecify.annotations.Nullable;

/**
 * A table that a wildcard does not take.
 *
 * @param id its object id; 0 if a restore has taken the id back
 * @param name the entry that keeps it out, in lower case
 * @param renamedTo its last known name; null if the entry covers that name
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's hidden tag.
public record ExcludedTable(
        int id, Fingerprint name, @Nullable Fingerprint renamedTo, State state) {
    /**
     * Why the table stays out.
     *
     * @hidden
     */
    public enum State {
        /** An entry of excludeTables has named it. */
        EXCLUDED,
        /** It was excluded, and is gone. The next table of its name is excluded in its place. */
        DROPPED,
        /** It may be a copy of a table that an entry of excludeTables keeps out. */
        MAY_COPY_TABLE,
        /** It may hold a copy of a column that an entry of excludeColumns keeps out. */
        MAY_COPY_COLUMN
    }

    /** Whether it stays out only until someone decides about it. */
    public boolean waits() {
        return state == State.MAY_COPY_TABLE || state == State.MAY_COPY_COLUMN;
    }
}
