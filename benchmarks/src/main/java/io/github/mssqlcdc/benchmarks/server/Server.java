package io.github.mssqlcdc.benchmarks.server;

import io.github.mssqlcdc.testkit.CdcDatabase;
import io.github.mssqlcdc.testkit.CdcSimulator;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** A database of its own, on a simulator or on the server that the system property {@code mssql.url} names. */
public final class Server implements AutoCloseable {
    public static final String URL_PROPERTY = "mssql.url";

    private final CdcDatabase database = CdcDatabase.open();
    private final Set<String> warmed = new HashSet<>();
    private boolean frozen;

    public Server() {
        simulator().ifPresent(simulator -> {
            simulator.cacheReplies(Runtime.getRuntime().maxMemory() / 4);
            simulator.rewriteStatements(DebeziumDialect::rewrite);
        });
    }

    public static boolean isSimulated() {
        return System.getProperty(URL_PROPERTY, "").isBlank();
    }

    public CdcDatabase database() {
        return database;
    }

    public Optional<CdcSimulator> simulator() {
        return isSimulated() ? Optional.of(database.simulator()) : Optional.empty();
    }

    /** A real server keeps the network that it has. */
    public void setNetwork(Duration roundTrip, long bytesPerSecond) {
        simulator().ifPresent(simulator -> simulator.setNetwork(roundTrip, bytesPerSecond));
    }

    public long sentBytes() {
        return simulator().map(CdcSimulator::sentBytes).orElse(0L);
    }

    public long uncachedRows() {
        return simulator().map(CdcSimulator::uncachedRows).orElse(0L);
    }

    /** Keeps the simulator's database unchanged: after five idle minutes, capture would add a row and void the cache. */
    public void freeze() {
        if (frozen) {
            return;
        }
        database.awaitCapture();
        if (isSimulated()) {
            database.execute("EXEC sys.sp_cdc_stop_job");
            frozen = true;
        }
    }

    /** Lets the database be written again. */
    public void thaw() {
        if (frozen) {
            database.execute("EXEC sys.sp_cdc_start_job");
        }
        frozen = false;
        warmed.clear();
    }

    /** Whether a client that sends these statements has yet to fill the cache. It is taken to do so now. */
    public boolean needsWarmUp(String statements) {
        return isSimulated() && warmed.add(statements);
    }

    @Override
    public void close() {
        database.close();
    }
}
