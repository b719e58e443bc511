package io.github.mssqlcdc.source;

/** Reads rows in order, a chunk at a time. */
@FunctionalInterface
public interface ChunkReader<T> {
    /** About this much heap is read at a time. */
    long PAGE_BYTES = 4L << 20;

    /** Keeps within both limits, but reads one row at least. A chunk may be empty without being the last. */
    Chunk<T> next(int maxRows, long maxBytes);

    /** Whether the first call reads everything, so that its limits also cut the later chunks. */
    default boolean isSpooled() {
        return false;
    }
}
