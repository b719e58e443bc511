package io.github.mssqlcdc.sqlserver;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a statement that has timed out twice as long each time, until it is quick again. */
final class TimeLimits {
    private static final Duration LONGEST = Duration.ofDays(1);
    private static final int MOST_STATEMENTS = 1000;

    private final Map<String, Limit> raised = new LinkedHashMap<>();

    /** @param first how long the statement had taken when it first timed out */
    private record Limit(Duration first, Duration now) {}

    /** Null while the connection's own limits apply. */
    @Nullable
    Duration of(String sql) {
        Limit limit = raised.isEmpty() ? null : raised.get(sql);
        return limit == null ? null : limit.now;
    }

    /** Returns the limit of the next attempt. */
    Duration timedOut(String sql, Duration after) {
        Limit before = raised.getOrDefault(sql, new Limit(after, after));
        Duration next = Collections.min(
                List.of(LONGEST, Collections.max(List.of(after, before.now)).multipliedBy(2)));
        raised.put(sql, new Limit(before.first, next));
        if (raised.size() > MOST_STATEMENTS) {
            raised.remove(raised.keySet().iterator().next());
        }
        return next;
    }

    void finished(String sql, Duration after) {
        raised.computeIfPresent(sql, (same, limit) -> after.multipliedBy(2).compareTo(limit.first) < 0 ? null : limit);
    }
}
