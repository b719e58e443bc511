package io.github.mssqlcdc.source;

import java.time.Duration;

/**
 * How much one statement may read.
 *
 * @param sharedRows the rows of a table's chunk while those of other tables wait to be merged
 * @param bufferBytes how much all tables together may have read ahead
 */
record PageSize(int rows, long bytes, int sharedRows, long bufferBytes) {
    private static final Duration NEAR = Duration.ofMillis(1);
    private static final Duration FAR = Duration.ofMillis(3);
    private static final int FAR_FACTOR = 4;
    private static final int SIDE_BY_SIDE_FACTOR = 2;

    /** For each of so many connections. */
    static PageSize of(ReadOptions options, Duration roundTrip, int connections, Allowance allowance) {
        int factor = options.pagesGrow() ? factor(roundTrip, connections) : 1;
        int rows = options.pageRows() * factor;
        long bytes = Math.min(ChunkReader.PAGE_BYTES * factor, allowance.pageBytes(connections));
        // Rows that wait cost the garbage collector more than a near server's round trips do.
        boolean halved = options.pagesGrow() && roundTrip.compareTo(NEAR) < 0;
        return new PageSize(rows, bytes, halved ? rows / 2 : rows, allowance.bufferBytes());
    }

    /** Between pages all connections wait for round trips, so pages are larger where that costs more. */
    private static int factor(Duration roundTrip, int connections) {
        if (roundTrip.compareTo(FAR) >= 0) {
            return FAR_FACTOR;
        }
        return connections > 1 ? SIDE_BY_SIDE_FACTOR : 1;
    }
}
