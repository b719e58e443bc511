package io.github.mssqlcdc.benchmarks;

import io.github.mssqlcdc.benchmarks.client.DebeziumRoute;
import io.github.mssqlcdc.benchmarks.client.Digest;
import io.github.mssqlcdc.benchmarks.client.Job;
import io.github.mssqlcdc.benchmarks.measure.Clients;
import io.github.mssqlcdc.benchmarks.measure.Progress;
import io.github.mssqlcdc.benchmarks.measure.Sample;
import io.github.mssqlcdc.benchmarks.measure.Throughput;
import io.github.mssqlcdc.benchmarks.server.Orders;
import io.github.mssqlcdc.benchmarks.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The measurements of throughput: which clients read which data. */
record Rates(Options options, Clients clients, Map<String, List<Sample>> samples) {
    private static final Job OURS = Job.of(Job.Reader.COMPONENT, "&startFrom=earliest");
    private static final Job DEBEZIUM = Job.of(Job.Reader.DEBEZIUM, "");
    private static final Job TUNED = Job.of(Job.Reader.DEBEZIUM, DebeziumRoute.TUNED);
    private static final List<String> SMALL_HEAP = List.of("-Xmx128m");
    private static final int SINK_MILLIS = 5;
    private static final Duration FAR = Duration.ofMillis(10);

    /** One backlog, which is measured at two sizes as it grows. */
    void backlog() throws IOException, InterruptedException {
        boolean debezium = options.wants("debezium", "headers-debezium", "far-debezium");
        if (!debezium && !options.wants("drain", "bare", "ours", "json", "repository", "headers", "far", "backlog")) {
            return;
        }
        try (Server server = new Server()) {
            Orders orders = new Orders(server, 1, Orders.NARROW, 1);
            orders.passStartOfCapture();
            // Debezium cannot be told to start at the oldest change, so it saves an offset before there is any.
            Path offsets = debezium ? clients.prime(server, DEBEZIUM, orders.snapshot()) : null;
            grow(orders, options.changes() / 10);
            measure(server, inRounds("backlog-small", OURS, orders, 10, SMALL_HEAP));
            server.thaw();
            grow(orders, options.changes());
            Digest changes = orders.changes();
            compare(server, changes, offsets);
            measure(server, inRounds("backlog-large", OURS, orders, 1, SMALL_HEAP));
            if (!Server.isSimulated()) {
                return;
            }
            server.setNetwork(FAR, 0);
            measure(
                    server,
                    new Throughput.Case("far-ours", OURS, changes),
                    new Throughput.Case("far-debezium-defaults", DEBEZIUM, changes, offsets, List.of()),
                    new Throughput.Case("far-debezium-tuned", TUNED, changes, offsets, List.of()));
        }
    }

    void snapshot() throws IOException, InterruptedException {
        if (!options.wants("snapshot", "ranges")) {
            return;
        }
        try (Server server = new Server()) {
            Progress.log("writing " + options.changes() + " rows");
            Digest rows = new Orders(server, 1, Orders.NARROW, options.changes()).snapshot();
            measure(
                    server,
                    new Throughput.Case("snapshot-ours", Job.of(Job.Reader.COMPONENT, ""), rows),
                    new Throughput.Case("snapshot-debezium-defaults", DEBEZIUM, rows),
                    new Throughput.Case("snapshot-debezium-tuned", TUNED, rows));
            if (options.wants("ranges") && Server.isSimulated()) {
                List<Sample> unlimited = Objects.requireNonNull(samples.get("snapshot-ours"));
                Sample median = unlimited.stream()
                        .sorted(Comparator.comparingDouble(Sample::perSecond))
                        .toList()
                        .get(unlimited.size() / 2);
                server.setNetwork(
                        Duration.ZERO, Math.round(median.perSecond() * median.bytes() / median.changes() / 5));
                measure(
                        server,
                        new Throughput.Case("ranges-1", Job.of(Job.Reader.COMPONENT, ""), rows),
                        new Throughput.Case("ranges-4", Job.of(Job.Reader.COMPONENT, "&snapshotConcurrency=4"), rows));
            }
        }
    }

    /** Every table has twenty changes. */
    void manyTables() throws IOException, InterruptedException {
        manyTables("tables-few", Math.max(1, options.changes() / 2000), 10);
        manyTables("tables-many", Math.max(1, options.changes() / 2000) * 10, 1);
    }

    private void manyTables(String name, int tables, int rounds) throws IOException, InterruptedException {
        if (options.wants(name)) {
            try (Server server = new Server()) {
                Orders orders = new Orders(server, tables, Orders.NARROW, 0);
                grow(orders, 20L * tables);
                measure(server, inRounds(name, OURS.onTables(tables), orders, rounds, List.of()));
            }
        }
    }

    /** Without the cache, so that the server's work counts. */
    void tracking() throws IOException, InterruptedException {
        if (options.wants("tracking")) {
            try (Server server = new Server()) {
                server.simulator().ifPresent(simulator -> simulator.cacheReplies(0));
                Orders orders = new Orders(server, 1, Orders.NARROW, 0);
                orders.track();
                Job job = ours("&captureMethod=changeTracking");
                orders.insertDistinct(options.changes() / 50);
                measure(server, inRounds("tracking-small", job, orders, 10, List.of()));
                server.thaw();
                orders.insertDistinct(options.changes() / 50 * 9);
                measure(server, inRounds("tracking-large", job, orders, 1, List.of()));
            }
        }
    }

    private static Throughput.Case inRounds(String name, Job job, Orders orders, int rounds, List<String> jvmFlags) {
        return new Throughput.Case(name, job.inRounds(rounds), orders.changes().times(rounds), null, jvmFlags);
    }

    void shapes() throws IOException, InterruptedException {
        shape("wide", 1, Orders.WIDE, options.changes() / 10);
        shape("tables20", 20, Orders.NARROW, options.changes());
    }

    void lanes() throws IOException, InterruptedException {
        lanes(1, options.changes() / 320);
        lanes(32, options.changes() / 320);
    }

    private void compare(Server server, Digest changes, @Nullable Path offsets)
            throws IOException, InterruptedException {
        measure(
                server,
                new Throughput.Case("drain", Job.of(Job.Reader.DRAIN, ""), changes),
                new Throughput.Case("bare", Job.of(Job.Reader.BARE, ""), changes),
                new Throughput.Case("ours", OURS, changes),
                new Throughput.Case("debezium-defaults", DEBEZIUM, changes, offsets, List.of()),
                new Throughput.Case("debezium-tuned", TUNED, changes, offsets, List.of()),
                new Throughput.Case("json", ours("&bodyFormat=json"), changes),
                new Throughput.Case(
                        "headers-ours",
                        Job.of(Job.Reader.COMPONENT_HEADERS, OURS.options() + "&bodyFormat=json"),
                        changes),
                new Throughput.Case(
                        "headers-debezium-defaults", Job.of(Job.Reader.DEBEZIUM_JSON, ""), changes, offsets, List.of()),
                new Throughput.Case(
                        "headers-debezium-tuned",
                        Job.of(Job.Reader.DEBEZIUM_JSON, DebeziumRoute.TUNED),
                        changes,
                        offsets,
                        List.of()),
                new Throughput.Case("repository", ours("&idempotentRepository=#keys"), changes));
    }

    private void shape(String name, int tables, int noteLength, int size) throws IOException, InterruptedException {
        if (options.wants(name)) {
            try (Server server = new Server()) {
                Orders orders = new Orders(server, tables, noteLength, 0);
                grow(orders, size);
                measure(server, new Throughput.Case(name, OURS.onTables(tables), orders.changes()));
            }
        }
    }

    private void lanes(int lanes, int size) throws IOException, InterruptedException {
        String name = "lanes-" + lanes;
        if (options.wants(name)) {
            try (Server server = new Server()) {
                Orders orders = new Orders(server, 1, Orders.NARROW, 0);
                orders.insertDistinct(Math.max(size, 640));
                Job job = ours("&concurrency=" + lanes).intoSink(SINK_MILLIS);
                measure(server, new Throughput.Case(name, job, orders.changes()));
            }
        }
    }

    private void measure(Server server, Throughput.Case... all) throws IOException, InterruptedException {
        List<Throughput.Case> cases =
                Stream.of(all).filter(each -> options.wants(each.name())).toList();
        List<Throughput.Case> warmUps = cases.stream()
                .filter(each -> server.needsWarmUp(statementsOf(each.name())))
                .toList();
        samples.putAll(new Throughput(clients, options.runs()).measure(server, cases, warmUps));
    }

    /** Cases that send the same statements share a warm-up. */
    private static String statementsOf(String name) {
        return switch (name) {
            case "drain" -> "bare";
            case "json", "repository", "headers-ours", "backlog-large" -> "ours";
            case "ranges-1" -> "snapshot-ours";
            default -> name.replaceFirst("(headers|far)-debezium", "debezium");
        };
    }

    private static void grow(Orders orders, long size) {
        Progress.log("writing changes up to " + size);
        orders.growTo(size);
    }

    private static Job ours(String options) {
        return Job.of(Job.Reader.COMPONENT, OURS.options() + options);
    }
}
