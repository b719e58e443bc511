package io.github.mssqlcdc.testkit;

import io.github.mssqlcdc.testkit.catalog.Hosting;
import io.github.mssqlcdc.testkit.catalog.Server;
import io.github.mssqlcdc.testkit.cdc.CaptureJob;
import io.github.mssqlcdc.testkit.engine.Database;
import io.github.mssqlcdc.testkit.error.SqlError;
import io.github.mssqlcdc.testkit.tds.TdsServer;
import io.github.mssqlcdc.testkit.types.Collation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A simulated SQL Server with Change Data Capture, to which the real JDBC driver connects. You use the simulator
 * through T-SQL, like a real server. The methods of this class cause what T-SQL cannot cause, such as faults.
 *
 * <p>Some faults wait for a statement that contains a fragment of SQL. The match is case-sensitive. Each such fault
 * happens once. If several faults match a statement, only the oldest fault happens.
 */
public final class CdcSimulator implements AutoCloseable {
    private final SimulatedHost host;
    private final TdsServer server;

    /**
     * One execution of a batch or of a prepared statement.
     *
     * @param application the client's {@code applicationName}
     * @param sql the text as sent, in which the driver has put {@code @P0} for the first {@code ?}
     */
    public record Statement(String application, String sql) {}

    /** The committed state of the database at one moment. It may be restored more than once. */
    public static final class Backup {
        private final Database.Image image;

        private Backup(Database.Image image) {
            this.image = image;
        }
    }

    private CdcSimulator(String database, Collation collation) {
        host = new SimulatedHost(database, collation);
        server = new TdsServer(host);
    }

    /** Starts a server with an empty, case-insensitive database named {@code app}. */
    public static CdcSimulator start() {
        return start("app", Collation.DEFAULT.name());
    }

    /**
     * Starts a server with an empty database of this name and collation. The collation must use the Latin1 code page.
     */
    public static CdcSimulator start(String database, String collation) {
        try {
            if (Collation.named(collation).codePage() != Collation.DEFAULT.codePage()) {
                throw SqlError.unsupported("a database in another code page than Latin1");
            }
            return new CdcSimulator(database, Collation.named(collation));
        } catch (SqlError e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /**
     * Returns the JDBC URL of the database, with the login, the password and {@code encrypt=false}. A setting that you
     * append overrides the same setting earlier in the URL.
     */
    public String jdbcUrl() {
        return "jdbc:sqlserver://%s:%s;encrypt=false;connectRetryCount=0;user=%s;password=%s;databaseName=%s"
                .formatted(
                        host(),
                        port(),
                        SimulatedHost.USER,
                        SimulatedHost.PASSWORD,
                        Quoting.urlValue(host.database().name()));
    }

    /** The loopback address on which the simulator listens. */
    public String host() {
        return server.address();
    }

    public int port() {
        return server.port();
    }

    /**
     * Gives new connections a new self-signed certificate for this DNS name, in place of {@code CN=SSL_Self_Signed_Fallback}.
     * Only an installed certificate allows {@code encrypt=strict}.
     */
    public void installCertificate(String hostName) {
        server.encryption().installCertificate(hostName);
    }

    /** Writes the present certificate, without its key, as PEM. Returns the file. */
    public Path writeCertificate(Path file) {
        try {
            return Files.writeString(file, server.encryption().certificatePem());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Encrypts the login packet under {@code encrypt=false}, as SQL Server does. Before this call, such a connection
     * has no TLS handshake.
     */
    public void encryptLogins() {
        server.encryption().encryptLogins();
    }

    /**
     * Returns the received statements, oldest first. The simulator keeps only the latest 100,000 statements, and at
     * most 16 million characters.
     */
    public List<Statement> statements() {
        return host.statements();
    }

    public void clearStatements() {
        host.clearStatements();
    }

    /** Returns the number of connections that are inside a transaction. */
    public int openTransactions() {
        return server.openTransactions();
    }

    /** Closes every connection and rolls back its transaction. */
    public void dropConnections() {
        server.dropConnections();
    }

    /** Makes the open connections stop answering for ever. New connections work. */
    public void stallConnections() {
        server.stallConnections();
    }

    /**
     * Takes the database offline, or brings it back. Going offline drops the connections, and logins then fail with
     * error 4060.
     */
    public void setOnline(boolean online) {
        host.setOnline(online);
        if (!online) {
            dropConnections();
        }
    }

    /** Fails the next statement that contains the fragment, without running it. */
    public void failNext(String sqlFragment, int errorNumber) {
        server.faults().fail(sqlFragment, errorNumber);
    }

    /** Closes the socket after half the rows of the next statement that contains the fragment. */
    public void dropDuringNextResult(String sqlFragment) {
        server.faults().dropDuringResult(sqlFragment);
    }

    /** Runs an action just before the next statement that contains the fragment. It may use JDBC. */
    public void beforeNext(String sqlFragment, Runnable action) {
        server.faults().runBefore(sqlFragment, action);
    }

    public Backup backup() {
        return new Backup(host.database().backup());
    }

    /** Drops the connections and returns to a backup on a new recovery fork, where LSNs are used again. */
    public void restore(Backup backup) {
        boolean wasOnline = host.setOnline(false);
        try {
            dropConnections();
            host.database().restore(backup.image);
        } finally {
            host.setOnline(wasOnline);
        }
    }

    /**
     * Raises every table's minimum valid version to the given version. It then deletes the Change Tracking records up
     * to and including that version.
     */
    public void cleanUpChangeTracking(long version) {
        host.database().cleanUpChangeTracking(version);
    }

    /**
     * Simulates a secondary replica that lags. While it lags, {@code sys.fn_cdc_get_max_lsn()} returns the first LSN
     * of the mapping table.
     */
    public void lagReplica(boolean lagging) {
        host.database().filters().setLagging(lagging);
    }

    /**
     * Simulates the filter predicate of a security policy. Queries of the table see only the rows that meet the
     * predicate. CDC, CHANGETABLE and sys.partitions ignore the predicate. A login with VIEW DEFINITION can see the
     * policy in the catalog.
     *
     * @param predicate a T-SQL condition on the table's columns, or null to drop the policy
     */
    public void filterRows(String table, @Nullable String predicate) {
        host.database().filters().setPolicy(table, predicate);
    }

    /** Makes the database report that it is read-only, as a secondary replica does. Writes still work. */
    public void setSecondary(boolean secondary) {
        host.server().setSecondary(secondary);
    }

    /** From now on, the capture instance of a dropped table stays listed, with has_drop_pending set. */
    public void keepInstancesOfDroppedTables() {
        host.server().keepInstancesOfDroppedTables();
    }

    /** The next sys.sp_cdc_enable_table fails as the victim of a deadlock, and leaves an instance without columns. */
    public void breakNextEnable() {
        host.server().breakNextEnable();
    }

    /** Makes OBJECT_ID find a procedure that a cloud provider adds, such as msdb.dbo.rds_cdc_enable_db. */
    public void addProcedure(String name) {
        host.server().addProcedure(name);
    }

    /**
     * Moves the server's clock forward. If five idle minutes have then passed, a running capture job maps a new LSN
     * before this method returns.
     */
    public void advanceClock(Duration duration) {
        moveClock(() -> host.clock().advance(duration));
    }

    /** Sets the server's clock, which keeps running from that time. */
    public void setClock(Instant instant) {
        moveClock(() -> host.clock().runFrom(instant));
    }

    /** Sets the clock and holds it there until {@link #setClock}, so that commits get a known time. */
    public void stopClock(Instant instant) {
        moveClock(() -> host.clock().stopAt(instant));
    }

    private void moveClock(Runnable move) {
        CaptureJob job = host.database().captureJob();
        job.scan();
        move.run();
        job.scan();
    }

    /** Sets the database's {@code family_guid} and {@code recovery_fork_guid}, which start as one random value. */
    public void setFamilyGuid(UUID guid) {
        host.database().setFamily(guid);
    }

    /** Sets the zone in which the server tells local time. It starts in UTC. */
    public void setTimeZone(ZoneId zone) {
        host.clock().setZone(zone);
    }

    /** Starts or stops SQL Server Agent. While it is stopped, capture stands still. */
    public void setAgentRunning(boolean running) {
        host.server().setAgentRunning(running);
    }

    /** Adds a row to {@code sys.dm_cdc_errors}, at the server's present time. Capture itself goes on. */
    public void addCaptureError(int errorNumber, String message) {
        host.database().addCaptureError(errorNumber, message);
    }

    /** Sets the server properties {@code EngineEdition} and {@code Edition}. */
    public void setEdition(int engineEdition, String edition) {
        host.server().setEdition(new Server.Edition(engineEdition, edition));
    }

    /** Makes the server answer as this platform does, and refuse what the platform refuses. The database stays as it is. */
    public void setPlatform(Platform platform) {
        host.server()
                .setEdition(
                        switch (platform) {
                            case AZURE_SQL_DATABASE -> Server.Edition.AZURE_DATABASE;
                            case AZURE_SQL_MANAGED_INSTANCE -> Server.Edition.MANAGED_INSTANCE;
                            default -> Server.Edition.DEVELOPER;
                        });
        host.server()
                .setHosting(
                        switch (platform) {
                            case AMAZON_RDS -> Hosting.AMAZON;
                            case GOOGLE_CLOUD_SQL -> Hosting.GOOGLE;
                            default -> null;
                        });
    }

    /** Sets the service tier that Azure SQL Database reports, such as {@code S2}. It starts as a vCore tier. */
    public void setServiceObjective(String serviceObjective) {
        host.server().setServiceObjective(serviceObjective);
    }

    /** Sets {@code max text repl size} as a provider's console does, without T-SQL. A negative size lifts the limit. */
    public void setMaxTextReplSize(int bytes) {
        host.server().setMaxTextReplSize(bytes);
    }

    /**
     * Sets the server's major version, which decides which time zone functions exist. The default is 16 (SQL Server
     * 2022).
     */
    public void setMajorVersion(int majorVersion) {
        host.server().setMajorVersion(majorVersion);
    }

    /** Takes {@code __$command_id} out of a change table, as on a server that predates the column. */
    public void dropCommandId(String captureInstance) {
        try {
            host.database().dropCommandId(captureInstance);
        } catch (SqlError e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Makes reading a view or table, such as {@code sys.database_recovery_status}, fail with error 229. */
    public void withhold(String objectName) {
        host.database().withhold(objectName);
        host.replies().clear();
    }

    /**
     * Caches the encoded results of queries, up to this many bytes. The simulator sends a cached result again for the
     * same login, text and parameters, until any table changes. Each call empties the cache. A capacity of zero turns
     * the cache off.
     */
    public void cacheReplies(long capacityBytes) {
        if (capacityBytes < 0) {
            throw new IllegalArgumentException("The capacity is negative: " + capacityBytes);
        }
        host.replies().reset(capacityBytes);
    }

    /**
     * Delays each reply by a round trip, and limits the bytes that each connection sends per second. A value of zero
     * turns the delay or the limit off.
     */
    public void setNetwork(Duration roundTrip, long bytesPerSecond) {
        if (roundTrip.isNegative() || bytesPerSecond < 0) {
            throw new IllegalArgumentException("Neither the round trip nor the rate may be negative");
        }
        server.network().set(roundTrip, bytesPerSecond);
    }

    /** Returns the number of bytes that the simulator has sent to all clients. */
    public long sentBytes() {
        return server.network().sentBytes();
    }

    /** Returns the number of rows that were not in the reply cache, so that a query had to compute them. */
    public long uncachedRows() {
        return host.replies().computedRows();
    }

    /**
     * Passes each statement through the function, and runs the result. Use this method for a client whose T-SQL the
     * simulator does not support. Faults and {@link #statements()} see the original text.
     */
    public void rewriteStatements(UnaryOperator<String> rewriter) {
        host.setRewriter(rewriter);
    }

    /**
     * Waits until all committed changes are in the change tables, and the maximum LSN includes them.
     *
     * @throws IllegalStateException if there is something to capture and the capture job is stopped
     */
    public void awaitCapture() {
        host.database().captureJob().catchUp();
    }

    @Override
    public void close() {
        server.close();
        host.close();
    }
}
