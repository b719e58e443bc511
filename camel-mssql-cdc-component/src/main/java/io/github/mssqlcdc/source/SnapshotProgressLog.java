package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Throttle;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs how the snapshot of a table is going: at its start, every ten seconds, and at its end. */
final class SnapshotProgressLog {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotProgressLog.class);

    private final TableName table;
    private final long estimate;
    private final long rowsAtStart;
    private final Clock clock;
    private final long startedAt;
    private final Throttle lines;

    SnapshotProgressLog(TableName table, long estimate, long rowsAtStart, Clock clock) {
        this.table = table;
        this.estimate = estimate;
        this.rowsAtStart = rowsAtStart;
        this.clock = clock;
        this.startedAt = clock.nanos();
        this.lines = new Throttle(clock, Duration.ofSeconds(10));
    }

    void reach(long rows, boolean finished) {
        long rate = Math.max(1, (long) ((rows - rowsAtStart) * 1e9 / Math.max(1, clock.nanos() - startedAt)));
        if (finished) {
            LOG.info("Snapshot of {}: all {} rows read, at {} rows/s.", table, rows, rate);
        } else if (lines.tryAcquire()) {
            long total = Math.max(estimate, rows + 1);
            LOG.info(
                    "Snapshot of {}: {} of about {} rows ({}%), at {} rows/s; about {} s left.",
                    table, rows, total, 100 * rows / total, rate, (total - rows) / rate);
        }
    }
}
