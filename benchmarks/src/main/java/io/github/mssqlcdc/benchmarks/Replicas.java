package io.github.mssqlcdc.benchmarks;

import io.github.mssqlcdc.benchmarks.client.ClientMain;
import io.github.mssqlcdc.benchmarks.client.DebeziumRoute;
import io.github.mssqlcdc.benchmarks.client.Job;
import io.github.mssqlcdc.benchmarks.measure.Clients;
import io.github.mssqlcdc.benchmarks.measure.Sample;
import io.github.mssqlcdc.benchmarks.measure.Throughput;
import io.github.mssqlcdc.benchmarks.server.Orders;
import io.github.mssqlcdc.benchmarks.server.Server;
import io.github.mssqlcdc.benchmarks.server.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The measurements from the source to the rows of a replica in PostgreSQL. */
record Replicas(Options options, Clients clients, Map<String, List<Sample>> samples) {
    private static final Job OURS = Job.of(Job.Reader.REPLICA, "");

    /** @param rows what the replica holds beforehand */
    private record Load(String name, Job job, int rows) {}

    void measure() throws IOException, InterruptedException {
        int rows = options.changes() / 5;
        List<Load> loads = Stream.of(
                        new Load("replica-ours", OURS, rows),
                        new Load("replica-debezium", Job.of(Job.Reader.DEBEZIUM_SINK, DebeziumRoute.TUNED), rows),
                        new Load("replica-history", Job.of(Job.Reader.REPLICA, "?history=true"), rows),
                        new Load("replica-large", OURS, rows * 10))
                .filter(load -> options.wants(load.name))
                .toList();
        if (loads.isEmpty()) {
            return;
        }
        try (Server server = new Server();
                Warehouse warehouse = new Warehouse()) {
            Orders orders = new Orders(server, 1, Orders.NARROW, 1);
            orders.passStartOfCapture();
            Path offsets = options.wants("replica-debezium")
                    ? clients.prime(server, Job.of(Job.Reader.DEBEZIUM, ""), orders.snapshot())
                    : null;
            orders.spreadTo(options.changes() / 2);
            List<String> sums = Warehouse.sumsOf(server);
            List<String> flags = List.of(
                    "-Xmx256m", "-Dorg.jboss.logging.provider=slf4j", "-D" + ClientMain.TARGET + "=" + warehouse.url());
            server.freeze();
            // Run 0 fills the simulator's cache.
            for (int run = 0; run <= options.runs(); run++) {
                for (Load load : run == 0 ? loads.subList(0, Math.min(2, loads.size())) : loads) {
                    warehouse.reset(load.rows, load.job.options().contains("history"));
                    Throughput.Case each = new Throughput.Case(load.name, load.job, orders.changes(), offsets, flags);
                    Sample sample = new Throughput(clients, 1).run(server, each);
                    warehouse.check(sums);
                    if (run > 0) {
                        samples.computeIfAbsent(load.name, name -> new ArrayList<>())
                                .add(sample);
                    }
                }
            }
        }
    }
}
