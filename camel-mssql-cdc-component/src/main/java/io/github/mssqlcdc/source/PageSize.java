package io.github.mssqlcdc.source;

import java.time.Duration;

/** How much one statement may read. */
record PageSize(int rows, long bytes) {
    private static final Duration FAR = Duration.ofMillis(3);
    private static final int FAR_FACTOR = 4;
    private static final long MOST_BUFFERED = 128L << 20;

    /** A page costs round trips, so those of a distant server are larger, as far as the heap allows. */
    static PageSize of(ReadOptions options, Duration roundTrip) {
        return options.pagesGrow() && roundTrip.compareTo(FAR) >= 0
                ? new PageSize(
                        options.pageRows() * FAR_FACTOR,
                        Math.max(
                                ChunkReader.PAGE_BYTES,
                                Math.min(ChunkReader.PAGE_BYTES * FAR_FACTOR, ReadingHeap.share() / 2)))
                : new PageSize(options.pageRows(), ChunkReader.PAGE_BYTES);
    }

    /** How much all tables together may have read ahead. With too little, each of thousands would be read a few rows at a time. */
    long bufferBytes() {
        return Math.max(4 * ChunkReader.PAGE_BYTES, Math.min(ReadingHeap.share(), MOST_BUFFERED));
    }

    /** For each of several connections. */
    PageSize sharedBy(int connections) {
        return new PageSize(rows, Math.min(bytes, Math.max(ChunkReader.PAGE_BYTES, ReadingHeap.share()) / connections));
    }
}
