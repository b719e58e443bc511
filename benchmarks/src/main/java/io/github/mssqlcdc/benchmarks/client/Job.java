package io.github.mssqlcdc.benchmarks.client;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What one client JVM is to do.
 *
 * @param tables how many: they are {@code dbo.orders0} and so on
 * @param options for the endpoint's URI, each after an {@code &}
 * @param sinkMillis how long the route parks for each change
 * @param traced whether the time of each delivery is printed
 * @param rounds how often the backlog is read, each time timed from the route's start; 0 for once, from the first change
 */
public record Job(Reader reader, int tables, String options, int sinkMillis, boolean traced, int rounds) {
    private static final int MOST_NAMED = 200;

    public enum Reader {
        DRAIN,
        BARE,
        COMPONENT,
        COMPONENT_HEADERS,
        DEBEZIUM,
        DEBEZIUM_JSON,
        REPLICA,
        DEBEZIUM_SINK
    }

    public static Job of(Reader reader, String options) {
        return new Job(reader, 1, options, 0, false, 0);
    }

    public Job onTables(int count) {
        return new Job(reader, count, options, sinkMillis, traced, rounds);
    }

    public Job intoSink(int millis) {
        return new Job(reader, tables, options, millis, traced, rounds);
    }

    public Job withTrace() {
        return new Job(reader, tables, options, sinkMillis, true, rounds);
    }

    public Job inRounds(int count) {
        return new Job(reader, tables, options, sinkMillis, traced, count);
    }

    public List<String> toArguments() {
        return List.of(
                reader.name(),
                String.valueOf(tables),
                options,
                String.valueOf(sinkMillis),
                String.valueOf(traced),
                String.valueOf(rounds));
    }

    static Job fromArguments(List<String> arguments) {
        return new Job(
                Reader.valueOf(arguments.get(0)),
                Integer.parseInt(arguments.get(1)),
                arguments.get(2),
                Integer.parseInt(arguments.get(3)),
                Boolean.parseBoolean(arguments.get(4)),
                Integer.parseInt(arguments.get(5)));
    }

    String tableList() {
        return tables > MOST_NAMED
                ? "dbo.*"
                : IntStream.range(0, tables).mapToObj(i -> "dbo.orders" + i).collect(Collectors.joining(","));
    }
}
