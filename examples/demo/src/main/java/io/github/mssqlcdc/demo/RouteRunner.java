package io.github.mssqlcdc.demo;

import io.github.mssqlcdc.MssqlCdcComponent;
import io.github.mssqlcdc.MssqlCdcConsumer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.camel.Route;
import org.apache.camel.main.Main;

/** Runs the routes of a YAML or Java file on Camel Main, until Ctrl-C or until each route has reached its stopAt. */
public final class RouteRunner {
    private RouteRunner() {}

    public static void main(String[] args) {
        if (!args[0].matches(".*\\.(yaml|java)") || !Files.isRegularFile(Path.of(args[0]))) {
            System.err.println(args[0] + " is not an existing .yaml or .java file.");
            System.exit(2);
        }
        if (System.getenv("MSSQL_JDBC_URL") == null) {
            System.err.println(
                    "Set MSSQL_JDBC_URL, MSSQL_USER and MSSQL_PASSWORD. For ./demo shop, run: source shop.env");
            System.exit(2);
        }
        try {
            run(args[0]);
        } catch (Exception e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                System.err.println(cause.getMessage());
            }
            System.exit(1);
        }
    }

    private static void run(String file) throws Exception {
        MssqlCdcComponent cdc = new MssqlCdcComponent();
        cdc.getConfiguration().setJdbcUrl(System.getenv("MSSQL_JDBC_URL"));
        cdc.getConfiguration().setUsername(System.getenv("MSSQL_USER"));
        cdc.getConfiguration().setPassword(System.getenv("MSSQL_PASSWORD"));
        Main main = new Main();
        main.bind("mssql-cdc", cdc);
        main.configure().withRoutesIncludePattern("file:" + file);
        Runtime.getRuntime().addShutdownHook(new Thread(main::stop));
        main.start();
        try {
            CompletableFuture.allOf(main.getCamelContext().getRoutes().stream()
                            .map(RouteRunner::endOf)
                            .toArray(CompletableFuture<?>[]::new))
                    .get();
        } catch (ExecutionException e) {
            // Ctrl-C also ends a consumer early, and is no failure.
            if (!main.isStoppingOrStopped()) {
                throw new IllegalStateException("A route has failed.", e.getCause());
            }
        }
        main.stop();
    }

    /** A route that reads from another component never ends by itself. */
    private static CompletableFuture<?> endOf(Route route) {
        return route.getConsumer() instanceof MssqlCdcConsumer consumer ? consumer.ended() : new CompletableFuture<>();
    }
}
