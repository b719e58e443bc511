package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Prometheus scrapes, and the rules and the manual that name it. */
class MetricsTest extends Scenario {
    private static final String PREFIX = "camel_mssql_cdc_";
    private static final Path MONITORING = Path.of("../monitoring");
    private static final String INSERTS = "changes_total{operation=\"INSERT\",table=\"dbo.parcel\"}";
    private static final String STREAMING = "status{status=\"STREAMING\"}";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    @BeforeEach
    void tableAndRegistry() {
        parcel();
        beans.put("prometheus", registry);
    }

    @Test
    void showsTheValuesOfARunningRoute() {
        AtomicBoolean failing = new AtomicBoolean(true);
        start(
                "parcel",
                route -> route.process(exchange -> {
                    if (failing.get()) {
                        throw new IllegalStateException("The sink failed");
                    }
                }));
        insert(1, 2);
        awaitValue("status{status=\"STUCK\"}", 1);
        awaitValue(STREAMING, 0);
        failing.set(false);
        awaitValue(INSERTS, 2);
        db.execute("DELETE dbo.parcel WHERE id = 1");
        awaitValue(INSERTS.replace("INSERT", "DELETE"), 1);
        awaitValue(STREAMING, 1);
        awaitValue("checkpoint_age_seconds", 0);

        soon().untilAsserted(() -> {
            Map<String, Double> values = scrape();
            assertThat(values)
                    .containsEntry(INSERTS.replace("INSERT", "UPDATE"), 0.0)
                    .containsEntry("status{status=\"STUCK\"}", 0.0)
                    .containsEntry("snapshot_tables", 0.0)
                    .containsEntry("snapshot_progress", 1.0);
            assertThat(values.get("retries_total")).isPositive().isEqualTo((double)
                    Control.of(context, ROUTE).getRetries());
            assertThat(values.get("lag_seconds")).isBetween(0.0, 60.0);
            assertThat(values.get("capture_delay_seconds")).isBetween(0.0, 60.0);
            assertThat(values.get("time_left_seconds") / 3600).isBetween(71.9, 72.0);
        });
    }

    @Test
    void hasEveryMetricThatTheRulesAndTheManualName() throws IOException {
        db.execute("ALTER TABLE dbo.parcel ADD uncaptured int");
        start("parcel");
        insert(1);
        awaitValue(INSERTS, 1);
        List<String> scraped = scrape().keySet().stream()
                .map(series -> series.split("\\{")[0])
                .distinct()
                .toList();
        String rules = Files.readString(MONITORING.resolve("alerts.yml"));
        String manual = Files.readString(Path.of("../docs/operations.md"))
                .split("## Metrics")[1]
                .split("\n## ")[0];
        String column = String.join(" ", find("(?m)^\\| `[^|]+\\|([^|]+)", manual));

        assertThat(find(PREFIX + "(\\w+)", rules)).isNotEmpty().isSubsetOf(scraped);
        assertThat(find("`(\\w+)", column)).hasSameElementsAs(scraped);
        assertThat(find("status=~?\"([^\"]+)", rules).stream().flatMap(Pattern.compile("\\|")::splitAsStream))
                .isNotEmpty()
                .allSatisfy(status -> assertThat(scrape()).containsKey("status{status=\"" + status + "\"}"));
    }

    @Test
    void metersGoAtAStopAndComeBackAtARestart() throws Exception {
        start("parcel");
        insert(1);
        awaitValue(INSERTS, 1);
        Map<String, Double> before = scrape();

        context.getRouteController().stopRoute(ROUTE);
        assertThat(registry.scrape()).doesNotContain(PREFIX);
        context.getRouteController().startRoute(ROUTE);
        insert(2, 3, 4);

        // Camel makes a new consumer, which counts from zero.
        awaitValue(INSERTS, 3);
        awaitValue(STREAMING, 1);
        assertThat(scrape()).containsOnlyKeys(before.keySet());
    }

    @ParameterizedTest
    @CsvSource({"check, alerts.yml", "test, alerts.test.yml"})
    void promtoolAcceptsTheRules(String command, String file) throws IOException {
        assumeTrue(System.getProperty("mssql.url") == null, "The rules do not depend on the server");
        boolean installed = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(entry -> new File(entry, "promtool").canExecute());
        assumeTrue(installed || "true".equals(System.getenv("CI")), "promtool is not installed");
        Path output = directory.resolve("output");
        Process promtool = new ProcessBuilder("promtool", command, "rules", file)
                .directory(MONITORING.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(promtool.onExit()).succeedsWithin(Duration.ofSeconds(60));
            assertThat(promtool.exitValue()).as(Files.readString(output)).isZero();
        } finally {
            promtool.destroyForcibly();
        }
    }

    private void awaitValue(String series, double value) {
        soon().untilAsserted(() -> assertThat(scrape()).containsEntry(series, value));
    }

    /** This route's series, without the prefix and the route's label. */
    private Map<String, Double> scrape() {
        String route = "routeId=\"" + ROUTE + "\"";
        return registry.scrape()
                .lines()
                .filter(line -> line.startsWith(PREFIX) && line.contains(route))
                .map(line -> line.substring(PREFIX.length())
                        .replace("{" + route + "}", "")
                        .replace(route + ",", "")
                        .split(" "))
                .collect(Collectors.toMap(parts -> parts[0], parts -> Double.valueOf(parts[1])));
    }

    private static List<String> find(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
