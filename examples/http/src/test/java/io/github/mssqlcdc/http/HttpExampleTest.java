package io.github.mssqlcdc.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.Headers;
import io.github.mssqlcdc.Control;
import io.github.mssqlcdc.shop.Shop;
import io.github.mssqlcdc.support.Clock;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.main.Main;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpExampleTest {
    private record Post(String method, Headers headers, String body) {
        String id() {
            return headers.getFirst("Idempotency-Key");
        }
    }

    private final Shop shop = new Shop();
    private final List<Post> posts = new CopyOnWriteArrayList<>();
    private final List<Post> deadLetters = new CopyOnWriteArrayList<>();
    private final PrintStream stderr = System.err;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final Map<String, String> settings = new HashMap<>(shop.connection());
    private volatile Receiver.Policy webhookPolicy = (request, body) -> 200;
    private volatile int deadLetterStatus = 200;
    private Receiver webhook;
    private Receiver deadLetterServer;
    private Main camel;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        System.setErr(new PrintStream(log, true, UTF_8));
        webhook = recording(posts, (request, body) -> webhookPolicy.answer(request, body));
        deadLetterServer = recording(deadLetters, (request, body) -> deadLetterStatus);
        settings.put("webhook.url", webhook.url());
        settings.put("dead.letter.url", deadLetterServer.url());
        settings.put("checkpoint.file", directory.resolve("checkpoint").toString());
    }

    @AfterEach
    void closeAndFindNoSecretInTheLog() {
        camel.stop();
        webhook.close();
        deadLetterServer.close();
        shop.close();
        System.setErr(stderr);
        assertThat(log.toString(UTF_8)).contains("webhook").doesNotContain("Corner Bakery", "Zürich", Shop.PASSWORD);
    }

    @Test
    void postsEachChangeInOrderUnderItsEventId() {
        start();
        until(() -> posts.size() == 1);
        shop.execute("UPDATE dbo.customers SET name = N'Zürich'", "DELETE dbo.customers");
        until(() -> posts.size() == 3);

        assertThat(posts).allSatisfy(post -> {
            assertThat(post.method()).isEqualTo("POST");
            assertThat(post.headers().getFirst("Content-Type")).startsWith("application/json");
            assertThat(post.body()).startsWith("{\"id\":\"" + post.id() + "\"");
        });
        assertThat(posts.get(1).body()).contains("UPDATE", "Zürich");
        assertThat(posts.get(2).body()).contains("DELETE");
    }

    @Test
    void backsOffUntilAnOutageEnds() {
        webhookPolicy = (request, body) -> posts.size() <= 4 ? 503 : 200;
        AtomicLong now = new AtomicLong();
        camel = HttpExample.camel(settings);
        camel.bind("clock", (Clock) now::get);
        camel.start();
        for (int attempts = 1; attempts <= 4; attempts++) {
            String attempt = "(attempt " + attempts + ")";
            until(() ->
                    Control.of(camel.getCamelContext(), "webhook").getStatus().contains(attempt));
            assertThat(posts).hasSize(attempts);
            now.addAndGet(Duration.ofMillis(50L << attempts).toNanos());
        }
        until(() -> posts.size() == 5);

        assertThat(posts).map(Post::body).containsOnly(posts.get(0).body());
        assertThat(deadLetters).isEmpty();
    }

    @Test
    void sendsAgainAfterEveryAnswerThatIsNoRefusal() {
        List<Integer> failures = List.of(500, 502, 408, 429, 401, 404, 409, 302);
        AtomicInteger next = new AtomicInteger();
        Set<String> seen = ConcurrentHashMap.newKeySet();
        webhookPolicy = (request, body) -> seen.add(body) ? failures.get(next.getAndIncrement()) : 200;
        shop.execute("INSERT dbo.customers (id) SELECT value FROM GENERATE_SERIES(2, " + failures.size() + ")");
        start();
        until(() -> posts.size() == 2 * failures.size());

        for (int i = 0; i < posts.size(); i += 2) {
            assertThat(posts.get(i + 1).id()).isEqualTo(posts.get(i).id());
        }
        assertThat(deadLetters).isEmpty();
    }

    @Test
    void sendsAgainAfterADroppedConnectionAndAfterSilence() {
        Semaphore silence = new Semaphore(0);
        webhookPolicy = (request, body) -> {
            if (posts.size() == 1) {
                throw new IOException("hanging up");
            }
            if (posts.size() == 2) {
                silence.acquireUninterruptibly();
            }
            return 200;
        };
        settings.put("webhook.timeout", "500");
        start();
        try {
            until(() -> posts.size() >= 3);
        } finally {
            silence.release();
        }

        assertThat(posts).map(Post::id).containsOnly(posts.get(0).id());
        assertThat(deadLetters).isEmpty();
    }

    @Test
    void keepsAChangeThroughAStopDuringAnOutage() {
        webhookPolicy = (request, body) -> 503;
        start();
        until(() -> posts.size() >= 2);
        camel.stop();

        posts.clear();
        webhookPolicy = (request, body) -> 200;
        start();
        until(() -> posts.size() == 1);
        assertThat(posts.get(0).body()).contains("Corner Bakery");
        assertThat(deadLetters).isEmpty();
    }

    @Test
    void losesNothingWhenTheDeadLetterEndpointFailsToo() {
        webhookPolicy = (request, body) -> body.contains("Zürich") ? 422 : 200;
        deadLetterStatus = 500;
        start();
        until(() -> posts.size() == 1);
        shop.execute("INSERT dbo.customers VALUES (2, N'Zürich')", "INSERT dbo.customers VALUES (3, N'Later')");
        until(() -> deadLetters.size() >= 3);
        camel.stop();
        assertThat(posts).noneMatch(post -> post.body().contains("Later"));
        Post refused = posts.get(1);

        posts.clear();
        deadLetters.clear();
        deadLetterStatus = 200;
        start();
        until(() -> posts.size() == 2);

        assertThat(posts.get(1).body()).contains("Later");
        assertThat(deadLetters).singleElement().satisfies(letter -> {
            assertThat(letter.id()).isEqualTo(refused.id());
            assertThat(letter.body()).isEqualTo(refused.body());
            assertThat(letter.headers().getFirst("Refused-Status")).isEqualTo("422");
        });
    }

    private void start() {
        camel = HttpExample.camel(settings);
        camel.start();
    }

    private static Receiver recording(List<Post> into, Receiver.Policy policy) throws IOException {
        return new Receiver((request, body) -> {
            into.add(new Post(request.getRequestMethod(), request.getRequestHeaders(), body));
            return policy.answer(request, body);
        });
    }

    private void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(9)).until(condition);
    }
}
