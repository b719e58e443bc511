package io.github.mssqlcdc.benchmarks.measure;

import io.github.mssqlcdc.benchmarks.client.Job;
import io.github.mssqlcdc.benchmarks.server.Orders;
import io.github.mssqlcdc.benchmarks.server.Server;
import io.github.mssqlcdc.testkit.CdcSimulator;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Counts the statements that the simulator receives. */
public final class Statements {
    private static final String APPLICATION = "counted";
    private static final String POLL = "SELECT MAX(start_lsn)";
    private static final int INSERTS = 20;

    private Statements() {}

    /** For each client, the statements a minute in the second of two quiet periods. */
    public static Map<String, Double> whenIdle(Clients clients, Map<String, Job> jobs, Duration period)
            throws IOException, InterruptedException {
        try (Server server = new Server()) {
            CdcSimulator simulator = server.simulator().orElseThrow();
            Orders orders = new Orders(server, 1, Orders.NARROW, 1);
            Watchers watchers = new Watchers(clients, server, jobs, orders.snapshotAndNext(1));
            Thread.sleep(period.toMillis());
            simulator.clearStatements();
            Thread.sleep(period.toMillis());
            Map<String, Double> counts = new LinkedHashMap<>();
            for (String name : jobs.keySet()) {
                counts.put(name, sentBy(name, simulator).size() * 60_000.0 / period.toMillis());
            }
            // A client that had died would look frugal.
            orders.insertOne();
            watchers.verify();
            return counts;
        }
    }

    /** The statements of the component for each poll that found a change, when one of many tables is busy. */
    public static double perPoll(Clients clients, int tables) throws IOException, InterruptedException {
        try (Server server = new Server()) {
            CdcSimulator simulator = server.simulator().orElseThrow();
            Orders orders = new Orders(server, tables, Orders.NARROW, 1);
            Map<String, Job> job =
                    Map.of(APPLICATION, Job.of(Job.Reader.COMPONENT, "").onTables(tables));
            Watchers watchers = new Watchers(clients, server, job, orders.snapshotAndNext(INSERTS + 3));
            // The second of these arrives after the snapshots of all tables.
            watchers.awaitDelivery(APPLICATION, orders.insertOne());
            awaitEmptyPolls(simulator);
            watchers.awaitDelivery(APPLICATION, orders.insertOne());
            awaitEmptyPolls(simulator);
            simulator.clearStatements();
            for (int i = 0; i < INSERTS; i++) {
                watchers.awaitDelivery(APPLICATION, orders.insertOne());
                awaitEmptyPolls(simulator);
            }
            List<String> sent = sentBy(APPLICATION, simulator);
            orders.insertOne();
            watchers.verify();
            // Each insert was found by a poll of its own. All but the empty polls is charged to those.
            long counted = IntStream.range(0, sent.size())
                    .filter(i -> !isEmptyPoll(sent, i))
                    .count();
            return (double) counted / INSERTS;
        }
    }

    private static void awaitEmptyPolls(CdcSimulator simulator) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (System.nanoTime() - deadline < 0) {
            List<String> sent = sentBy(APPLICATION, simulator);
            if (sent.size() > 1 && isEmptyPoll(sent, sent.size() - 2)) {
                return;
            }
            Thread.sleep(10);
        }
        throw new IllegalStateException("The component's polls never came down to one call of " + POLL);
    }

    /** An empty poll asks for the max LSN, and is followed by nothing but the next poll. */
    private static boolean isEmptyPoll(List<String> sent, int index) {
        return asksOnlyForMaxLsn(sent.get(index))
                && (index + 1 == sent.size() || asksOnlyForMaxLsn(sent.get(index + 1)));
    }

    private static boolean asksOnlyForMaxLsn(String sql) {
        return sql.startsWith(POLL);
    }

    private static List<String> sentBy(String application, CdcSimulator simulator) {
        return simulator.statements().stream()
                .filter(statement -> statement.application().equals(application))
                .map(CdcSimulator.Statement::sql)
                .toList();
    }
}
