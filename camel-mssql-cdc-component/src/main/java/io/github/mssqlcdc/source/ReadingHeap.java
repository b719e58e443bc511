package io.github.mssqlcdc.source;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The part of the heap that pages may grow into. All consumers that run in the JVM share it. */
public final class ReadingHeap {
    private static final long BYTES = Runtime.getRuntime().maxMemory() / 16;
    private static final Set<Source> READING = ConcurrentHashMap.newKeySet();

    private ReadingHeap() {}

    public static void join(Source source) {
        READING.add(source);
    }

    public static void leave(Source source) {
        READING.remove(source);
    }

    static long share() {
        return BYTES / Math.max(1, READING.size());
    }
}
