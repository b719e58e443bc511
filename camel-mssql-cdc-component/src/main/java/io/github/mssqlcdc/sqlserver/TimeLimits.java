package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.SlowStatementException;
import java.sql.SQLException;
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

    /** Raises the limit of the next attempt, and returns the failure of this one. */
    SlowStatementException timedOut(String sql, Duration after, SQLException cause) {
        Limit before = raised.getOrDefault(sql, new Limit(after, after));
        Duration next = Collections.min(
                List.of(LONGEST, Collections.max(List.of(after, before.now)).multipliedBy(2)));
        raised.put(sql, new Limit(before.first, next));
        if (raised.size() > MOST_STATEMENTS) {
            raised.remove(raised.keySet().iterator().next());
        }
        return new SlowStatementException(
                "A statement is slow or blocked, or the network has gone silent: SQL Server did not answer in "
                        + after.toSeconds() + " seconds. The next attempt may take " + next.toSeconds()
                        + " seconds. Look for the statement in sys.dm_exec_requests.",
                cause,
                before.now.compareTo(LONGEST) < 0);
    }

    void finished(String sql, Duration after) {
        raised.computeIfPresent(sql, (same, limit) -> after.multipliedBy(2).compareTo(limit.first) < 0 ? null : limit);
    }
}
