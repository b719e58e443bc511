package io.github.mssqlcdc.benchmarks.client;

import java.util.List;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;

/** One client. It keeps its checkpoint in the working directory, and reports in lines on standard output. */
public final class ClientMain {
    /** The environment variable with the JDBC URL, whose password a command line would show. */
    public static final String URL = "BENCHMARK_JDBC_URL";

    /** The system property with the JDBC URL of a replica's database. */
    public static final String TARGET = "benchmark.target";

    private ClientMain() {}

    /** The arguments are the number of changes to expect, then a {@link Job}. */
    public static void main(String[] arguments) throws Exception {
        ProcessHandle.current().parent().ifPresent(ClientMain::endWith);
        Job job = Job.fromArguments(List.of(arguments).subList(1, arguments.length));
        Tally tally = new Tally(job, Long.parseLong(arguments[0]));
        String url = Objects.requireNonNull(System.getenv(URL), URL);
        switch (job.reader()) {
            case DRAIN -> BareLoop.drain(url, tally);
            case BARE -> BareLoop.read(url, tally);
            case COMPONENT -> route(ComponentRoute.uri(url, job), ComponentRoute.sink(tally), tally);
            case DEBEZIUM -> route(DebeziumRoute.uri(url, job), DebeziumRoute.sink(tally), tally);
            case REPLICA -> ReplicaRoute.run(url, System.getProperty(TARGET), job, tally);
            case DEBEZIUM_SINK -> DebeziumSink.run(url, System.getProperty(TARGET), job, tally);
        }
        System.out.println(
                "digest " + tally.digest().count() + " " + tally.digest().checksum());
        System.exit(0);
    }

    private static void route(String uri, Processor sink, Tally tally) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.getRegistry().bind("keys", new MemoryIdempotentRepository());
            RouteBuilder.addRoutes(context, routes -> routes.from(uri).process(sink));
            context.start();
            tally.await();
        }
    }

    private static void endWith(ProcessHandle parent) {
        var unused = parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1));
    }
}
