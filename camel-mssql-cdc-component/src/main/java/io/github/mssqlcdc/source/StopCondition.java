package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Turns a stop point into a position as soon as that can be known, and then keeps to it. */
final class StopCondition {
    private final Source source;
    private final @Nullable StopPoint stop;
    private @Nullable Position last;

    StopCondition(Source source, @Nullable StopPoint stop) {
        this.source = source;
        this.stop = stop;
    }

    /** How far to read, given the newest position and whether reaching that would mean being caught up. */
    Position bound(Position newest, BooleanSupplier caughtUp) {
        if (last == null && stop != null) {
            last = stop.find(source, newest, caughtUp.getAsBoolean());
        }
        return last == null ? newest : last.min(newest);
    }

    boolean isMet(Checkpoint checkpoint) {
        return last != null && !last.isAfter(checkpoint.position()) && !checkpoint.awaitsSnapshot();
    }
}
