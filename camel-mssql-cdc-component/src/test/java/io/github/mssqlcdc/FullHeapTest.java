package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.github.mssqlcdc.change.Row;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other code fills the heap while a job runs, in a JVM of its own. */
@Tag("slow")
class FullHeapTest extends Scenario {
    private static final int ROWS = 20_000;

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void theJobGoesOnOnceThereIsRoomAndDeliversEveryRow(int lanes) throws Exception {
        parcel();
        db.execute("INSERT dbo.parcel (id) SELECT value FROM GENERATE_SERIES(1, " + ROWS + ")");
        db.awaitCapture();
        Path output = directory.resolve("output");
        String uri = uri("parcel?stopAt=caughtUp&maxMessagesPerPoll=500&concurrency=" + lanes);
        Process job = ChildJvm.start(Job.class, List.of("-Xmx64m"), output, uri);
        try {
            assertThat(job.waitFor(Integer.getInteger("wait.seconds", 90), TimeUnit.SECONDS))
                    .as(() -> contentOf(output.toFile()))
                    .isTrue();
        } finally {
            job.destroyForcibly();
        }

        assertThat(output).content().contains("met a full heap: true", "ended well with " + ROWS + " rows");
    }

    static final class Job {
        private static volatile Object[] ballast;
        private static volatile byte[] scratch;
        private static volatile boolean freed;

        public static void main(String[] args) throws Exception {
            BitSet seen = new BitSet(ROWS + 1);
            CountDownLatch underWay = new CountDownLatch(1000);
            AtomicBoolean metFullHeap = new AtomicBoolean();
            CamelContext context = new DefaultCamelContext();
            context.disableJMX();
            context.getShutdownStrategy().setTimeout(2);
            RouteBuilder.addRoutes(
                    context,
                    routes -> routes.from(args[0]).routeId(ROUTE).process(exchange -> {
                        synchronized (seen) {
                            seen.set((int)
                                    exchange.getMessage().getBody(Row.class).get("id"));
                        }
                        underWay.countDown();
                        // From here on no row passes until the heap has been full, so the job cannot end before that.
                        while (underWay.getCount() == 0 && !freed) {
                            try {
                                scratch = new byte[1 << 20];
                                Thread.yield();
                            } catch (OutOfMemoryError full) {
                                metFullHeap.set(true);
                                throw full;
                            }
                        }
                    }));
            context.start();
            CompletableFuture<Void> ended =
                    ((MssqlCdcConsumer) context.getRoute(ROUTE).getConsumer()).ended();
            underWay.await();
            fillTheHeap(metFullHeap);
            System.out.println("met a full heap: " + metFullHeap);
            System.out.println(ended.handle((done, failure) -> failure == null
                            ? "ended well with " + seen.cardinality() + " rows"
                            : "the job failed: " + failure)
                    .get());
            System.exit(0);
        }

        private static void fillTheHeap(AtomicBoolean metFullHeap) {
            int size = 1 << 16;
            // On a busy machine, filling the heap takes longer.
            for (long begin = System.nanoTime();
                    System.nanoTime() - begin < (metFullHeap.get() ? 2 : 20) * 1_000_000_000L; ) {
                try {
                    ballast = new Object[] {ballast, new byte[size]};
                } catch (OutOfMemoryError full) {
                    size = Math.max(16, size / 2);
                }
            }
            ballast = null;
            freed = true;
        }
    }
}
