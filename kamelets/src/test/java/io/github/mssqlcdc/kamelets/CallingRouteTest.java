package io.github.mssqlcdc.kamelets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.mssqlcdc.Control;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.impl.health.ConsumersHealthCheckRepository;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The route that uses the Kamelets decides about failures, and gives the consumer its name. */
class CallingRouteTest extends KameletScenario {
    @AutoClose
    private final Receiver receiver = new Receiver();

    private String sink() {
        return "kamelet:mssql-cdc-http-sink?retries=0&url=http://127.0.0.1:" + receiver.port();
    }

    private void deadLetters(RouteBuilder routes) {
        routes.from("direct:dead")
                .process(exchange -> received.add(exchange.getMessage().getBody(String.class)));
    }

    @Test
    void runsOnTheCamelThatTheBuildMeant() throws Exception {
        start(routes -> {});
        assertThat(camel.getVersion()).startsWith(System.getProperty("expected.camel.version", "4."));
    }

    @Test
    void itsHandlerMakesOneDeadLetterOfARefusal() throws Exception {
        receiver.script.add(400);
        insert(1);
        insert(2);
        start(routes -> {
            routes.onException(ChangeRefusedException.class).handled(true).to("direct:dead");
            deadLetters(routes);
            routes.from(SOURCE).to(sink());
        });

        await().until(() -> receiver.requests.size() == 2);

        assertThat(received).containsExactly(receiver.requests.get(0).body());
        assertThat(receiver.requests.get(1).body()).contains("\"key\":{\"id\":2}");
    }

    @Test
    void itsRedeliveryComesBeforeItsDeadLetterChannel() throws Exception {
        receiver.script.addAll(List.of(503, 503, 503));
        insert(1);
        start(routes -> {
            routes.errorHandler(routes.deadLetterChannel("direct:dead"));
            routes.onException(IOException.class).maximumRedeliveries(-1).redeliveryDelay(1);
            deadLetters(routes);
            routes.from(SOURCE).to(sink());
        });

        await().until(() -> receiver.requests.size() == 4 || !received.isEmpty());

        assertThat(received).isEmpty();
        assertThat(receiver.requests)
                .extracting(Receiver.Request::body)
                .containsOnly(receiver.requests.get(0).body());
    }

    @Test
    void itsHandlerSeesTheFileSinksFailure() throws Exception {
        Path obstacle = Files.createFile(directory.resolve("taken"));
        start(routes -> {
            routes.onException(IOException.class).handled(true).to("direct:dead");
            deadLetters(routes);
            routes.from("direct:in").to("kamelet:mssql-cdc-file-sink?directory=" + obstacle);
        });

        send(envelope("e1", "a", "null"));

        assertThat(received).containsExactly(envelope("e1", "a", "null"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theConsumerStopsAndStartsWithItAndRepeatsNothing(boolean removed) throws Exception {
        source("checkpointInterval", "1m");
        db.execute("INSERT dbo.orders SELECT value, N'x' FROM GENERATE_SERIES(1, 300)");
        Routes orders = routes -> routes.from(SOURCE).routeId("orders").delay(2).to(sink());
        start(orders);
        await().pollInterval(Duration.ofMillis(5)).until(() -> !receiver.requests.isEmpty());
        Control control = Control.of(camel, "orders");

        camel.getRouteController().stopRoute("orders");

        assertThat(control.getActivity()).isEqualTo("STOPPED");
        assertThat(control.getRetries()).isZero();
        if (removed) {
            camel.removeRoute("orders");
            assertThat(camel.getRoutes()).noneMatch(route -> route.getId().contains("source"));
            RouteBuilder.addRoutes(camel, orders::addTo);
        } else {
            camel.getRouteController().startRoute("orders");
        }
        await().until(() -> receiver.requests.size() >= 300);
        assertThat(receiver.requests).extracting(Receiver.Request::key).doesNotHaveDuplicates();
        assertThat(Control.of(camel, "orders").getActivity()).isEqualTo("STREAMING");
    }

    @Test
    void oneThatDoesNotStartByItselfLeavesTheConsumerStopped() throws Exception {
        insert(1);
        start(routes -> routes.from(SOURCE).routeId("orders").autoStartup(false).to(sink()));
        assertThat(db.query("SELECT name FROM sys.tables WHERE name = 'cdc_checkpoints'"))
                .isEmpty();

        camel.getRouteController().startRoute("orders");

        await().until(() -> receiver.requests.size() == 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void healthMetricsAndControlGoByItsId(boolean addedLater) throws Exception {
        SimpleMeterRegistry meters = new SimpleMeterRegistry();
        beans.put("meters", meters);
        receiver.otherwise = 503;
        insert(1);
        Routes orders = routes -> routes.from(SOURCE).routeId("orders").to(sink());
        start(addedLater ? routes -> {} : orders);
        if (addedLater) {
            RouteBuilder.addRoutes(camel, orders::addTo);
        }
        await().until(() -> receiver.requests.size() > 1);

        ConsumersHealthCheckRepository checks = new ConsumersHealthCheckRepository();
        checks.setCamelContext(camel);
        HealthCheck.Result health =
                checks.getCheck("consumer:orders").orElseThrow().call();
        assertThat(health.getState()).isEqualTo(HealthCheck.State.DOWN);
        assertThat(health.getDetails()).containsEntry("status", "STUCK");
        assertThat(Control.of(camel, "orders").getStuckEventId())
                .isEqualTo(receiver.requests.get(0).key());
        assertThat(meters.getMeters())
                .isNotEmpty()
                .allMatch(meter -> "orders".equals(meter.getId().getTag("routeId")));
    }
}
