package io.github.mssqlcdc;

import io.github.mssqlcdc.change.GapPolicy;
import io.github.mssqlcdc.engine.ChangeEngine;
import io.github.mssqlcdc.engine.OperatorCommand;
import io.github.mssqlcdc.format.EnvelopeWriter;
import io.github.mssqlcdc.monitor.CheckpointSummary;
import io.github.mssqlcdc.monitor.Status;
import io.github.mssqlcdc.options.Names;
import io.github.mssqlcdc.options.OptionValues;
import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.sqlserver.CaptureStrategy;
import io.github.mssqlcdc.support.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.api.management.ManagedAttribute;
import org.apache.camel.api.management.ManagedOperation;
import org.apache.camel.api.management.ManagedResource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets an operator inspect and repair a running consumer, from Java or JMX.
 *
 * <p>An operation first waits for the Exchanges that the route is processing. When the operation returns, its result
 * is saved in the checkpoint. An operation that throws has changed nothing.
 *
 * <p>Times are in seconds. A time is NaN while the consumer does not know its value.
 */
@ManagedResource(description = "A running mssql-cdc consumer")
public final class Control {
    private static final Logger LOG = LoggerFactory.getLogger(Control.class);

    private final MssqlCdcConsumer consumer;

    private final CaptureStrategy strategy;

    Control(MssqlCdcConsumer consumer, CaptureStrategy strategy) {
        this.strategy = strategy;
        this.consumer = consumer;
    }

    /**
     * Finds the control of a route's consumer. The consumer may also run under {@code master:} or in a Kamelet.
     *
     * @param context the context that runs the route
     * @param routeId the id of the route
     * @return the control of the route's consumer
     * @throws IllegalStateException if no mssql-cdc consumer runs for the route in this context
     */
    public static Control of(CamelContext context, String routeId) {
        return context.getComponent("mssql-cdc", MssqlCdcComponent.class).control(routeId);
    }

    /**
     * Finds the controls of all consumers that run in a context.
     *
     * @param context the context that runs the routes
     * @return the controls by route id
     */
    public static Map<String, Control> all(CamelContext context) {
        return context.hasComponent("mssql-cdc") instanceof MssqlCdcComponent component
                ? new TreeMap<>(component.controls())
                : Map.of();
    }

    /**
     * Returns the status, the checkpoint and the metrics by name, ready to be written as JSON. A value is null while
     * it is not known.
     */
    public Map<String, @Nullable Object> describe() {
        Status status = status();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("status", status.activity().name());
        fields.put("reason", status.reason());
        fields.put("since", status.since().toString());
        fields.put("stuckEventId", status.eventId());
        fields.put("lagSeconds", known(getLagSeconds()));
        fields.put("captureDelaySeconds", known(getCaptureDelaySeconds()));
        fields.put("timeLeftSeconds", known(getTimeLeftSeconds()));
        fields.put("snapshotProgress", getSnapshotProgress());
        fields.put("retries", getRetries());
        fields.put("changes", getChanges());
        fields.put("uncapturedColumns", getUncapturedColumns());
        fields.put("checkpoint", getCheckpoint());
        return fields;
    }

    private static @Nullable Double known(double seconds) {
        return Double.isNaN(seconds) ? null : seconds;
    }

    /** Returns the checkpoint after the last finished change. The result is null until the consumer has connected. */
    public @Nullable CheckpointSummary checkpoint() {
        return consumer.engine()
                .map(ChangeEngine::checkpoint)
                .map(CheckpointSummary::of)
                .orElse(null);
    }

    @ManagedAttribute(description = "The position and the tables of the checkpoint")
    public @Nullable Map<String, Object> getCheckpoint() {
        CheckpointSummary checkpoint = checkpoint();
        return checkpoint == null ? null : checkpoint.toMap();
    }

    /** Returns what the consumer is doing, why, and since when. */
    public Status status() {
        return consumer.status();
    }

    @ManagedAttribute(description = "What the consumer is doing, such as STREAMING or STUCK")
    public String getActivity() {
        return status().activity().name();
    }

    @ManagedAttribute(description = "What the consumer is doing, why, and since when")
    public String getStatus() {
        return status().toString();
    }

    @ManagedAttribute(description = "The event id of the change that the consumer is stuck on")
    public @Nullable String getStuckEventId() {
        return status().eventId();
    }

    @ManagedAttribute(description = "The number of finished changes, by table and operation")
    public Map<String, Long> getChanges() {
        return consumer.metrics().changes();
    }

    @ManagedAttribute(description = "The number of Exchanges that failed in the route")
    public long getRetries() {
        return consumer.metrics().retries();
    }

    @ManagedAttribute(description = "The seconds by which the consumer is behind the captured changes")
    public double getLagSeconds() {
        return consumer.metrics().lag();
    }

    @ManagedAttribute(description = "The seconds between a commit and its capture by the server")
    public double getCaptureDelaySeconds() {
        return consumer.metrics().captureDelay();
    }

    @ManagedAttribute(description = "The seconds for which finished changes have waited to be saved in the checkpoint")
    public double getCheckpointAgeSeconds() {
        return consumer.metrics().checkpointAge();
    }

    @ManagedAttribute(
            description = "The seconds until the server's cleanup may delete changes that the consumer has not read")
    public double getTimeLeftSeconds() {
        return consumer.metrics().timeLeft();
    }

    @ManagedAttribute(description = "The finished fraction of the table that is being copied")
    public double getSnapshotProgress() {
        return consumer.metrics().snapshotProgress();
    }

    @ManagedAttribute(description = "The number of tables that are still to be copied")
    public long getSnapshotTables() {
        return consumer.metrics().pendingSnapshots();
    }

    @ManagedAttribute(description = "The columns that exist and are not captured")
    public List<String> getUncapturedColumns() {
        return consumer.metrics().uncapturedColumns();
    }

    /**
     * Copies a table again, between a SNAPSHOT_BEGIN and a SNAPSHOT_END marker. The consumer keeps delivering the
     * changes of the other tables.
     */
    @ManagedOperation(description = "Copies a table again, between snapshot markers")
    public void snapshotAgain(String table) {
        run("snapshotAgain", table, () -> OperatorCommand.snapshotAgain(Names.oneTable("snapshotAgain", table)));
    }

    /**
     * Returns the JSON envelope of the change that the consumer is stuck on, with the row's values. For a group, the
     * result is an array of envelopes.
     *
     * <p>In JMX this method is an operation, so that tools which collect attributes do not copy the row's values.
     *
     * @return the JSON text, or null if the consumer is not stuck
     */
    @ManagedOperation(
            description =
                    "Returns the JSON envelope of the change that the consumer is stuck on, with the row's" + " values")
    public @Nullable String stuckChange() {
        return consumer.engine()
                .map(ChangeEngine::stuckBatch)
                .map(Control::json)
                .orElse(null);
    }

    private static String json(ChangeBatch batch) {
        EnvelopeWriter json = new EnvelopeWriter();
        return batch.changes().size() > 1 ? json.of(batch.changes()) : json.of(batch.last());
    }

    /**
     * Drops the change that the consumer is stuck on. You must give the change's event id, so that you cannot drop
     * another change by accident.
     *
     * @return the JSON envelope of the dropped change
     */
    @ManagedOperation(description = "Drops the stuck change that has this event id, and returns the change's envelope")
    public String skipChange(String eventId) {
        AtomicReference<String> envelope = new AtomicReference<>("");
        run(
                "skipChange",
                eventId,
                () -> OperatorCommand.skipChange(eventId.strip(), batch -> envelope.set(json(batch))));
        return Objects.requireNonNull(envelope.get());
    }

    /**
     * Lets the consumer continue after the gap that has stopped it.
     *
     * @param how "snapshot" to copy the affected tables again, or "skip" to continue without the lost changes
     */
    @ManagedOperation(description = "Lets the consumer continue after a gap. The argument is snapshot or skip")
    public void passGap(String how) {
        GapPolicy[] policies = {GapPolicy.SNAPSHOT, GapPolicy.SKIP};
        run("passGap", how, () -> OperatorCommand.passGap(OptionValues.choice("passGap", how, policies)));
    }

    /**
     * Moves the consumer forward or back. The event ids get a new epoch, so a sink does not take repeated changes for
     * duplicates.
     *
     * @param point any value that the option {@code startFrom} takes
     */
    @ManagedOperation(
            description = "Moves the consumer to an event id, an LSN, an instant, or any other value that startFrom"
                    + " takes")
    public void moveTo(String point) {
        run("moveTo", point, () -> OperatorCommand.moveTo(strategy.anyStartPoint(point)));
    }

    private void run(String name, String argument, Supplier<OperatorCommand> command) {
        String what = name + " " + Texts.abbreviate(argument);
        try {
            consumer.run(command.get());
            LOG.warn("Operation {} on route {} is done and saved.", what, consumer.routeName());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Operation " + what + " was interrupted, and has changed nothing.");
        } catch (RuntimeException e) {
            // Without its cause, which a JMX client would have no class for.
            throw new IllegalStateException("Operation " + what + " was refused. " + e.getMessage());
        }
    }
}
