package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.github.mssqlcdc.monitor.Status;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.LoggingLevel;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many consumers in one small JVM. Most are stuck on a failing route, and so keep all that they have read. */
@Tag("slow")
class SharedHeapTest extends Scenario {
    private static final int ROWS = 1200;
    private static final int HEALTHY = 3;

    /** Each consumer takes the next of the sets of options that a space separates. */
    @ParameterizedTest
    @CsvSource({
        "200, 512m, startFrom=snapshot",
        "60, 256m, startFrom=snapshot&bodyFormat=json startFrom=snapshot&snapshotConcurrency=4&groupBy=batch"
                + " startFrom=earliest&concurrency=4 startFrom=earliest&groupBy=transaction"
    })
    void theLastConsumersDeliverEverythingWhileTheOthersAreStuck(int consumers, String heap, String options)
            throws Exception {
        // The table takes 10 MB of a consumer's heap.
        table("note", "id int PRIMARY KEY, content nvarchar(4000)");
        db.execute("INSERT dbo.note SELECT value, REPLICATE(N'ж', 4000) FROM GENERATE_SERIES(1, " + ROWS + ")");
        db.awaitCapture();
        Path output = directory.resolve("output");

        Process child = ChildJvm.start(
                Consumers.class, heap, output, db.jdbcUrl(), directory.toString(), "" + consumers, options);
        try {
            assertThat(child.waitFor(3, TimeUnit.MINUTES))
                    .as(() -> contentOf(output.toFile()))
                    .isTrue();
        } finally {
            child.destroyForcibly();
        }

        assertThat(output).content().contains("all delivered");
    }

    static final class Consumers {
        /** Takes the JDBC URL, a directory, the number of consumers, and their options. */
        public static void main(String[] args) throws Exception {
            int stuck = Integer.parseInt(args[2]) - HEALTHY;
            String[] options = args[3].split(" ");
            CountDownLatch left = new CountDownLatch(HEALTHY * ROWS);
            CamelContext context = new DefaultCamelContext();
            context.disableJMX();
            context.start();
            for (int i = 0; i < stuck + HEALTHY; i++) {
                String id = "consumer" + i;
                String uri = "mssql-cdc:note?jdbcUrl=RAW(%s)&checkpointFile=%s&%s"
                        .formatted(args[0], Path.of(args[1], id), options[i % options.length]);
                boolean fails = i < stuck;
                RouteBuilder.addRoutes(context, routes -> {
                    routes.errorHandler(routes.defaultErrorHandler().loggingLevel(LoggingLevel.OFF));
                    RouteDefinition route = routes.from(uri).routeId(id);
                    if (fails) {
                        route.throwException(new IllegalStateException("The sink is down."));
                    } else {
                        route.process(
                                exchange -> Received.of(exchange).changes().forEach(change -> left.countDown()));
                    }
                });
                // Each has read before the next exists, so the first ones take as much as a consumer that is alone.
                while (fails && Control.of(context, id).status().activity() != Status.Activity.STUCK) {
                    TimeUnit.MILLISECONDS.sleep(2);
                }
            }
            left.await();
            System.gc();
            Runtime jvm = Runtime.getRuntime();
            System.out.println("all delivered, with MB in use: " + ((jvm.totalMemory() - jvm.freeMemory()) >> 20));
            jvm.halt(0);
        }
    }
}
