package io.github.mssqlcdc;

import java.io.FileOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.file.cluster.FileLockClusterService;
import org.apache.camel.impl.DefaultCamelContext;

/** One of two consumers on a checkpoint. It journals each change, and prints each new status. */
final class FailoverConsumer {
    /** The Exchange of a row with this text stays in flight until a byte comes on standard input. */
    static final String HOLD = "hold this one";

    static final String STANDBY = "STANDBY";

    private FailoverConsumer() {}

    /** Takes the URI and the journal. The lock files go beside the journal. */
    public static void main(String[] args) throws Exception {
        FileOutputStream journal = new FileOutputStream(args[1], true);
        Semaphore released = new Semaphore(0);
        CamelContext context = new DefaultCamelContext();
        context.disableJMX();
        if (args[0].startsWith("master:")) {
            context.addService(cluster(Path.of(args[1]).getParent()));
        }
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from(args[0]).routeId(Scenario.ROUTE).process(exchange -> {
                    JournalConsumer.Line line = JournalConsumer.Line.of(Received.of(exchange));
                    journal.write(line.toString().getBytes(StandardCharsets.UTF_8));
                    if (line.row().contains(HOLD)) {
                        released.acquire();
                    }
                }));
        context.start();
        printStatuses(context);
        // Ends with the test's JVM, which holds the other end.
        while (System.in.read() >= 0) {
            released.release();
        }
        context.stop();
        System.exit(0);
    }

    static FileLockClusterService cluster(Path directory) {
        FileLockClusterService cluster = new FileLockClusterService();
        cluster.setRoot(directory.resolve("locks").toString());
        cluster.setAcquireLockDelay(100, TimeUnit.MILLISECONDS);
        cluster.setAcquireLockInterval(500, TimeUnit.MILLISECONDS);
        return cluster;
    }

    private static void printStatuses(CamelContext context) {
        AtomicReference<String> last = new AtomicReference<>();
        Executors.newSingleThreadScheduledExecutor()
                .scheduleWithFixedDelay(
                        () -> {
                            String status = status(context);
                            if (!status.equals(last.getAndSet(status))) {
                                System.out.println(status);
                            }
                        },
                        0,
                        20,
                        TimeUnit.MILLISECONDS);
    }

    private static String status(CamelContext context) {
        try {
            return Control.of(context, Scenario.ROUTE).getStatus();
        } catch (IllegalStateException noConsumer) {
            return STANDBY;
        }
    }
}
