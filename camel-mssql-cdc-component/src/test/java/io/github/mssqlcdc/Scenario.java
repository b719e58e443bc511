package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.github.mssqlcdc.testkit.CdcDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckAware;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.service.ServiceHelper;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A database and a route that follows it. Runs on the simulator, or on SQL Server when mssql.url is set. */
abstract class Scenario {
    static final String ROUTE = "cdc";

    @RegisterExtension
    final CdcDatabase db;

    @RegisterExtension
    final Logs logs = new Logs();

    @TempDir
    Path directory;

    final List<Received> received = Collections.synchronizedList(new ArrayList<>());
    final Map<String, Object> beans = new HashMap<>();
    CamelContext context;

    private volatile int pauseAt = -1;

    Scenario() {
        this(new CdcDatabase());
    }

    Scenario(CdcDatabase db) {
        this.db = db;
    }

    @AfterEach
    void endScenario() throws IOException {
        stop();
        if (System.getProperty("mssql.url") == null) {
            SentStatements.collect(db.simulator());
        }
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(
                        System.getProperty("mssql.url") == null ? Integer.getInteger("wait.seconds", 30) : 120))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5));
    }

    void table(String name, String columns) {
        db.execute("CREATE TABLE dbo." + name + " (" + columns + ")");
        db.enableTable("dbo", name);
    }

    /** Turns Change Tracking on for the database and some tables. */
    void track(String... tables) {
        db.execute("ALTER DATABASE CURRENT SET CHANGE_TRACKING = ON");
        Stream.of(tables).forEach(table -> db.execute("ALTER TABLE dbo." + table + " ENABLE CHANGE_TRACKING"));
    }

    void parcel() {
        table("parcel", "id int PRIMARY KEY, label nvarchar(40)");
    }

    /** Parcels 1 and 2, each in a transaction of its own, and captured. */
    void twoCapturedParcels() {
        parcel();
        insert(1);
        insert(2);
        db.awaitCapture();
    }

    /** Inserts parcels in one transaction. */
    void insert(int... ids) {
        db.execute("INSERT INTO dbo.parcel (id, label) VALUES "
                + Arrays.stream(ids)
                        .mapToObj(id -> "(" + id + ", N'label " + id + "')")
                        .collect(Collectors.joining(", ")));
    }

    void cleanUp(String table, String lowWaterMark) {
        db.execute("EXEC sys.sp_cdc_cleanup_change_table @capture_instance = N'dbo_" + table + "', @low_water_mark = 0x"
                + lowWaterMark + ", @threshold = 5000");
    }

    void awaitCheckpointAt(String lsn) {
        soon().untilAsserted(() -> assertThat(checkpointFile()).content().contains("\"position\":\"" + lsn));
    }

    Path checkpointFile() {
        return directory.resolve("state/cdc.checkpoint");
    }

    /** Adds the connection and, unless the options choose them, a checkpoint file and the earliest start. */
    String uri(String tablesAndOptions) {
        String uri = "mssql-cdc:" + tablesAndOptions + (tablesAndOptions.contains("?") ? "&" : "?") + "delay=5";
        if (!uri.matches(".*(dataSource|jdbcUrl)=.*")) {
            uri += "&jdbcUrl=RAW(" + db.jdbcUrl() + ")";
        }
        if (!uri.matches(".*(checkpointFile|checkpointTable|idempotentRepository)=.*")) {
            uri += "&checkpointFile=" + checkpointFile();
        }
        return uri.contains("startFrom=") ? uri : uri + "&startFrom=earliest";
    }

    void start(String tablesAndOptions) {
        start(tablesAndOptions, route -> route.process(this::record));
    }

    void start(String tablesAndOptions, Consumer<RouteDefinition> steps) {
        startRoutes(routes -> steps.accept(routes.from(uri(tablesAndOptions)).routeId(ROUTE)));
    }

    void startRoutes(Consumer<RouteBuilder> routes) {
        context = newContext(routes);
        context.start();
    }

    CamelContext newContext(Consumer<RouteBuilder> routes) {
        CamelContext fresh = new DefaultCamelContext();
        if (!usesJmx()) {
            fresh.disableJMX();
        }
        beans.forEach(fresh.getRegistry()::bind);
        try {
            RouteBuilder.addRoutes(fresh, routes::accept);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return fresh;
    }

    boolean usesJmx() {
        return false;
    }

    void stop() {
        if (context != null) {
            context.stop();
            context = null;
        }
    }

    void record(Exchange exchange) {
        synchronized (received) {
            int before = received.size();
            received.addAll(Received.of(exchange).changes());
            if (before < pauseAt && received.size() >= pauseAt) {
                ServiceHelper.suspendService(
                        exchange.getContext().getRoute(ROUTE).getConsumer());
            }
        }
    }

    /** Suspends the consumer from inside the route, once this many Exchanges have arrived in all. */
    void pauseAt(int count) {
        pauseAt = count;
    }

    List<Received> awaitEvents(int count) {
        soon().alias(count + " events").until(() -> received.size() >= count);
        return events();
    }

    List<Received> events() {
        return List.copyOf(received);
    }

    /** These changes and no others have arrived, also once the consumer has nothing more to deliver. */
    void expect(String... briefs) {
        awaitEvents(briefs.length);
        MssqlCdcConsumer consumer = consumer();
        if (consumer != null) {
            awaitPolls(2);
            // A change that waits for its next attempt would arrive later still.
            soon().until(() -> !consumer.isStarted()
                    || (consumer.getPendingExchangesSize() == 0
                            && consumer.status().eventId() == null));
        }
        assertThat(events()).extracting(Received::brief).containsExactly(briefs);
    }

    /** Null if there is none, or another consumer wraps it. */
    MssqlCdcConsumer consumer() {
        Route route = context == null ? null : context.getRoute(ROUTE);
        return route != null && route.getConsumer() instanceof MssqlCdcConsumer consumer ? consumer : null;
    }

    /** Waits until this many more polls have begun, unless the consumer stops polling. */
    void awaitPolls(int count) {
        MssqlCdcConsumer consumer = consumer();
        long target = consumer.getCounter() + count;
        soon().until(() -> consumer.getCounter() >= target || !consumer.isStarted());
    }

    /** Stalls the connections, and waits until the consumer is in a read that gets no answer. */
    void stallARead() {
        Semaphore reading = new Semaphore(0);
        db.simulator().beforeNext("SELECT", () -> {
            db.simulator().stallConnections();
            reading.release();
        });
        reading.acquireUninterruptibly();
    }

    /** How the route's job ends. */
    CompletableFuture<Void> ended() {
        return consumer().ended();
    }

    HealthCheck.Result health() {
        return health(context);
    }

    static HealthCheck.Result health(CamelContext of) {
        return ((HealthCheckAware) of.getRoute(ROUTE).getConsumer())
                .getHealthCheck()
                .call();
    }

    /** Waits for health to be DOWN for a reason, and returns the whole reason. */
    String awaitDown(String reason) {
        return soon().until(
                        this::health,
                        result -> result.getState() == HealthCheck.State.DOWN
                                && result.getMessage().orElseThrow().contains(reason))
                .getMessage()
                .orElseThrow();
    }

    void awaitUp() {
        soon().until(() -> health().getState() == HealthCheck.State.UP);
    }

    /** The whole text of the error that fails the start. */
    String refusal(String tablesAndOptions) {
        return failureOf(() -> start(tablesAndOptions));
    }

    /** Runs the statements that a refused start offers, and returns its message. */
    String followAdvice(String uri) {
        String message = refusal(uri).split("\tat ")[0];
        Pattern.compile("(?:EXEC|GRANT|ALTER) [^;\n]*;")
                .matcher(message)
                .results()
                .map(match -> match.group())
                .distinct()
                .forEach(db::execute);
        return message;
    }

    static String failureOf(Runnable action) {
        Throwable failure = catchThrowable(action::run);
        assertThat(failure).as("the failure").isNotNull();
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
