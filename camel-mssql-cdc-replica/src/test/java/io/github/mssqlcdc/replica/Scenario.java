package io.github.mssqlcdc.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.mssqlcdc.Control;
import io.github.mssqlcdc.MssqlCdcConsumer;
import io.github.mssqlcdc.monitor.Status;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.testkit.CdcDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A source on the simulator, a real database beside it, and routes between them. */
@ParameterizedClass
@EnumSource(Database.class)
abstract class Scenario {
    static final String TRANSACTED =
            "&transacted=true&checkpointDataSource=#warehouse&checkpointTable=cdc_checkpoints&checkpointName=shop";
    /** Transacted in another database than the replica's. */
    static final String ELSEWHERE =
            "&transacted=true&checkpointDataSource=#elsewhere&checkpointTable=cdc_checkpoints&checkpointName=shop";

    static final String TRACKING = "&captureMethod=changeTracking";
    static final String REPLICA = "mssql-cdc-replica:warehouse";
    static final String HISTORY = REPLICA + "?history=true";

    @RegisterExtension
    final CdcDatabase db = new CdcDatabase();

    @Parameter
    Database target;

    @TempDir
    Path directory;

    String url;
    DataSource warehouse;
    SingleConnectionDataSource own;
    CamelContext context;
    // A test may change the speed while a route runs.
    volatile int clockSpeed = 1;
    private long clockReadAt = System.nanoTime();
    private long clock;
    private InterruptibleDataSource connections;
    private HikariDataSource pool;
    private DataSource elsewhere;
    private int instances;

    @BeforeEach
    void createTarget() throws IOException {
        url = target.create(directory);
        connections = new InterruptibleDataSource(url);
        pool = new HikariDataSource();
        pool.setDataSource(connections);
        pool.setMinimumIdle(0);
        warehouse = pool;
        // It also keeps DuckDB's file open.
        own = new SingleConnectionDataSource(url, true);
        execute("SELECT 1");
    }

    @AfterEach
    void endScenario() {
        stop();
        pool.close();
        own.destroy();
    }

    static ConditionFactory soon() {
        return await().pollInSameThread()
                .atMost(Duration.ofSeconds(Integer.getInteger("wait.seconds", 30)))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10));
    }

    void table(String name, String columns) {
        db.execute("CREATE TABLE dbo.[" + name + "] (" + columns + ")");
        db.enableTable("dbo", name);
    }

    /** The table orders, with a row for each id. */
    void orders(int... ids) {
        table("orders", "id int PRIMARY KEY, note nvarchar(40)");
        Arrays.stream(ids).forEach(id -> db.execute("INSERT dbo.orders VALUES (" + id + ", N'new')"));
    }

    /** A table like orders that both CDC and Change Tracking follow. Its name may have been used before. */
    void trackedTable(String name, int... ids) {
        tracked(name, "id int PRIMARY KEY, note nvarchar(40)");
        Arrays.stream(ids).forEach(id -> db.execute("INSERT dbo." + name + " VALUES (" + id + ", N'new')"));
    }

    void tracked(String name, String columns) {
        if (instances == 0) {
            db.execute("ALTER DATABASE CURRENT SET CHANGE_TRACKING = ON");
        }
        db.execute(
                "CREATE TABLE dbo." + name + " (" + columns + ")",
                "ALTER TABLE dbo." + name + " ENABLE CHANGE_TRACKING");
        captureAgain(name);
    }

    /** Gives a table a new capture instance, which has its present columns. */
    void captureAgain(String table) {
        db.enableTable("dbo", table, "instance" + ++instances);
    }

    void rename(String table, String newName) {
        db.execute("EXEC sp_rename 'dbo." + table + "', '" + newName + "'");
    }

    /** Lets the source's cleanup remove every change but those of the last commit. */
    void cleanUp() {
        db.awaitCapture();
        for (String instance : sourceRows("SELECT capture_instance FROM cdc.change_tables")) {
            db.execute("EXEC sys.sp_cdc_cleanup_change_table @capture_instance = N'" + instance
                    + "', @low_water_mark = 0x" + db.maxLsn() + ", @threshold = 5000");
        }
    }

    /** Drops a table of the replica. DuckDB refuses while a route's transaction is changing the table, so it tries again. */
    void dropReplicaOf(String table) {
        eventually(() -> execute("DROP TABLE IF EXISTS dbo." + table));
    }

    /** Backs up the target. The result restores it. Both work under a running route, whose connections they close. */
    Runnable backUp() {
        Runnable restore = whileClosed(() -> target.backUp(url));
        return () -> whileClosed(() -> {
            restore.run();
            return null;
        });
    }

    /** Closes this JVM's connections, so that another process can open DuckDB's file. */
    void releaseTarget() {
        pool.close();
        own.resetConnection();
    }

    <T> T whileClosed(Supplier<T> action) {
        return connections.interruptFor(() -> {
            own.resetConnection();
            if (pool.isRunning()) {
                pool.getHikariPoolMXBean().softEvictConnections();
            }
            T result = action.get();
            execute("SELECT 1");
            return result;
        });
    }

    Path checkpoint() {
        return directory.resolve("checkpoint");
    }

    /** Adds the connection and, unless the options name a place, a checkpoint file. */
    String uri(String tablesAndOptions) {
        return "mssql-cdc:" + tablesAndOptions + (tablesAndOptions.contains("?") ? "&" : "?") + "delay=5"
                + (tablesAndOptions.contains("jdbcUrl=") ? "" : "&jdbcUrl=RAW(" + db.jdbcUrl() + ")")
                + (tablesAndOptions.matches(".*checkpoint(File|Table).*") ? "" : "&checkpointFile=" + checkpoint());
    }

    private synchronized long readClock() {
        long now = System.nanoTime();
        clock += (now - clockReadAt) * clockSpeed;
        clockReadAt = now;
        return clock;
    }

    CamelContext newContext(LambdaRouteBuilder routes) {
        CamelContext fresh = new DefaultCamelContext();
        fresh.getRegistry().bind("warehouse", warehouse);
        if (elsewhere != null) {
            fresh.getRegistry().bind("elsewhere", elsewhere);
        }
        fresh.getRegistry().bind("clock", (Clock) this::readClock);
        try {
            RouteBuilder.addRoutes(fresh, routes);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        fresh.start();
        return fresh;
    }

    void start(String tablesAndOptions, Consumer<RouteDefinition> steps) {
        if (elsewhere == null && tablesAndOptions.contains(ELSEWHERE)) {
            try {
                elsewhere = new DriverManagerDataSource(Database.POSTGRES.create(directory));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        db.awaitCapture();
        context = newContext(
                routes -> steps.accept(routes.from(uri(tablesAndOptions)).routeId("cdc")));
    }

    /** Runs a route until it has delivered all that there is. */
    void run(String tablesAndOptions, Consumer<RouteDefinition> steps) {
        start(tablesAndOptions + (tablesAndOptions.contains("?") ? "&" : "?") + "stopAt=caughtUp", steps);
        finish();
    }

    void run(String tablesAndOptions, String to) {
        run(tablesAndOptions, route -> route.to(to));
    }

    void finish() {
        MssqlCdcConsumer consumer = (MssqlCdcConsumer) context.getRoute("cdc").getConsumer();
        soon().untilAsserted(() ->
                assertThat(consumer.ended()).as(() -> String.valueOf(status())).isCompleted());
        stop();
    }

    private Status status() {
        try {
            return Control.of(context, "cdc").status();
        } catch (IllegalStateException stopped) {
            return null;
        }
    }

    /** Why the consumer is stuck, once it is. */
    String stuck() {
        return soon().until(
                        () -> Control.of(context, "cdc").status(), status -> status.activity() == Status.Activity.STUCK)
                .reason();
    }

    String refusal(String tablesAndOptions, String to) {
        start(tablesAndOptions, route -> route.to(to));
        String reason = stuck();
        stop();
        return reason;
    }

    void stop() {
        if (context != null) {
            context.stop();
            context = null;
        }
    }

    void execute(String... statements) {
        Stream.of(statements).map(target::qualify).forEach(new JdbcTemplate(own)::execute);
    }

    /** Each row as its values with spaces between them. */
    List<String> rows(String query) {
        return new JdbcTemplate(own).query(target.qualify(query), (row, number) -> {
            StringJoiner values = new StringJoiner(" ");
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                values.add(text(row.getObject(i)));
            }
            return values.toString();
        });
    }

    List<String> sourceRows(String query) {
        return db.query(query).stream()
                .map(row -> row.values().stream().map(Scenario::text).collect(Collectors.joining(" ")))
                .toList();
    }

    private static String text(Object value) {
        return value instanceof BigDecimal number ? number.stripTrailingZeros().toPlainString() : String.valueOf(value);
    }

    List<String> orderRows() {
        return rows("SELECT * FROM dbo.orders ORDER BY id");
    }

    List<String> versions() {
        return rows("SELECT id, note, is_current FROM dbo_history.orders ORDER BY id, event_id");
    }

    List<String> tablesOf(String schema) {
        return rows(
                "SELECT table_name FROM information_schema.tables WHERE table_type = 'BASE TABLE' AND table_schema = '"
                        + schema + "' ORDER BY table_name");
    }

    /** Each table of schema dbo has the source's rows, and so have the current versions of its history. */
    void assertEqualToSource(String columns, String... tables) {
        for (String table : tables) {
            List<String> expected = sourceRows("SELECT " + columns + " FROM dbo." + table);
            for (String from : List.of("dbo." + table, "dbo_history." + table + " WHERE is_current")) {
                assertThat(rows("SELECT " + columns + " FROM " + from))
                        .as(from)
                        .containsExactlyInAnyOrderElementsOf(expected);
            }
        }
    }

    /** Waits for a running route to make the assertions true. Until then, a table or a column may be missing. */
    void eventually(Runnable assertions) {
        soon().untilAsserted(() -> {
            try {
                assertions.run();
            } catch (AssertionError | DataAccessException e) {
                throw new AssertionError(status() + "\n" + e.getMessage(), e);
            }
        });
    }

    /** Each key's versions follow each other without overlap, and only the last can be current. */
    void assertPeriodsAreSound(String table, String key) {
        assertThat(rows("""
                SELECT event_id FROM (
                  SELECT *, lead(valid_from) OVER (PARTITION BY %s ORDER BY event_id) AS following FROM dbo_history.%s) AS h
                WHERE is_current <> (valid_to IS NULL) OR valid_to < valid_from
                   OR (following IS NOT NULL AND (is_current OR valid_to > following))""".formatted(key, table))).isEmpty();
    }
}
