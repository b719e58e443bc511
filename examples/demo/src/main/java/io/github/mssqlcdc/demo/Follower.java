package io.github.mssqlcdc.demo;

import io.github.mssqlcdc.MssqlCdcComponent;
import io.github.mssqlcdc.MssqlCdcConfiguration;
import io.github.mssqlcdc.cli.ChangePrinter;
import io.github.mssqlcdc.cli.Terminal;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.jspecify.annotations.Nullable;

/** A route that prints each change. */
final class Follower {
    private final MssqlCdcConfiguration options = new MssqlCdcConfiguration();
    private final ChangePrinter printer;
    private final Semaphore arrived = new Semaphore(0);
    private @Nullable CamelContext camel;

    Follower(String jdbcUrl, Path checkpoint, Terminal terminal) {
        options.setJdbcUrl(jdbcUrl);
        options.setCheckpointFile(checkpoint.toString());
        this.printer = new ChangePrinter(terminal);
    }

    void start() throws Exception {
        MssqlCdcComponent component = new MssqlCdcComponent();
        component.setConfiguration(options);

        camel = new DefaultCamelContext();
        camel.addComponent("mssql-cdc", component);
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from("mssql-cdc:dbo.*").process(printer).process(exchange -> arrived.release()));
        camel.start();
    }

    void stop() {
        if (camel != null) {
            camel.stop();
        }
    }

    void await(int changes) throws InterruptedException {
        if (!arrived.tryAcquire(changes, 30, TimeUnit.SECONDS)) {
            throw new IllegalStateException("Expected " + changes + " changes, and got " + arrived.availablePermits());
        }
    }

    /** How many changes arrived that nobody waited for. */
    int surplus() {
        return arrived.availablePermits();
    }
}
