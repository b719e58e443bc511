package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.sqlserver.Session;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The capture job's scans of the log. It takes VIEW DATABASE STATE to see them. */
final class LogScans {
    // Session 0 is the sum of the others. The last one is the current.
    private static final String CURRENT =
            "SELECT TOP (1) session_id, empty_scan_count FROM sys.dm_cdc_log_scan_sessions WHERE session_id > 0 ORDER BY session_id DESC";
    private static final String LATENCY = "SELECT latency FROM sys.dm_cdc_log_scan_sessions WHERE session_id = 0";

    private LogScans() {}

    private record Scan(int session, int empty) {}

    /** Turns true once a scan that began after this call has found nothing more. The first that ends may have begun earlier. */
    static BooleanSupplier untilDrained(Session session) {
        Scan before = current(session);
        return () -> {
            Scan now = before == null ? null : current(session);
            return before != null && now != null && now.empty >= 2 + (now.session == before.session ? before.empty : 0);
        };
    }

    private static @Nullable Scan current(Session session) {
        return session.firstIfVisible(CURRENT, row -> new Scan(row.getInt(1), row.getInt(2)));
    }

    /** The last delay of a second or more between a commit and its capture; null if that cannot be seen. */
    static @Nullable Duration latency(Session session) {
        return session.firstIfVisible(LATENCY, row -> Duration.ofSeconds(row.getInt(1)));
    }
}
