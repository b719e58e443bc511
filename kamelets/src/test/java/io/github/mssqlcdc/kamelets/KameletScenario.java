package io.github.mssqlcdc.kamelets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.mssqlcdc.testkit.CdcDatabase;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A captured table, and a Camel context that loads the Kamelets from the classpath. */
abstract class KameletScenario {
    static final ObjectMapper JSON = new ObjectMapper();
    static final String SOURCE = "kamelet:mssql-cdc-source";
    /** Would be replaced, or would fail, if anything evaluated it. */
    static final String TRICKY = "{{nowhere}} ${body} $simple{id} #bean:x";

    @RegisterExtension
    final CdcDatabase db = new CdcDatabase();

    @TempDir
    Path directory;

    final Properties properties = new Properties();
    final Map<String, Object> beans = new HashMap<>();
    final List<String> received = new CopyOnWriteArrayList<>();
    CamelContext camel;

    interface Routes {
        void addTo(RouteBuilder builder);
    }

    @BeforeEach
    void shop() {
        db.execute("CREATE TABLE dbo.orders (id int PRIMARY KEY, note nvarchar(100))");
        db.enableTable("dbo", "orders");
        source("serverName", "127.0.0.1");
        source("serverPort", db.simulator().port());
        source("databaseName", db.name());
        source("username", "sa");
        source("password", saPassword(db));
        source("encrypt", false);
        source("tables", "dbo.orders");
        source("checkpointName", "test");
        source("checkpointInterval", 0);
        source("startFrom", "earliest");
    }

    static String saPassword(CdcDatabase database) {
        return database.jdbcUrl().replaceFirst(".*;password=([^;]*).*", "$1");
    }

    void source(String name, Object value) {
        properties.setProperty("camel.kamelet.mssql-cdc-source." + name, value.toString());
    }

    void insert(int id) {
        db.execute("INSERT dbo.orders VALUES (" + id + ", N'" + TRICKY + "')");
        db.awaitCapture();
    }

    void start(Routes routes) throws Exception {
        camel = new DefaultCamelContext();
        camel.getPropertiesComponent().setInitialProperties(properties);
        beans.forEach(camel.getRegistry()::bind);
        camel.addRoutes(new RouteBuilder() {
            @Override
            public void configure() {
                routes.addTo(this);
            }
        });
        camel.start();
    }

    void startCollecting() throws Exception {
        start(routes -> routes.from(SOURCE)
                .process(exchange -> received.add(exchange.getMessage().getBody(String.class))));
    }

    void startSink(String uri) throws Exception {
        start(routes -> routes.from("direct:in").to(uri));
    }

    void send(String body) {
        camel.createProducerTemplate().sendBody("direct:in", body);
    }

    @AfterEach
    void stop() {
        if (camel != null) {
            camel.stop();
        }
    }

    static String envelope(String id, String table, String key) {
        return """
            {"id":"%s","operation":"INSERT","database":"shop","schema":"dbo","table":"%s","lsn":"01",\
            "commitTime":"2026-01-31T23:59:59Z","key":%s,"after":{"n":12345678901234567890.1234567890120,"tiny":0.00000001}}""".formatted(id, table, key);
    }

    static String trace(Throwable failure) {
        return failure == null ? "" : failure + "\n" + trace(failure.getCause());
    }

    /** The messages of what fails a start. */
    static String refusal(ThrowingCallable start) {
        Throwable failure = catchThrowable(start);
        assertThat(failure).as("the failure").isNotNull();
        return trace(failure);
    }
}
