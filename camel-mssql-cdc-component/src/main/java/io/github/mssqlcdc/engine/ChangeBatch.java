package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.Event;
import io.github.mssqlcdc.change.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The events of one Exchange, and the state after them. Without events, it only moves the state.
 *
 * @param milestone as in a step
 */
public record ChangeBatch(
        List<Event> events, State state, @Nullable String milestone) {

    public Event last() {
        return events.get(events.size() - 1);
    }

    /** Whether all before it must be done before it starts, and it before any later one. */
    boolean isBarrier() {
        return milestone != null
                || (!events.isEmpty() && last().change().operation().isMarker());
    }

    /** Says which changes these are, and nothing of their values. */
    public String describe() {
        return (events.size() == 1 ? "" : "group of " + events.size() + " that ends with the ") + last().change();
    }
}
