package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.HaltException;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops the route of a job that has ended, and tells whoever waits for that how it went. */
public final class JobStopper {
    private static final Logger LOG = LoggerFactory.getLogger(JobStopper.class);

    private volatile CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile boolean underWay;

    public CompletableFuture<Void> ended() {
        return ended.copy();
    }

    public boolean isUnderWay() {
        return underWay;
    }

    /** Call when the consumer starts. */
    public void reset() {
        underWay = false;
        if (ended.isDone()) {
            ended = new CompletableFuture<>();
        }
    }

    /** Call when the consumer stops. */
    public void stopped() {
        if (!underWay) {
            ended.completeExceptionally(new HaltException("The consumer was stopped before it reached stopAt."));
        }
    }

    public void stopIfEnded(CamelContext context, String route, CompletableFuture<Boolean> outcome) {
        // A route that is stopped while its context starts would be counted as started all the same.
        if (outcome.isDone() && context.isStarted()) {
            Throwable failure = outcome.handle((done, cause) -> cause).join();
            // Stopping a route waits for its poll, so it takes another thread.
            Thread stopper =
                    context.getExecutorServiceManager().newThread("MssqlCdcStop", () -> stop(context, route, failure));
            underWay = true;
            stopper.start();
        }
    }

    private void stop(CamelContext context, String route, @Nullable Throwable failure) {
        CompletableFuture<Void> end = ended;
        try {
            if (failure == null) {
                LOG.info("Route {} has reached stopAt.", route);
                context.getRouteController().stopRoute(route);
                end.complete(null);
            } else {
                LOG.error("Route {} ends before stopAt. {}", route, failure.getMessage());
                context.getRouteController().stopRoute(route, failure);
                end.completeExceptionally(failure);
            }
        } catch (Exception | Error e) {
            end.completeExceptionally(e);
        }
    }
}
