package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Position;
import org.jspecify.annotations.Nullable;

/** Where a job ends, once it has finished any snapshot. */
@FunctionalInterface
public interface StopPoint {
    /** After all that is captured by then. */
    StopPoint CAUGHT_UP = (source, newest, caughtUp) -> caughtUp ? newest : null;

    /**
     * The end of the last commit to deliver; null while that cannot be known.
     *
     * @param caughtUp whether reaching the newest position would mean that nothing is left
     */
    @Nullable
    Position find(Source source, Position newest, boolean caughtUp);

    /** After the commit of this position. */
    static StopPoint after(Position commit) {
        return (source, newest, caughtUp) -> commit.endOfCommit();
    }
}
