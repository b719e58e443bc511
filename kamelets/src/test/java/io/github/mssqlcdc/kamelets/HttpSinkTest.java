package io.github.mssqlcdc.kamelets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Message;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpSinkTest extends KameletScenario {
    @AutoClose
    private final Receiver receiver = new Receiver();

    private final List<Receiver.Request> requests = receiver.requests;

    private String sink(String more) {
        return "kamelet:mssql-cdc-http-sink?retryDelay=1&accessToken=RAW(t+k/n==)&url=RAW(http://127.0.0.1:"
                + receiver.port() + "/in?a=1&b=2)" + more;
    }

    @Test
    void retriesPassingFailuresUnderOneKey() throws Exception {
        receiver.script.addAll(
                List.of(503, 408, 429, 401, 302, Receiver.NO_ANSWER, Receiver.HANG_UP, Receiver.TRICKLE));
        startSink(sink("&requestTimeout=1000&retries=8"));
        send(envelope("e1", "a", "null"));

        assertThat(requests).hasSize(9).allSatisfy(request -> {
            assertThat(request.key()).isEqualTo("e1");
            assertThat(request.uri()).isEqualTo("/in?a=1&b=2");
            assertThat(request.headers().getFirst("Authorization")).isEqualTo("Bearer t+k/n==");
            assertThat(request.body()).isEqualTo(envelope("e1", "a", "null"));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 422})
    void failsAtOnceWhenRefused(int status) throws Exception {
        receiver.otherwise = status;
        startSink(sink(""));

        assertThatThrownBy(() -> send(envelope("e1", "a", "null")))
                .cause()
                .isInstanceOf(ChangeRefusedException.class)
                .hasMessage("The POST of e1 ended with HTTP " + status + ".");
        assertThat(requests).hasSize(1);
    }

    @Test
    void failsWithAnIOExceptionAfterItsRetries() throws Exception {
        receiver.otherwise = 503;
        startSink(sink("&retries=2"));

        assertThatThrownBy(() -> send(envelope("e1", "a", "null")))
                .cause()
                .isInstanceOf(IOException.class)
                .hasMessage("The POST of e1 ended with HTTP 503.");
        assertThat(requests).hasSize(3);
    }

    @Test
    void waitsAsLongAsTheReceiverAsks() throws Exception {
        receiver.script.add(429);
        receiver.answerHeaders.put("Retry-After", "1");
        startSink(sink(""));

        send(envelope("e1", "a", "null"));

        assertThat(requests.get(1).at()).isAfter(requests.get(0).at().plusMillis(990));
    }

    @Test
    void sendsOnlyItsOwnHeadersAndLeavesTheMessageAsItWas() throws Exception {
        String body = envelope("e1", "表é", "null");
        Map<String, Object> headers = Map.of(
                "cdcTable", "a", "CamelHttpPath", "/other", "CamelHttpMethod", "GET", "Content-Type", "text/plain");
        receiver.otherwise = 200;
        receiver.answerBody = "thanks";
        properties.setProperty(
                "camel.kamelet.mssql-cdc-http-sink.url",
                "http://127.0.0.1:" + receiver.port() + "/a%2Fb?sig=x%2By%3D&q=a+b&proxyHost=c");
        startSink("kamelet:mssql-cdc-http-sink");

        Message after = camel.createProducerTemplate()
                .request("direct:in", exchange -> {
                    exchange.getMessage().setBody(body);
                    exchange.getMessage().setHeaders(new HashMap<>(headers));
                })
                .getMessage();

        assertThat(after.getBody()).isEqualTo(body);
        assertThat(after.getHeaders()).containsExactlyInAnyOrderEntriesOf(headers);
        assertThat(requests).singleElement().satisfies(request -> {
            assertThat(request.uri()).isEqualTo("/a%2Fb?sig=x%2By%3D&q=a+b&proxyHost=c");
            assertThat(request.body()).isEqualTo(body);
            assertThat(request.headers().get("Content-Type")).containsExactly("application/json");
            assertThat(request.headers().keySet()).noneMatch(name -> name.matches("(?i)cdc.*|camel.*"));
        });
    }

    @Test
    void postsAGroupOnce() throws Exception {
        startSink(sink(""));
        String group = "[" + envelope("e1", "a", "null") + "," + envelope("e2", "a", "null") + "]";
        send("[]");
        send(group);

        assertThat(requests).extracting(Receiver.Request::key).containsExactly("e1..e2");
        assertThat(requests.get(0).body()).isEqualTo(group);
    }

    @Test
    void isRedeliveredOncePerAttemptNotOncePerLayer() throws Exception {
        receiver.otherwise = 500;
        insert(1);
        start(routes -> {
            routes.errorHandler(routes.deadLetterChannel("direct:dead")
                    .maximumRedeliveries(2)
                    .redeliveryDelay(0));
            routes.from("direct:dead").process(exchange -> received.add("dead"));
            routes.from(SOURCE).to(sink("&retries=0"));
        });
        await().until(() -> !received.isEmpty());
        stop();

        assertThat(received).hasSize(1);
        assertThat(requests).hasSize(3);
    }

    @Test
    void aShutdownDuringAnOutageIsPromptAndMakesNoDeadLetter() throws Exception {
        receiver.otherwise = 503;
        insert(1);
        Routes pipe = routes -> {
            routes.errorHandler(routes.deadLetterChannel("direct:dead"));
            routes.from("direct:dead").process(exchange -> received.add("dead"));
            routes.from(SOURCE).to(sink("&retries=100000"));
        };
        start(pipe);
        await().until(() -> !requests.isEmpty());
        var shutdown = camel.getShutdownStrategy();
        stop();
        assertThat(shutdown.isTimeoutOccurred()).isFalse();

        requests.clear();
        receiver.otherwise = 204;
        start(pipe);
        await().until(() -> !requests.isEmpty());
        assertThat(received).isEmpty();
    }

    @Test
    void holdsTheCheckpointBackWhileItFails() throws Exception {
        receiver.otherwise = 500;
        insert(1);
        insert(2);
        Routes pipe = routes -> routes.from(SOURCE).to(sink("&retries=1"));
        start(pipe);
        await().until(() -> requests.size() >= 4);
        stop();
        String stuck = requests.get(0).key();
        assertThat(requests).extracting(Receiver.Request::key).containsOnly(stuck);

        requests.clear();
        receiver.otherwise = 204;
        start(pipe);
        await().until(() -> requests.size() == 2);
        assertThat(requests.get(0).key()).isEqualTo(stuck);
        assertThat(requests.get(0).body()).contains(TRICKY);
    }
}
