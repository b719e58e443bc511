package io.github.mssqlcdc.kamelets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.mssqlcdc.Control;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kamelet.KameletComponent;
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

    @Test
    void whileItIsStoppedNoChangeBecomesADeadLetter() throws Exception {
        KameletComponent kamelets = new KameletComponent();
        kamelets.setBlock(false);
        beans.put("kamelet", kamelets);
        start(routes -> {
            routes.errorHandler(routes.deadLetterChannel("direct:dead"));
            deadLetters(routes);
            routes.from(SOURCE).routeId("orders").to(sink());
        });
        camel.getRouteController().stopRoute("orders");
        insert(1);
        await().until(() -> !received.isEmpty() || Control.of(camel, "orders").getRetries() > 0);

        camel.getRouteController().startRoute("orders");

        await().until(() -> receiver.requests.size() == 1);
        assertThat(received).isEmpty();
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
