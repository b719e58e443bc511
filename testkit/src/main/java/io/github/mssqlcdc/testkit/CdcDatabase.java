package io.github.mssqlcdc.testkit;

import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import io.github.mssqlcdc.testkit.types.Collation;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A JUnit 5 extension that gives each test a fresh database with CDC enabled.
 *
 * <pre>{@code @RegisterExtension final CdcDatabase db = new CdcDatabase();}</pre>
 *
 * <p>In a static field, a database that is used before the first test, as by Spring's {@code @DynamicPropertySource}, is
 * kept for all tests.
 *
 * <p>The database is on a {@link CdcSimulator}, unless the system property {@code mssql.url} holds
 * a sysadmin's JDBC URL of a real server. A failed statement throws {@link IllegalStateException},
 * whose cause is the driver's {@link java.sql.SQLException}.
 */
public final class CdcDatabase implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AutoCloseable {
    /** The {@code applicationName} of this class's own connections. */
    public static final String APPLICATION = "cdc-testkit";

    private static final String URL_PROPERTY = "mssql.url";

    private final String namePrefix;
    private final String collation;
    private volatile @Nullable Open open;
    private boolean unused = true;
    private boolean isStatic;
    private boolean shared;

    private record Open(String name, Backend backend) {}

    public CdcDatabase() {
        this("cdc_test", Collation.DEFAULT.name());
    }

    /**
     * Makes an extension whose databases have this collation. Each database's name is the prefix and a unique suffix.
     */
    public CdcDatabase(String namePrefix, String collation) {
        this.namePrefix = namePrefix;
        this.collation = collation;
    }

    /** Opens a database outside JUnit's life cycle. The caller closes it. */
    public static CdcDatabase open() {
        CdcDatabase database = new CdcDatabase();
        database.create();
        return database;
    }

    /** Opens a database of exactly this name, outside JUnit's life cycle. The caller closes it. */
    public static CdcDatabase open(String name) {
        CdcDatabase database = new CdcDatabase();
        database.create(name);
        return database;
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        isStatic = true;
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (open == null) {
            create();
        } else if (isStatic && !shared) {
            shared = true;
            // Spring keeps its context for later classes.
            context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).put(new Object(), this);
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (!shared) {
            close();
        }
    }

    public String name() {
        return current().name();
    }

    /** Returns the JDBC URL of the database, with the login and the password. */
    public String jdbcUrl() {
        return current().backend().jdbcUrl();
    }

    /** Returns the driver's own DataSource, which does not pool connections. */
    public DataSource dataSource() {
        SQLServerDataSource source = new SQLServerDataSource();
        source.setURL(jdbcUrl());
        return source;
    }

    /** Runs the batches in order on one connection, each statement in its own transaction. */
    public void execute(String... batches) {
        client().execute(batches);
    }

    /**
     * Runs a script as SSMS or sqlcmd would. The script runs in this database, even if it names another database. The
     * file must be in UTF-8, or in UTF-16 with a byte order mark.
     *
     * @throws IllegalStateException at the first error. The message gives the line of the script
     */
    public void runScript(Path script) {
        runScript(script, StandardCharsets.UTF_8);
    }

    /** Runs a script in another encoding, such as windows-1252. A byte order mark in the file overrides the encoding. */
    public void runScript(Path script, Charset charset) {
        client().runScript(script, charset, current().backend().confinement());
    }

    /** Runs the statements in one transaction, and commits it. */
    public void transaction(String... statements) {
        client().transaction(statements);
    }

    /**
     * Runs a query, and returns each row as a map from column label to value, in column order. Dates and times are
     * {@code java.time} values.
     */
    public List<Map<String, Object>> query(String sql) {
        return client().query(sql);
    }

    /** Captures a table under the default instance name, {@code schema_table}. */
    public void enableTable(String schema, String table) {
        enableTable(schema, table, schema + "_" + table);
    }

    public void enableTable(String schema, String table, String captureInstance) {
        execute(
                "EXEC sys.sp_cdc_enable_table @source_schema = %s, @source_name = %s, @capture_instance = %s, @role_name = NULL"
                        .formatted(Quoting.string(schema), Quoting.string(table), Quoting.string(captureInstance)));
        if (current().backend() instanceof RealServer real) {
            real.shortenPollingInterval();
        }
    }

    /** Waits until all committed changes are in the change tables, and the maximum LSN includes them. */
    public void awaitCapture() {
        current().backend().awaitCapture();
    }

    /**
     * Returns the maximum LSN as 20 lower-case hexadecimal digits. The digits are zeros until something is captured.
     */
    public String maxLsn() {
        Object lsn = query("SELECT sys.fn_cdc_get_max_lsn() AS lsn").get(0).get("lsn");
        return HexFormat.of().formatHex(lsn instanceof byte[] bytes ? bytes : new byte[10]);
    }

    /**
     * Returns the simulator, with which a test can cause faults. On a real server, this method aborts the test as an
     * unmet assumption.
     */
    public CdcSimulator simulator() {
        return current().backend() instanceof Backend.Simulated simulated
                ? simulated.simulator()
                : Assumptions.abort("This test needs the simulator, but " + URL_PROPERTY + " is set");
    }

    @Override
    public void close() {
        Open closing = open;
        open = null;
        if (closing != null) {
            closing.backend().close();
        }
    }

    private void create() {
        create(namePrefix + "_" + UUID.randomUUID().toString().substring(0, 8));
    }

    private synchronized void create(String name) {
        unused = false;
        String url = System.getProperty(URL_PROPERTY, "");
        Backend backend = url.isBlank()
                ? new Backend.Simulated(CdcSimulator.start(name, collation))
                : new RealServer(url, name, collation);
        open = new Open(name, backend);
        try {
            execute("EXEC sys.sp_cdc_enable_db");
            if (backend instanceof Backend.Simulated) {
                execute("EXEC sys.sp_configure 'max text repl size', -1; RECONFIGURE");
            }
        } catch (IllegalStateException e) {
            close();
            throw e;
        }
    }

    private Client client() {
        return new Client(jdbcUrl());
    }

    private synchronized Open current() {
        if (unused) {
            create();
        }
        Open current = open;
        if (current == null) {
            throw new IllegalStateException(
                    "The database is closed. Each test has its own, from its start to its end.");
        }
        return current;
    }
}
