package io.github.mssqlcdc.benchmarks;

import io.github.mssqlcdc.benchmarks.measure.Clients;
import io.github.mssqlcdc.benchmarks.report.Chart;
import io.github.mssqlcdc.benchmarks.report.JsonReport;
import io.github.mssqlcdc.benchmarks.report.MarkdownReport;
import io.github.mssqlcdc.benchmarks.report.Results;
import io.github.mssqlcdc.benchmarks.server.Server;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;

/** What {@code benchmarks/run} runs. */
public final class Benchmark {
    private Benchmark() {}

    public static void main(String[] arguments) throws Exception {
        if (List.of(arguments).contains("--help")) {
            System.out.print(Options.USAGE);
            return;
        }
        Options options;
        try {
            options = Options.parse(List.of(arguments));
        } catch (IllegalArgumentException e) {
            System.err.print(e.getMessage() + "\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        if (!options.url().isEmpty()) {
            System.setProperty(Server.URL_PROPERTY, options.url());
        }
        run(options);
    }

    /** A failed measurement fails the benchmark, after those before it have been reported. */
    static void run(Options options) throws Exception {
        Results results = new Results();
        Files.createDirectories(options.output());
        try (Clients clients = new Clients(options.output(), options.jvmFlags())) {
            Polling polling = new Polling(options, clients, results);
            Rates rates = new Rates(options, clients, results.samples());
            // The idle clients wait beside the measurements that need little CPU.
            Future<Map<String, Double>> idle = polling.startIdle();
            polling.manyTables();
            polling.latency();
            rates.lanes();
            rates.shapes();
            results.idleStatements().putAll(idle.get());
            new Replicas(options, clients, results.samples()).measure();
            rates.manyTables();
            rates.tracking();
            rates.snapshot();
            rates.backlog();
        } finally {
            System.out.print(MarkdownReport.of(results));
            Files.writeString(options.output().resolve("results.json"), JsonReport.of(results));
            Files.writeString(options.output().resolve("chart.svg"), Chart.of(results));
        }
    }
}
