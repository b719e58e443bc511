package io.github.mssqlcdc.source;

import java.time.Duration;

/**
 * How much one statement may read.
 *
 * @param sharedRows the rows of a table's chunk while those of other tables wait to be merged
 */
record PageSize(int rows, long bytes, int sharedRows) {
    private static final Duration NEAR = Duration.ofMillis(1);
    private static final Duration FAR = Duration.ofMillis(3);
    private static final int FAR_FACTOR = 4;
    private static final int SIDE_BY_SIDE_FACTOR = 2;
    private static final long MOST_BUFFERED = 128L << 20;

    /** For each of so many connections. */
    static PageSize of(ReadOptions options, Duration roundTrip, int connections) {
        int factor = options.pagesGrow() ? factor(roundTrip, connections) : 1;
        int rows = options.pageRows() * factor;
        // One connection's page takes no more than each of two would.
        long heap = Math.max(ChunkReader.PAGE_BYTES / connections, ReadingHeap.share() / Math.max(2, connections));
        // Rows that wait cost the garbage collector more than a near server's round trips do.
        boolean halved = options.pagesGrow() && roundTrip.compareTo(NEAR) < 0;
        return new PageSize(rows, Math.min(ChunkReader.PAGE_BYTES * factor, heap), halved ? rows / 2 : rows);
    }

    /** Between pages all connections wait for round trips, so pages are larger where that costs more. */
    private static int factor(Duration roundTrip, int connections) {
        if (roundTrip.compareTo(FAR) >= 0) {
            return FAR_FACTOR;
        }
        return connections > 1 ? SIDE_BY_SIDE_FACTOR : 1;
    }

    /** How much all tables together may have read ahead. With too little, each of thousands would be read a few rows at a time. */
    long bufferBytes() {
        return Math.max(4 * ChunkReader.PAGE_BYTES, Math.min(ReadingHeap.share(), MOST_BUFFERED));
    }
}
