package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.Event;
import io.github.mssqlcdc.change.State;
import io.github.mssqlcdc.change.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Packs steps into batches. A group ends at its bound in changes or in bytes, and a marker travels alone. */
final class Grouper {
    private static final long GROUP_BYTES = 8L << 20;

    private final GroupBy groupBy;
    private final int maxChanges;
    private final Queue<ChangeBatch> out;

    private final List<Event> open = new ArrayList<>();
    private long bytes;
    private @Nullable State after;

    Grouper(DeliveryOptions options, Queue<ChangeBatch> out) {
        this.groupBy = options.groupBy();
        this.maxChanges = options.groupSize();
        this.out = out;
    }

    /** Adds a page. A transaction that it leaves unfinished waits for the next. */
    void add(List<Step> page) {
        for (Step step : page) {
            Event event = step.event();
            if (event == null
                    || groupBy == GroupBy.CHANGE
                    || event.change().operation().isMarker()) {
                close();
                out.add(new ChangeBatch(event == null ? List.of() : List.of(event), step.state(), step.milestone()));
                continue;
            }
            open.add(event);
            after = step.state();
            bytes += event.change().weight();
            if (open.size() >= maxChanges
                    || bytes >= GROUP_BYTES
                    || (groupBy == GroupBy.TRANSACTION && event.lastInTransaction())) {
                close();
            }
        }
        if (groupBy == GroupBy.BATCH) {
            close();
        }
    }

    private void close() {
        if (!open.isEmpty()) {
            out.add(new ChangeBatch(List.copyOf(open), Objects.requireNonNull(after), null));
            open.clear();
            bytes = 0;
        }
    }
}
