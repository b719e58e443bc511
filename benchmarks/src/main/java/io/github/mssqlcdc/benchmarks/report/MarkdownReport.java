package io.github.mssqlcdc.benchmarks.report;

import io.github.mssqlcdc.benchmarks.measure.Sample;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The medians as Markdown tables. */
public final class MarkdownReport {
    private MarkdownReport() {}

    public static String of(Results results) {
        StringBuilder text = new StringBuilder();
        table(
                text,
                "Client | Changes | Changes/s | CPU us per change | Server CPU us per change | Uncached rows",
                results.samples().keySet().stream()
                        .map(name -> List.of(
                                name,
                                number(results.median(name, Sample::changes), 0),
                                number(results.rate(name), 0),
                                number(results.median(name, Sample::cpuMicros), 1),
                                number(results.median(name, Sample::serverCpuMicros), 2),
                                number(results.median(name, Sample::uncachedRows), 0))));
        table(
                text,
                "Client | Median delay, ms | 99th percentile, ms",
                results.delays().keySet().stream()
                        .map(name -> List.of(
                                name, number(results.delay(name, 0.5), 0), number(results.delay(name, 0.99), 0))));
        table(
                text,
                "Client | Idle statements a minute",
                results.idleStatements().entrySet().stream()
                        .map(idle -> List.of(idle.getKey(), number(idle.getValue(), 0))));
        table(
                text,
                "Figure | Value | Spread",
                results.headlines().entrySet().stream()
                        .filter(figure -> Double.isFinite(figure.getValue()))
                        .map(figure -> List.of(
                                "`" + figure.getKey() + "`",
                                number(figure.getValue(), 2),
                                results.spread(figure.getKey()).stream()
                                        .map(bound -> number(bound, 2))
                                        .collect(Collectors.joining(" to ")))));
        return text.toString();
    }

    static String number(double value, int decimals) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, "%,." + decimals + "f", value) : "";
    }

    private static void table(StringBuilder text, String header, Stream<List<String>> cells) {
        List<List<String>> rows = cells.toList();
        if (!rows.isEmpty()) {
            text.append(
                    "\n| " + header + " |\n|---|" + "--:|".repeat(rows.get(0).size() - 1) + "\n");
            rows.forEach(row -> text.append("| " + String.join(" | ", row) + " |\n"));
        }
    }
}
