package io.github.mssqlcdc.starter;

import io.github.mssqlcdc.Control;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** Actuator's endpoint {@code mssqlcdc}: each consumer's status, and the operations of {@link Control}. */
@Endpoint(id = "mssqlcdc")
public final class ActuatorEndpoint {
    private final ObjectProvider<CamelContext> context;

    ActuatorEndpoint(ObjectProvider<CamelContext> context) {
        this.context = context;
    }

    private Map<String, Control> controls() {
        return Control.all(context.getObject());
    }

    /** The consumers by route id. */
    @ReadOperation
    public Map<String, Object> routes() {
        Map<String, Object> routes = new TreeMap<>();
        controls().forEach((id, control) -> routes.put(id, control.describe()));
        return Map.of("routes", routes);
    }

    /** One of them; null if it does not run. */
    @ReadOperation
    public @Nullable Map<String, @Nullable Object> route(@Selector String route) {
        Control control = controls().get(route);
        return control == null ? null : control.describe();
    }

    /**
     * Runs an operation. That which shows a row is among them, so that read-only access shows none.
     *
     * @return what {@link #route} gives afterwards or, from stuckChange and skipChange, the change's envelope
     */
    @WriteOperation
    public Map<String, @Nullable Object> run(@Selector String route, @Selector String operation, String argument) {
        Control control = Control.of(context.getObject(), route);
        switch (operation.replace("-", "").toLowerCase(Locale.ROOT)) {
            case "snapshotagain" -> control.snapshotAgain(argument);
            case "passgap" -> control.passGap(argument);
            case "moveto" -> control.moveTo(argument);
            case "skipchange" -> {
                return Map.of("envelope", control.skipChange(argument));
            }
            case "stuckchange" -> {
                String envelope = control.stuckChange();
                if (envelope == null || !argument.strip().equals(control.getStuckEventId())) {
                    throw new IllegalStateException("The consumer is not stuck on that event. " + control.status());
                }
                return Map.of("envelope", envelope);
            }
            default ->
                throw new IllegalStateException(
                        "The operations are snapshotAgain, stuckChange, skipChange, passGap and moveTo.");
        }
        return control.describe();
    }
}
