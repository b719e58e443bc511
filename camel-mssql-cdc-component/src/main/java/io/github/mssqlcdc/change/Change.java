package io.github.mssqlcdc.change;

import java.util.HexFormat;

/**
 * A change with its event id, as the route receives it.
 *
 * @param idPrefix the first part of the event id, which neighbouring changes share
 * @param serial the number of a snapshot row within this run of the consumer, from 1. Any other change has 0
 * @param row what happened to the row
 * @param lastInTransaction whether this change is the last delivered change of its transaction
 */
public record Change(String idPrefix, long serial, ChangeRow row, boolean lastInTransaction) {
    private static final HexFormat HEX = HexFormat.of();

    /**
     * Returns the event id. A change that is delivered again has the same id. The ids of one key, sorted as text, are
     * in the order of delivery.
     */
    public String id() {
        return idPrefix + "-" + (serial == 0 ? row.position().toString() : HEX.toHexDigits(serial, 12));
    }
}
