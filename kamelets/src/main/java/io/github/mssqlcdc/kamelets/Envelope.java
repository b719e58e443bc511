package io.github.mssqlcdc.kamelets;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a sink needs to know of one change.
 *
 * @param lsn null with Change Tracking, which gives a version
 * @param key the key as JSON, with its text folded; null for a snapshot marker and for a table without a key
 * @param partition likewise the partitionBy columns, if the source has any
 * @param json all that arrived, with its CloudEvent if it had one, on one line
 */
public record Envelope(
        String id,
        String operation,
        String database,
        String schema,
        String table,
        @Nullable String lsn,
        @Nullable Long version,
        @Nullable Instant commitTime,
        @Nullable String key,
        @Nullable String partition,
        boolean cloudEvent,
        String json) {
    /** {@return text that is equal for the changes that must keep their order} */
    public String orderGroup() {
        if (partition != null) {
            return database + ":" + partition;
        }
        return database + "." + schema + "." + table + (key == null ? "" : ":" + key);
    }

    /** Leaves the row out. */
    @Override
    public String toString() {
        return "change " + id;
    }
}
