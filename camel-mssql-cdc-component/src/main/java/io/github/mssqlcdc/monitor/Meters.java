package io.github.mssqlcdc.monitor;

import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.TableName;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** A consumer's figures as Micrometer meters. This class is loaded only when Micrometer is present. */
final class Meters {
    private static final String PREFIX = "camel.mssql.cdc.";
    private static final String ROUTE = "routeId";

    private final MeterRegistry registry;
    private final String route;
    private final ConsumerMetrics metrics;
    private final Queue<Meter> meters = new ConcurrentLinkedQueue<>();

    private Meters(MeterRegistry registry, String route, ConsumerMetrics metrics) {
        this.registry = registry;
        this.route = route;
        this.metrics = metrics;
    }

    /** Registers them with the context's registry, if it has one. Returns what removes them again. */
    static Runnable publish(CamelContext context, String route, ConsumerMetrics metrics, Supplier<Status> status) {
        MeterRegistry named = context.getRegistry().lookupByNameAndType("metricsRegistry", MeterRegistry.class);
        MeterRegistry registry = named == null ? context.getRegistry().findSingleByType(MeterRegistry.class) : named;
        return registry == null ? () -> {} : new Meters(registry, route, metrics).register(status);
    }

    private Runnable register(Supplier<Status> status) {
        gauge("lag", "seconds", "How far behind the captured changes the consumer is", ConsumerMetrics::lag);
        gauge(
                "capture.delay",
                "seconds",
                "From a commit until the server has captured it",
                ConsumerMetrics::captureDelay);
        gauge(
                "checkpoint.age",
                "seconds",
                "For how long finished work has not been saved",
                ConsumerMetrics::checkpointAge);
        gauge("time.left", "seconds", "Until cleanup may overtake this consumer", ConsumerMetrics::timeLeft);
        gauge(
                "snapshot.progress",
                null,
                "The share of the table being copied that is done",
                ConsumerMetrics::snapshotProgress);
        gauge("snapshot.tables", null, "The tables that are still to be copied", ConsumerMetrics::pendingSnapshots);
        meters.add(FunctionCounter.builder(PREFIX + "retries", metrics, ConsumerMetrics::retries)
                .description("Exchanges that the route failed")
                .tag(ROUTE, route)
                .register(registry));
        for (Status.Activity activity : Status.Activity.values()) {
            meters.add(Gauge.builder(PREFIX + "status", () -> status.get().activity() == activity ? 1 : 0)
                    .description("1 for the consumer's present status")
                    .tags(ROUTE, route, "status", activity.name())
                    .register(registry));
        }
        MultiGauge uncaptured = MultiGauge.builder(PREFIX + "uncaptured.column")
                .description("1 for a column that exists and is not captured")
                .tag(ROUTE, route)
                .register(registry);
        metrics.onUncapturedColumns(columns -> uncaptured.register(columns.stream()
                .<MultiGauge.Row<?>>map(
                        one -> MultiGauge.Row.of(Tags.of("table", one.table(), "column", one.column()), 1))
                .toList()));
        metrics.onTables(this::count);
        return () -> {
            metrics.onUncapturedColumns(columns -> {});
            uncaptured.register(List.of());
            metrics.onTables(table -> {});
            meters.forEach(registry::remove);
        };
    }

    private void gauge(
            String name, @Nullable String unit, String description, ToDoubleFunction<ConsumerMetrics> value) {
        meters.add(Gauge.builder(PREFIX + name, metrics, value)
                .baseUnit(unit)
                .description(description)
                .tag(ROUTE, route)
                .register(registry));
    }

    private void count(TableName table) {
        for (Operation operation : Operation.values()) {
            if (!operation.isMarker()) {
                meters.add(FunctionCounter.builder(PREFIX + "changes", metrics, all -> all.changes(table, operation))
                        .description("Changes that the route has finished with")
                        .tags(ROUTE, route, "table", table.toString(), "operation", operation.name())
                        .register(registry));
            }
        }
    }
}
