package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.Control;
import io.github.mssqlcdc.MssqlCdcConsumer;
import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.SourceAccess;
import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.monitor.Status;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;

/** A command's one route. It waits out outages, and ends at what needs a person. */
final class RunningRoute {
    private static final String ID = "cli";

    private final CamelContext context;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** Starts it. */
    RunningRoute(MssqlCdcEndpoint source, Consumer<RouteDefinition> steps) throws Exception {
        this.context = source.getCamelContext();
        RouteBuilder.addRoutes(context, routes -> {
            routes.onException(SetupException.class)
                    .process(exchange -> ended.completeExceptionally(
                            exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class)));
            steps.accept(routes.from(source).routeId(ID));
        });
    }

    /** Fails where a consumer would keep trying, as for a mistyped host. */
    static String databaseOf(MssqlCdcEndpoint endpoint) {
        try (SourceAccess access = new SourceAccess(endpoint)) {
            return access.source().identity().database().textOr("");
        }
    }

    /**
     * Returns at stopAt, or at an interrupt. A signal stops the route cleanly too.
     *
     * @param trouble gets a line whenever the consumer falls ill or recovers
     * @param look is called several times a second
     */
    void await(Consumer<String> trouble, Consumer<Control> look) throws ExecutionException {
        CompletableFuture<Object> end = CompletableFuture.anyOf(
                ended, ((MssqlCdcConsumer) context.getRoute(ID).getConsumer()).ended());
        Thread hook = new Thread(() -> {
            ended.complete(null);
            context.stop();
        });
        Runtime.getRuntime().addShutdownHook(hook);
        Status.Activity before = Status.Activity.STREAMING;
        while (true) {
            Control control = Control.all(context).get(ID);
            if (control != null && !end.isDone()) {
                before = report(control.status(), before, trouble);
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

    private static HaltException halt(String reason) {
        return new HaltException(reason.replace("onGap=", "--on-gap ")
                .replace(
                        "operation passGap does either without a restart",
                        "command checkpoint pass-gap does either once"));
    }

    private static Status.Activity report(Status status, Status.Activity before, Consumer<String> trouble) {
        Status.Activity now = status.activity();
        if (now == Status.Activity.GAP || now == Status.Activity.HALTED) {
            throw halt(status.reason());
        }
        if (now == Status.Activity.STOPPED || now == Status.Activity.STARTING) {
            return before;
        }
        if (now != before && !(now.isHealthy() && before.isHealthy())) {
            trouble.accept(now.isHealthy() ? "Going on." : now + ", and trying again. " + status.reason());
        }
        return now;
    }
}
