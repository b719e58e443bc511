package io.github.mssqlcdc.starter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.mssqlcdc.Control;
import io.github.mssqlcdc.testkit.CdcDatabase;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.CamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;

class ActuatorTest {
    @RegisterExtension
    final CdcDatabase db = new CdcDatabase();

    @TempDir
    Path directory;

    private final List<Object> ids = new CopyOnWriteArrayList<>();
    private ConfigurableApplicationContext application;

    private void startStuck(Map<String, Object> properties) {
        db.execute(
                "CREATE TABLE dbo.orders (id int PRIMARY KEY, note varchar(9))",
                "INSERT dbo.orders VALUES (1, 'poison'), (2, 'fine')");
        db.enableTable("dbo", "orders");
        App app = new App()
                .web()
                .property("spring.datasource.url", db.jdbcUrl())
                .property("management.endpoint.health.probes.enabled", true)
                .route("mssql-cdc:dbo.orders?checkpointFile=" + directory.resolve("checkpoint"), exchange -> {
                    Object id = exchange.getMessage().getBody(Map.class).get("id");
                    if (id.equals(1)) {
                        throw new IllegalStateException("Refused");
                    }
                    ids.add(id);
                });
        properties.forEach(app::property);
        application = app.start();
        await().until(() -> Control.of(application.getBean(CamelContext.class), "orders")
                .getActivity()
                .equals("STUCK"));
    }

    @AfterEach
    void stop() {
        application.close();
    }

    private HttpResponse<String> call(String path, String argument) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:"
                + application.getEnvironment().getProperty("local.server.port") + "/actuator/" + path));
        if (argument != null) {
            request.header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString("{\"argument\":\"" + argument + "\"}"));
        }
        return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void byDefaultItIsNotExposedAndAStuckConsumerIsReady() throws Exception {
        startStuck(Map.of());

        assertThat(call("mssqlcdc", null).statusCode()).isEqualTo(404);
        assertThat(call("mssqlcdc/orders/moveTo", "latest").statusCode()).isEqualTo(404);
        assertThat(call("health", null).statusCode()).isEqualTo(503);
        assertThat(call("health/readiness", null).statusCode()).isEqualTo(200);
    }

    @Test
    void anOperatorFindsFetchesAndSkipsAPoisonChange() throws Exception {
        startStuck(Map.of(
                "management.endpoints.web.exposure.include", "health,mssqlcdc",
                "management.endpoint.health.group.readiness.include", "readinessState,camelHealth"));
        String status = call("mssqlcdc", null).body();
        String id = new ObjectMapper()
                .readTree(status)
                .at("/routes/orders/stuckEventId")
                .asText();

        assertThat(status)
                .contains("\"status\":\"STUCK\"", "\"position\":\"LSN ", "\"tables\":[\"dbo.orders\"]", "lagSeconds")
                .doesNotContain("poison");
        assertThat(call("health/readiness", null).statusCode()).isEqualTo(503);
        assertThat(call("mssqlcdc/other", null).statusCode()).isEqualTo(404);
        assertThat(call("mssqlcdc/orders/stuckChange", id).body()).contains("poison");
        HttpResponse<String> refused = call("mssqlcdc/orders/skipChange", "another");
        assertThat(refused.statusCode()).isEqualTo(400);
        assertThat(refused.body()).contains("is stuck on " + id);
        assertThat(call("mssqlcdc/orders/skipChange", id).body()).contains("poison");
        await().until(() -> ids.contains(2));
    }
}
