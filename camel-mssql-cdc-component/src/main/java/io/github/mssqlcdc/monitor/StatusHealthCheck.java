package io.github.mssqlcdc.monitor;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckResultBuilder;

/** A consumer's status as a Camel health check. Camel's own would call a consumer that is stuck on a change healthy. */
public final class StatusHealthCheck implements HealthCheck {
    private final Supplier<String> id;
    private final Supplier<Status> status;
    private final ConsumerMetrics metrics;
    private volatile boolean enabled = true;

    public StatusHealthCheck(Supplier<String> id, Supplier<Status> status, ConsumerMetrics metrics) {
        this.metrics = metrics;
        this.id = id;
        this.status = status;
    }

    @Override
    public Result call(Map<String, Object> options) {
        HealthCheckResultBuilder result = HealthCheckResultBuilder.on(this);
        if (!enabled) {
            return result.unknown()
                    .message("Disabled")
                    .detail(CHECK_ENABLED, false)
                    .build();
        }
        Status now = status.get();
        if (now.eventId() != null) {
            result.detail("eventId", now.eventId());
        }
        List<String> uncaptured = metrics.uncapturedColumns();
        if (!uncaptured.isEmpty()) {
            result.detail("uncapturedColumns", String.join(", ", uncaptured));
        }
        List<String> waiting = metrics.waitingTables();
        if (!waiting.isEmpty()) {
            result.detail("waitingTables", String.join(", ", waiting));
        }
        return result.state(now.activity().isHealthy() ? State.UP : State.DOWN)
                .message(now.reason())
                .detail("status", now.activity().name())
                // Spring Boot's Actuator gets the details, but not the message.
                .detail("reason", now.reason())
                .detail("since", now.since().toString())
                .build();
    }

    @Override
    public String getGroup() {
        return "camel";
    }

    @Override
    public String getId() {
        return id.get();
    }

    @Override
    public boolean isEnabled() {
        return enabled;
    }

    @Override
    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }
}
