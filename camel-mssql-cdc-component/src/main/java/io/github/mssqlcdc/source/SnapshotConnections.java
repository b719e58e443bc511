package io.github.mssqlcdc.source;

import java.util.List;
import java.util.function.IntFunction;

/** The connections that a snapshot reads with. Number 0 is the source's own, and the others are open only while they are in use. */
public interface SnapshotConnections {
    int most();

    /** It is 1 for a while after a further connection could not be read from. */
    int usable();

    /**
     * Runs each task on the connection of its number, side by side, and returns when all have ended. The results stop short of the
     * first connection that cannot be opened, or whose rows might not be those of the source's own.
     */
    <T> List<T> runAll(int tasks, IntFunction<T> task);
}
