package io.github.mssqlcdc.source;

import java.util.List;
import java.util.function.IntFunction;

/** The connections that a snapshot reads with. Number 0 is the source's own, and the others are opened when they are first used. */
public interface SnapshotConnections {
    int count();

    /**
     * Runs each task on the connection of its number, side by side, and returns when all have ended. The results stop short of
     * the first connection that leads to a replica which lags: its rows could be older than changes that have been delivered.
     */
    <T> List<T> runAll(int tasks, IntFunction<T> task);

    /** Closes all but the source's own. */
    void release();
}
