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

    private final Map<String, List<Sample>> samples = new LinkedHashMap<>();
    private final Map<String, List<Double>> delays = new LinkedHashMap<>();
    private final Map<String, Double> idleStatements = new LinkedHashMap<>();
    private final List<Double> statementsPerPoll = new ArrayList<>();

    private record Ratio(String over, String under) {}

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
        ratios().forEach((key, ratio) -> figures.put(key, rate(ratio.over()) / rate(ratio.under())));
        figures.put("cpuVsDebezium", median(faster("debezium"), Sample::cpuMicros) / median(OURS, Sample::cpuMicros));
        figures.put("latencyVsDebezium", delay(DEBEZIUM, 0.5) / delay(OURS, 0.5));
        figures.put("statementsPerPoll200", quantile(statementsPerPoll, 0.5));
        figures.put("idleStatementsPerMinute", idleStatements.getOrDefault(OURS, Double.NaN));
        return figures;
    }

    /** The figures that divide one client's rate by another's. */
    private Map<String, Ratio> ratios() {
        Map<String, Ratio> ratios = new LinkedHashMap<>();
        ratios.put("rateVsDebezium", new Ratio(OURS, faster("debezium")));
        ratios.put("jsonVsDebezium", new Ratio("headers-ours", faster("headers-debezium")));
        ratios.put("jsonShare", new Ratio("json", OURS));
        ratios.put("tables20Share", new Ratio("tables20", OURS));
        ratios.put("rateAt10msVsDebezium", new Ratio("far-ours", faster("far-debezium")));
        ratios.put("snapshotVsDebezium", new Ratio("snapshot-ours", faster("snapshot-debezium")));
        ratios.put("snapshotParallel", new Ratio("ranges-4", "ranges-1"));
        ratios.put("rateAtTenTimes", new Ratio("backlog-large", "backlog-small"));
        ratios.put("tablesAtTenTimes", new Ratio("tables-many", "tables-few"));
        ratios.put("trackingAtTenTimes", new Ratio("tracking-large", "tracking-small"));
        ratios.put("concurrencySpeedup", new Ratio("lanes-32", "lanes-1"));
        ratios.put("replicaVsDebezium", new Ratio("replica-ours", "replica-debezium"));
        ratios.put("historyShare", new Ratio("replica-history", "replica-ours"));
        ratios.put("replicaAtTenTimes", new Ratio("replica-large", "replica-ours"));
        return ratios;
    }

    /** The least and the greatest value that two runs give a ratio; empty for another figure. */
    List<Double> spread(String key) {
        Ratio ratio = ratios().get(key);
        return ratio == null
                ? List.of()
                : List.of(
                        rate(ratio.over(), 0) / rate(ratio.under(), 1), rate(ratio.over(), 1) / rate(ratio.under(), 0));
    }

    private String faster(String debezium) {
        String tuned = debezium + "-tuned";
        String defaults = debezium + "-defaults";
        return !samples.containsKey(tuned) || rate(defaults) > rate(tuned) ? defaults : tuned;
    }

    private double rate(String name, double quantile) {
        return quantile(
                samples.getOrDefault(name, List.of()).stream()
                        .map(Sample::perSecond)
                        .toList(),
                quantile);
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
