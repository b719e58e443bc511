package io.github.mssqlcdc.sqlserver.rowversion;

import java.util.BitSet;

/**
 * The rowversions that reads have returned. Each write takes the database's next rowversion, so a row can have been hidden only where a
 * rowversion was passed unseen.
 */
final class SeenRowversions {
    /** Bounds the memory. A rowversion that is further ahead counts as unseen. */
    private static final int WINDOW = 1 << 20;

    // Bit 0 stands for the rowversion after the last one passed.
    private final BitSet seen = new BitSet();
    private long passed = -1;

    void add(long rowversion) {
        if (rowversion > passed && rowversion - passed <= WINDOW) {
            seen.set((int) (rowversion - passed - 1));
        }
    }

    /** Moves on to the rowversion that reading has reached, and returns whether any on the way was not seen. */
    boolean passTo(long reached) {
        boolean missed = passed >= 0 && seen.nextClearBit(0) < reached - passed;
        passed = reached;
        seen.clear();
        return missed;
    }
}
