package io.github.mssqlcdc.benchmarks.report;

import io.github.mssqlcdc.benchmarks.measure.Sample;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The raw figures of a benchmark, and the headline figures that follow from them. */
public final class Results {
    public static final String OURS = "ours";
    public static final String DEBEZIUM = "debezium-defaults";
    private static final String TUNED = "debezium-tuned";

    private final Map<String, List<Sample>> samples = new LinkedHashMap<>();
    private final Map<String, List<Double>> delays = new LinkedHashMap<>();
    private final Map<String, Double> idleStatements = new LinkedHashMap<>();
    private final List<Double> statementsPerPoll = new ArrayList<>();

    /** The runs of each throughput measurement, to be added to. So are the next three. */
    public Map<String, List<Sample>> samples() {
        return samples;
    }

    /** For each client, the milliseconds that each change took, over all runs. */
    public Map<String, List<Double>> delays() {
        return delays;
    }

    public Map<String, Double> idleStatements() {
        return idleStatements;
    }

    public List<Double> statementsPerPoll() {
        return statementsPerPoll;
    }

    /** NaN stands for what was not measured. */
    public Map<String, Double> headlines() {
        Map<String, Double> figures = new LinkedHashMap<>();
        figures.put("rateVsDebezium", rate(OURS) / rate(TUNED));
        figures.put("cpuVsDebezium", median(TUNED, Sample::cpuMicros) / median(OURS, Sample::cpuMicros));
        figures.put("snapshotVsDebezium", rate("snapshot-ours") / rate("snapshot-debezium"));
        figures.put("latencyVsDebezium", delay(DEBEZIUM, 0.5) / delay(OURS, 0.5));
        figures.put("statementsPerPoll200", quantile(statementsPerPoll, 0.5));
        figures.put("idleStatementsPerMinute", idleStatements.getOrDefault(OURS, Double.NaN));
        figures.put("rateAtTenTimes", rate("backlog-large") / rate("backlog-small"));
        figures.put("concurrencySpeedup", rate("lanes-32") / rate("lanes-1"));
        figures.put("replicaVsDebezium", rate("replica-ours") / rate("replica-debezium"));
        figures.put("historyShare", rate("replica-history") / rate("replica-ours"));
        figures.put("replicaAtTenTimes", rate("replica-large") / rate("replica-ours"));
        return figures;
    }

    double rate(String name) {
        return median(name, Sample::perSecond);
    }

    double median(String name, ToDoubleFunction<Sample> figure) {
        return quantile(
                samples.getOrDefault(name, List.of()).stream()
                        .map(figure::applyAsDouble)
                        .toList(),
                0.5);
    }

    double delay(String name, double quantile) {
        return quantile(delays.getOrDefault(name, List.of()), quantile);
    }

    private static double quantile(List<Double> values, double quantile) {
        if (values.isEmpty()) {
            return Double.NaN;
        }
        List<Double> sorted = values.stream().sorted().toList();
        double place = quantile * (sorted.size() - 1);
        double below = sorted.get((int) place);
        return below + (sorted.get((int) Math.ceil(place)) - below) * (place - Math.floor(place));
    }
}
