package io.github.mssqlcdc.kamelets;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** An HTTP server on loopback that answers as it is told, and keeps the requests. */
final class Receiver implements AutoCloseable {
    static final int NO_ANSWER = 0;
    static final int HANG_UP = 1;
    static final int TRICKLE = 2;

    record Request(String uri, Headers headers, String body, Instant at) {
        String key() {
            return headers.getFirst("Idempotency-Key");
        }
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    final Queue<Integer> script = new ConcurrentLinkedQueue<>();
    final Map<String, String> answerHeaders = new ConcurrentHashMap<>();
    volatile int otherwise = 204;
    volatile String answerBody = "";
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Receiver() {
        this(null);
    }

    Receiver(HttpsConfigurator tls) {
        InetSocketAddress address = new InetSocketAddress("127.0.0.1", 0);
        try {
            server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(tls);
        }
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    private void answer(HttpExchange call) throws IOException {
        int status = Objects.requireNonNullElse(script.poll(), otherwise);
        requests.add(new Request(
                call.getRequestURI().toString(),
                call.getRequestHeaders(),
                new String(call.getRequestBody().readAllBytes(), StandardCharsets.UTF_8),
                Instant.now()));
        answerHeaders.forEach(call.getResponseHeaders()::add);
        if (status == TRICKLE) {
            call.sendResponseHeaders(200, 0);
            while (!threads.isShutdown()) {
                call.getResponseBody().write('x');
                call.getResponseBody().flush();
                LockSupport.parkNanos(20_000_000);
            }
        } else if (status > TRICKLE) {
            call.sendResponseHeaders(status, answerBody.isEmpty() ? -1 : 0);
            if (!answerBody.isEmpty()) {
                call.getResponseBody().write(answerBody.getBytes(StandardCharsets.UTF_8));
            }
        }
        if (status != NO_ANSWER) {
            call.close();
        }
    }

    @Override
    public void close() {
        threads.shutdown();
        server.stop(0);
    }
}
