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
 * What an operator can see of a running consumer, and do to it, from Java or JMX. An operation waits for the Exchanges in
 * flight, and is in the checkpoint when it returns. If it throws, it has changed nothing. A time is in seconds, and NaN
 * while it is not known.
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
     * Finds the control of a route's consumer, also under master: or in a Kamelet.
     *
     * @param context the route's context
     * @param routeId the route
     * @return its control
     * @throws IllegalStateException if no mssql-cdc consumer runs for that route here
     */
    public static Control of(CamelContext context, String routeId) {
        return context.getComponent("mssql-cdc", MssqlCdcComponent.class).control(routeId);
    }

    /**
     * Finds the controls of all consumers that run here.
     *
     * @param context their context
     * @return them by route id
     */
    public static Map<String, Control> all(CamelContext context) {
        return context.hasComponent("mssql-cdc") instanceof MssqlCdcComponent component
                ? new TreeMap<>(component.controls())
                : Map.of();
    }

    /** Its status, checkpoint and figures by name, as JSON can hold them. What is not known yet is null. */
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

    /** The checkpoint after the last finished change; null until the consumer has connected. */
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

    /** What the consumer is doing, why, and since when. */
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

    @ManagedAttribute(description = "The event id of the change that it is stuck on")
    public @Nullable String getStuckEventId() {
        return status().eventId();
    }

    @ManagedAttribute(description = "Finished changes, by table and operation")
    public Map<String, Long> getChanges() {
        return consumer.metrics().changes();
    }

    @ManagedAttribute(description = "Exchanges that the route failed")
    public long getRetries() {
        return consumer.metrics().retries();
    }

    @ManagedAttribute(description = "How far behind the captured changes the consumer is")
    public double getLagSeconds() {
        return consumer.metrics().lag();
    }

    @ManagedAttribute(description = "From a commit until the server has captured it")
    public double getCaptureDelaySeconds() {
        return consumer.metrics().captureDelay();
    }

    @ManagedAttribute(description = "For how long finished work has not been saved")
    public double getCheckpointAgeSeconds() {
        return consumer.metrics().checkpointAge();
    }

    @ManagedAttribute(description = "Until cleanup may overtake this consumer")
    public double getTimeLeftSeconds() {
        return consumer.metrics().timeLeft();
    }

    @ManagedAttribute(description = "The share of the table being copied that is done")
    public double getSnapshotProgress() {
        return consumer.metrics().snapshotProgress();
    }

    @ManagedAttribute(description = "The tables that are still to be copied")
    public long getSnapshotTables() {
        return consumer.metrics().pendingSnapshots();
    }

    @ManagedAttribute(description = "The columns that exist and are not captured")
    public List<String> getUncapturedColumns() {
        return consumer.metrics().uncapturedColumns();
    }

    /** Copies a table again, between markers, while the others stream on. */
    @ManagedOperation(description = "Copies a table again, between markers")
    public void snapshotAgain(String table) {
        run("snapshotAgain", table, () -> OperatorCommand.snapshotAgain(Names.oneTable("snapshotAgain", table)));
    }

    /**
     * The envelope of the change that the consumer is stuck on, as JSON with the row's values; for a group, an array of them.
     * It is an operation, so that no collector of JMX attributes copies it.
     *
     * @return null if it is not stuck
     */
    @ManagedOperation(description = "The JSON envelope of the change that it is stuck on, with the row's values")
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
     * Drops the change that the consumer is stuck on. It takes the id, so that it cannot drop another by accident.
     *
     * @return the change's envelope, as JSON
     */
    @ManagedOperation(
            description = "Drops the change that it is stuck on, given its event id, and returns its envelope")
    public String skipChange(String eventId) {
        AtomicReference<String> envelope = new AtomicReference<>("");
        run(
                "skipChange",
                eventId,
                () -> OperatorCommand.skipChange(eventId.strip(), batch -> envelope.set(json(batch))));
        return Objects.requireNonNull(envelope.get());
    }

    /** Gets past the gap that has stopped the consumer, as onGap would: by "snapshot" or by "skip". */
    @ManagedOperation(description = "Gets past the present gap, by snapshot or by skip")
    public void passGap(String how) {
        GapPolicy[] policies = {GapPolicy.SNAPSHOT, GapPolicy.SKIP};
        run("passGap", how, () -> OperatorCommand.passGap(OptionValues.choice("passGap", how, policies)));
    }

    /** Goes on from any point that startFrom takes, forward or back, under a new epoch. */
    @ManagedOperation(
            description = "Goes on from an event id, an LSN, an instant, or anything else that startFrom takes")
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
