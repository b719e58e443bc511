package io.github.mssqlcdc.http;

import com.sun.net.httpserver.HttpExchange;
import io.github.mssqlcdc.MssqlCdcComponent;
import io.github.mssqlcdc.shop.Shop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.main.Main;

/** Posts the changes of the database in MSSQL_JDBC_URL or, without one, those of a shop to a local server. */
public final class HttpExample {
    private HttpExample() {}

    public static void main(String[] args) throws Exception {
        if (System.getenv("MSSQL_JDBC_URL") != null) {
            camel(Map.of()).run();
        } else if (System.getenv("WEBHOOK_URL") != null || System.getenv("DEAD_LETTER_URL") != null) {
            // A forgotten database URL must not send the sample shop to a real receiver.
            System.err.println("Set MSSQL_JDBC_URL, or unset WEBHOOK_URL and DEAD_LETTER_URL to simulate.");
            System.exit(2);
        } else {
            simulate();
        }
    }

    static Main camel(Map<String, String> overrides) {
        // Not a property: Camel would take braces in the password for a placeholder, and print it in the error.
        MssqlCdcComponent cdc = new MssqlCdcComponent();
        cdc.getConfiguration().setPassword(System.getenv("MSSQL_PASSWORD"));
        Main main = new Main();
        main.bind("mssql-cdc", cdc);
        main.configure().addRoutesBuilder(new WebhookRoutes());
        overrides.forEach(main::addOverrideProperty);
        return main;
    }

    private static void simulate() throws Exception {
        AtomicInteger requests = new AtomicInteger();
        try (Shop shop = new Shop();
                Receiver webhook = new Receiver((request, body) -> show("webhook", request, moody(requests)));
                Receiver deadLetters = new Receiver((request, body) -> show("dead letters", request, 200))) {
            Map<String, String> settings = new HashMap<>(shop.connection());
            settings.put("webhook.url", webhook.url());
            settings.put("dead.letter.url", deadLetters.url());
            // Each simulator is a new database, which an earlier checkpoint would not fit.
            Path directory = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "shop-");
            settings.put(
                    "camel.component.mssql-cdc.checkpointFile",
                    directory.resolve("checkpoint").toString());
            System.out.println("A shop on the simulator posts to a server that fails now and then. Ctrl-C ends.");
            shop.keepSelling();
            camel(settings).run();
        }
    }

    private static int moody(AtomicInteger requests) {
        return switch (requests.incrementAndGet() % 10) {
            case 3, 4 -> 503;
            case 7 -> 422;
            default -> 200;
        };
    }

    private static int show(String server, HttpExchange request, int status) {
        System.out.printf(
                "  %-12s %d  %s%n", server, status, request.getRequestHeaders().getFirst("Idempotency-Key"));
        return status;
    }
}
