package io.github.mssqlcdc.checkpoint;

import org.jspecify.annotations.Nullable;

/**
 * A column that is kept out.
 *
 * @param id its column id; 0 if a restore has taken the id back
 * @param name the entry of excludeColumns that keeps it out, in lower case
 * @param renamedTo its last known name in lower case; null if that is the name in the entry
 * @param dropped whether its table has lost it. A change table may still have its values
 */
public record ExcludedColumn(
        int id, Fingerprint name, @Nullable Fingerprint renamedTo, boolean dropped) {
    public ExcludedColumn(int id, Fingerprint name) {
        this(id, name, null, false);
    }

    public ExcludedColumn withoutId() {
        return new ExcludedColumn(0, name, renamedTo, true);
    }
}
