package io.github.mssqlcdc.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchmarkTest {
    @Test
    void everyClientDeliversTheBacklogFromTheCache(@TempDir Path output) throws Exception {
        String names =
                "drain,bare,ours,debezium,json,repository,snapshot-ours,snapshot-debezium-tuned,headers-ours,headers-debezium-tuned,backlog,ranges-4";
        Benchmark.run(Options.parse(
                List.of("--only", names, "--runs", "1", "--changes", "12000", "--output", output.toString())));

        JsonNode results =
                new ObjectMapper().readTree(output.resolve("results.json").toFile());
        assertThat(results.get("rateVsDebezium").asDouble()).isPositive();
        assertThat(results.get("snapshotVsDebezium").asDouble()).isPositive();
        assertThat(results.get("jsonVsDebezium").asDouble()).isPositive();
        assertThat(results.get("concurrencySpeedup").isNull()).isTrue();
        assertThat(results.at("/raw/throughput")).hasSize(14).allSatisfy(runs -> {
            assertThat(runs.at("/0/changes").asInt()).isEqualTo(12_000);
            assertThat(runs.at("/0/uncachedRows").asInt()).isLessThan(100);
        });
        assertThat(output.resolve("chart.svg")).content().contains("camel-debezium, tuned");
    }

    @Test
    void bothSinksFillTheReplica(@TempDir Path output) throws Exception {
        Benchmark.run(Options.parse(List.of(
                "--only",
                "replica-ours,replica-debezium",
                "--runs",
                "1",
                "--changes",
                "12000",
                "--output",
                output.toString())));

        assertThat(new ObjectMapper()
                        .readTree(output.resolve("results.json").toFile())
                        .get("replicaVsDebezium")
                        .asDouble())
                .isPositive();
    }

    @Test
    void refusesAnUnknownName() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Options.parse(List.of("--only", "ours,theirs")))
                .withMessageContaining("theirs");
    }
}
