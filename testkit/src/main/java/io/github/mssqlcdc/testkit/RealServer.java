package io.github.mssqlcdc.testkit;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A database made for one test on a real SQL Server. */
final class RealServer implements Backend {
    private static final System.Logger LOG = System.getLogger(RealServer.class.getName());
    private static final Duration CAPTURE_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLLING_INTERVAL = Duration.ofMillis(100);

    /**
     * Session 0 holds the totals. A scan that found fewer transactions than the least default of
     * maxtrans has reached the end of the log.
     */
    private static final String SCANS = """
      SELECT ISNULL(MAX(session_id), 0) AS newest,
             ISNULL(MAX(CASE WHEN scan_phase = N'Done' AND error_count = 0 AND tran_count < 500
                             THEN session_id END), 0) AS complete,
             ISNULL(MAX(CASE WHEN session_id = 0 THEN empty_scan_count END), 0) AS idle
      FROM sys.dm_cdc_log_scan_sessions""";

    private final Client server;
    private final Client database;
    private final String name;
    private boolean shortened;

    private record Scans(int newest, int complete, int idle) {
        /** Of two further empty scans, the second began after the earlier reading. */
        boolean hasPassed(Scans earlier) {
            return complete > earlier.newest || idle >= earlier.idle + 2;
        }
    }

    RealServer(String adminUrl, String name, String collation) {
        if (!collation.matches("\\w+")) {
            throw new IllegalArgumentException("Not a collation name: " + collation);
        }
        this.name = name;
        // Of two values for one property, the driver takes the later.
        String base = adminUrl.replaceFirst(";$", "") + ";databaseName=";
        server = new Client(base + "master");
        database = new Client(base + Quoting.urlValue(name));
        server.execute("CREATE DATABASE " + Quoting.name(name) + " COLLATE " + collation);
    }

    /** The job is made with the first capture instance, and reads its settings only as it starts. */
    void shortenPollingInterval() {
        if (shortened) {
            return;
        }
        shortened = true;
        boolean stopped = attempt("EXEC sys.sp_cdc_change_job @job_type = N'capture', @pollinginterval = 1")
                && attempt("EXEC sys.sp_cdc_stop_job");
        if (stopped) {
            // The Agent refuses to start a job that is still stopping.
            await(() -> attempt("EXEC sys.sp_cdc_start_job"), "The capture job did not restart");
        }
    }

    @Override
    public String jdbcUrl() {
        return database.url();
    }

    @Override
    public void awaitCapture() {
        if (database.query("SELECT object_id FROM cdc.change_tables").isEmpty()) {
            return;
        }
        Scans before = scans();
        await(() -> scans().hasPassed(before), "Capture did not catch up");
    }

    /** An impersonated user has rights in this database alone. */
    @Override
    public List<String> confinement() {
        return List.of(
                "IF USER_ID('cdc_script') IS NULL BEGIN CREATE USER cdc_script WITHOUT LOGIN; ALTER ROLE db_owner ADD MEMBER cdc_script END",
                "EXECUTE AS USER = 'cdc_script' WITH NO REVERT");
    }

    @Override
    public void close() {
        String quoted = Quoting.name(name);
        server.execute(
                "ALTER DATABASE " + quoted + " SET SINGLE_USER WITH ROLLBACK IMMEDIATE; DROP DATABASE " + quoted);
    }

    private boolean attempt(String sql) {
        try {
            database.execute(sql);
            return true;
        } catch (IllegalStateException e) {
            LOG.log(System.Logger.Level.DEBUG, "Refused: " + sql, e);
            return false;
        }
    }

    private void await(BooleanSupplier condition, String failure) {
        long deadline = System.nanoTime() + CAPTURE_TIMEOUT.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                throw new IllegalStateException(failure + " in " + name + ". Is SQL Server Agent running?");
            }
            LockSupport.parkNanos(POLLING_INTERVAL.toNanos());
        }
    }

    private Scans scans() {
        List<Object> values = List.copyOf(database.query(SCANS).get(0).values());
        return new Scans((Integer) values.get(0), (Integer) values.get(1), (Integer) values.get(2));
    }
}
