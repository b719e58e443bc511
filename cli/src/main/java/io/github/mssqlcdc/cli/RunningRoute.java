package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.Control;
import io.github.mssqlcdc.MssqlCdcConsumer;
import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.monitor.Status;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.RoutePolicySupport;

/** A command's one route. It waits out outages, and ends at what needs a person. */
final class RunningRoute {
    private static final String ID = "cli";

    private final CamelContext context;
    private final CompletableFuture<Void> stop;
    private final CompletableFuture<Void> refused = new CompletableFuture<>();

    /** Starts it. */
    RunningRoute(MssqlCdcEndpoint source, StopSignal signal, Consumer<RouteDefinition> steps) throws Exception {
        this.context = source.getCamelContext();
        this.stop = signal.listen();
        RouteBuilder.addRoutes(
                context, routes -> steps.accept(routes.from(source).routeId(ID).routePolicy(new Refusals())));
    }

    /** An onException clause would be a step, and a consumer follows renames better where its route only writes to a replica. */
    private final class Refusals extends RoutePolicySupport {
        @Override
        public void onExchangeDone(Route route, Exchange exchange) {
            Optional.ofNullable(exchange.getException(SetupException.class)).ifPresent(refused::completeExceptionally);
        }
    }

    /**
     * Returns at stopAt, at a signal, or at an interrupt. The terminal gets a line whenever the consumer falls ill or recovers.
     *
     * @param look is called several times a second
     */
    void await(Terminal terminal, Consumer<Control> look) throws ExecutionException {
        CompletableFuture<Object> end = CompletableFuture.anyOf(
                stop, refused, ((MssqlCdcConsumer) context.getRoute(ID).getConsumer()).ended());
        Status before = Status.of(Status.Activity.STREAMING, "");
        while (true) {
            Control control = Control.all(context).get(ID);
            if (control != null && !end.isDone()) {
                before = report(control.status(), before, terminal);
                look.accept(control);
            }
            try {
                end.get(200, TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException running) {
                // Time for the next look.
            } catch (InterruptedException stopped) {
                return;
            }
        }
    }

    private static Status report(Status status, Status before, Terminal terminal) {
        Status.Activity now = status.activity();
        if (now == Status.Activity.GAP || now == Status.Activity.HALTED) {
            throw new HaltException(status.wording());
        }
        if (now == Status.Activity.STOPPED || now == Status.Activity.STARTING) {
            return before;
        }
        boolean isNews = now != before.activity() || !Objects.equals(status.eventId(), before.eventId());
        if (isNews && !(now.isHealthy() && before.activity().isHealthy())) {
            terminal.log(
                    now.isHealthy()
                            ? "Going on."
                            : now + ", and trying again. " + status.wording().in(FlagTerms.FLAGS)
                                    + (status.eventId() == null ? "" : ". Its event id is " + status.eventId() + "."));
        }
        return status;
    }
}
