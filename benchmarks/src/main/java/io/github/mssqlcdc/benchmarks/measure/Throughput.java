package io.github.mssqlcdc.benchmarks.measure;

import com.sun.management.OperatingSystemMXBean;
import io.github.mssqlcdc.benchmarks.client.Digest;
import io.github.mssqlcdc.benchmarks.client.Job;
import io.github.mssqlcdc.benchmarks.server.Server;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Measures how fast clients read what a server already holds. */
public record Throughput(Clients clients, int runs) {
    private static final double SLOWER_IN_ONE_RUN = 0.6;
    private static final double SLOWER_IN_MORE_RUNS = 0.95;

    /** A client and what it must deliver. It starts with copies of the files in {@code resumeFrom}, if given. */
    public record Case(
            String name, Job job, Digest expected, @Nullable Path resumeFrom, List<String> jvmFlags) {
        public Case(String name, Job job, Digest expected) {
            this(name, job, expected, null, List.of());
        }
    }

    /** The cases take turns, so that a slow spell of the machine falls on all of them. */
    public Map<String, List<Sample>> measure(Server server, List<Case> cases, List<Case> warmUps)
            throws IOException, InterruptedException {
        server.freeze();
        if (!warmUps.isEmpty()) {
            warmUp(server, warmUps);
        }
        Map<String, List<Sample>> samples = new LinkedHashMap<>();
        for (int run = 1; run <= runs; run++) {
            for (Case each : cases) {
                if (run == 1 || !isClearlySlowerSetting(each.name(), samples)) {
                    samples.computeIfAbsent(each.name(), name -> new ArrayList<>())
                            .add(run(server, each));
                }
            }
        }
        return samples;
    }

    /** Of Debezium's two settings only the faster counts. */
    private static boolean isClearlySlowerSetting(String name, Map<String, List<Sample>> samples) {
        List<Sample> other = samples.get(
                name.endsWith("-tuned") ? name.replace("-tuned", "-defaults") : name.replace("-defaults", "-tuned"));
        DoubleSummaryStatistics own = rates(Objects.requireNonNull(samples.get(name)));
        return other != null
                && own.getMax()
                        < (own.getCount() == 1 ? SLOWER_IN_ONE_RUN : SLOWER_IN_MORE_RUNS)
                                * rates(other).getMin();
    }

    private static DoubleSummaryStatistics rates(List<Sample> samples) {
        return samples.stream().mapToDouble(Sample::perSecond).summaryStatistics();
    }

    /** Fills the simulator's cache. Nothing is measured, so the clients run side by side. */
    private void warmUp(Server server, List<Case> cases) throws IOException, InterruptedException {
        Progress.log("warming up " + cases.stream().map(Case::name).toList());
        List<ClientProcess> running = new ArrayList<>();
        for (Case each : cases) {
            running.add(start(server, each, each.job().intoSink(0)));
        }
        for (ClientProcess client : running) {
            client.awaitFirst();
            client.awaitLast();
            client.verify();
        }
    }

    /** One run, on a server that is frozen. */
    public Sample run(Server server, Case each) throws IOException, InterruptedException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long bytesBefore = server.sentBytes();
        ClientProcess client = start(server, each, each.job());
        client.awaitFirst();
        long cpuBefore = system.getProcessCpuTime();
        long uncachedBefore = server.uncachedRows();
        long[] span = client.awaitLast();
        double serverCpu = Server.isSimulated() ? (double) (system.getProcessCpuTime() - cpuBefore) : Double.NaN;
        long uncached = server.uncachedRows() - uncachedBefore;
        client.verify();
        long count = each.expected().count();
        double inSpan = count - 1.0;
        Sample sample = new Sample(
                count,
                inSpan * 1e9 / span[0],
                span[1] / inSpan / 1e3,
                serverCpu / inSpan / 1e3,
                uncached,
                server.sentBytes() - bytesBefore);
        Progress.log(String.format(
                Locale.ROOT,
                "%s: %,.0f/s, %.1f us, %d uncached rows",
                each.name(),
                sample.perSecond(),
                sample.cpuMicros(),
                uncached));
        return sample;
    }

    private ClientProcess start(Server server, Case each, Job job) throws IOException {
        Path directory = clients.directory(each.resumeFrom());
        return clients.start(server.database().jdbcUrl(), job, each.expected(), directory, each.jvmFlags());
    }
}
