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
 */
public record Job(Reader reader, int tables, String options, int sinkMillis, boolean traced) {
    public enum Reader {
        DRAIN,
        BARE,
        COMPONENT,
        DEBEZIUM,
        REPLICA,
        DEBEZIUM_SINK
    }

    public static Job of(Reader reader, String options) {
        return new Job(reader, 1, options, 0, false);
    }

    public Job onTables(int count) {
        return new Job(reader, count, options, sinkMillis, traced);
    }

    public Job intoSink(int millis) {
        return new Job(reader, tables, options, millis, traced);
    }

    public Job withTrace() {
        return new Job(reader, tables, options, sinkMillis, true);
    }

    public List<String> toArguments() {
        return List.of(
                reader.name(), String.valueOf(tables), options, String.valueOf(sinkMillis), String.valueOf(traced));
    }

    static Job fromArguments(List<String> arguments) {
        return new Job(
                Reader.valueOf(arguments.get(0)),
                Integer.parseInt(arguments.get(1)),
                arguments.get(2),
                Integer.parseInt(arguments.get(3)),
                Boolean.parseBoolean(arguments.get(4)));
    }

    String tableList() {
        return IntStream.range(0, tables).mapToObj(i -> "dbo.orders" + i).collect(Collectors.joining(","));
    }
}
