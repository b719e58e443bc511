package io.github.mssqlcdc.benchmarks.client;

import java.nio.file.Files;
import java.nio.file.Path;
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
            case COMPONENT, COMPONENT_HEADERS -> {
                Processor sink = ComponentRoute.sink(tally);
                for (int round = 0; round < Math.max(1, job.rounds()); round++) {
                    Files.deleteIfExists(Path.of("checkpoint"));
                    Files.deleteIfExists(Path.of("checkpoint.lock"));
                    route(
                            ComponentRoute.uri(url, job),
                            job.reader() == Job.Reader.COMPONENT ? sink : readingHeaders(sink),
                            job,
                            tally);
                }
            }
            case DEBEZIUM -> route(DebeziumRoute.uri(url, job), DebeziumRoute.sink(tally), job, tally);
            case DEBEZIUM_JSON ->
                route(DebeziumRoute.uri(url, job), readingHeaders(DebeziumRoute.jsonSink(tally)), job, tally);
            case REPLICA -> ReplicaRoute.run(url, System.getProperty(TARGET), job, tally);
            case DEBEZIUM_SINK -> DebeziumSink.run(url, System.getProperty(TARGET), job, tally);
        }
        System.out.println(
                "digest " + tally.digest().count() + " " + tally.digest().checksum());
        System.exit(0);
    }

    private static void route(String uri, Processor sink, Job job, Tally tally) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.getRegistry().bind("keys", new MemoryIdempotentRepository());
            RouteBuilder.addRoutes(context, routes -> routes.from(uri).process(sink));
            context.start();
            if (job.rounds() > 0) {
                tally.begin();
            }
            tally.await();
        }
    }

    /** As an endpoint does that sends them on. */
    private static Processor readingHeaders(Processor sink) {
        return exchange -> {
            int[] read = {0};
            exchange.getMessage().getHeaders().forEach((name, value) -> read[0] += value == null ? 0 : 1);
            if (read[0] == 0) {
                throw new IllegalStateException("A change has no headers");
            }
            sink.process(exchange);
        };
    }

    private static void endWith(ProcessHandle parent) {
        var unused = parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1));
    }
}
