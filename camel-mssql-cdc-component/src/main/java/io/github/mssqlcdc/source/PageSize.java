package io.github.mssqlcdc.source;

import java.time.Duration;

/**
 * How much one statement may read.
 *
 * @param sharedRows the rows of each table's chunk while several are busy
 */
record PageSize(int rows, long bytes, int sharedRows) {
    private static final int MOST_GROWTH = 4;
    private static final long MOST_BUFFERED = 128L << 20;

    /**
     * A page costs round trips, so it grows with each millisecond that one takes, as far as the heap allows. It grows once more if several
     * connections read one each, since all of them wait between pages. On a near server, rows that wait to be merged cost more in garbage
     * collection than round trips do, so there busy tables get half a page each.
     */
    static PageSize of(ReadOptions options, Duration roundTrip, int connections) {
        int growth =
                options.pagesGrow() ? (int) Math.min(MOST_GROWTH, roundTrip.toMillis() + Math.min(connections, 2)) : 1;
        int rows = options.pageRows() * growth;
        long heap = Math.max(ChunkReader.PAGE_BYTES, connections > 1 ? ReadingHeap.share() : ReadingHeap.share() / 2);
        return new PageSize(
                rows,
                Math.min(ChunkReader.PAGE_BYTES * growth, heap / connections),
                options.pagesGrow() && growth == 1 ? rows / 2 : rows);
    }

    /** How much all tables together may have read ahead. With too little, each of thousands would be read a few rows at a time. */
    long bufferBytes() {
        return Math.max(4 * ChunkReader.PAGE_BYTES, Math.min(ReadingHeap.share(), MOST_BUFFERED));
    }
}
