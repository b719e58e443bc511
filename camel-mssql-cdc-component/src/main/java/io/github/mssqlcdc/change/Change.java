package io.github.mssqlcdc.change;

import java.util.HexFormat;

/**
 * A change with its id, as the route gets it.
 *
 * @param idPrefix what its id shares with the changes around it
 * @param serial counts a run's snapshot rows from 1; 0 for any other change, which its position identifies
 */
public record Change(String idPrefix, long serial, ChangeRow row, boolean lastInTransaction) {
    private static final HexFormat HEX = HexFormat.of();

    /** The same on redelivery and, per key, sorted as text in delivery order. */
    public String id() {
        return idPrefix + "-" + (serial == 0 ? row.position().toString() : HEX.toHexDigits(serial, 12));
    }
}
