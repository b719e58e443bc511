package io.github.mssqlcdc.testkit.catalog;

import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the server keeps about a database's capture and cleanup jobs. It lies outside the database, so no backup holds it. */
public final class CdcJobs {
    private static final int DEFAULT_RETENTION_MINUTES = 4320;

    private final List<ScanError> errors = new CopyOnWriteArrayList<>();
    private volatile int retentionMinutes = DEFAULT_RETENTION_MINUTES;

    private volatile Scan scan = new Scan(1, 0);

    /** The current session of the capture job. Scans in a row that find nothing share one. */
    record Scan(int session, int emptyCount) {}

    public void addScan(boolean empty) {
        Scan last = scan;
        scan = new Scan(last.session + (empty && last.emptyCount > 0 ? 0 : 1), empty ? last.emptyCount + 1 : 0);
    }

    Scan scan() {
        return scan;
    }

    record ScanError(LocalDateTime time, int number, String message) {}

    public void addError(LocalDateTime time, int number, String message) {
        errors.add(new ScanError(time, number, message));
    }

    List<ScanError> errors() {
        return List.copyOf(errors);
    }

    public void setRetentionMinutes(int minutes) {
        retentionMinutes = minutes;
    }

    int retentionMinutes() {
        return retentionMinutes;
    }

    public void resetRetention() {
        retentionMinutes = DEFAULT_RETENTION_MINUTES;
    }
}
