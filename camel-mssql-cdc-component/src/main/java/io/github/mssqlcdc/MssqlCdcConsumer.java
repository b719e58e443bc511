package io.github.mssqlcdc;

import io.github.mssqlcdc.change.GroupBy;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.checkpoint.AnnouncingStore;
import io.github.mssqlcdc.checkpoint.Checkpointer;
import io.github.mssqlcdc.engine.ChangeEngine;
import io.github.mssqlcdc.engine.EngineParts;
import io.github.mssqlcdc.engine.EngineStatus;
import io.github.mssqlcdc.engine.OperatorCommand;
import io.github.mssqlcdc.engine.Replicas;
import io.github.mssqlcdc.monitor.ConsumerMetrics;
import io.github.mssqlcdc.monitor.MonitorRegistration;
import io.github.mssqlcdc.monitor.Status;
import io.github.mssqlcdc.monitor.StatusHealthCheck;
import io.github.mssqlcdc.route.CallingRoute;
import io.github.mssqlcdc.route.ExchangeSender;
import io.github.mssqlcdc.route.JobStopper;
import io.github.mssqlcdc.route.LeaderRoute;
import io.github.mssqlcdc.route.SendOptions;
import io.github.mssqlcdc.sqlserver.ServerErrors;
import io.github.mssqlcdc.support.Clock;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.management.JMException;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.ShutdownRunningTask;
import org.apache.camel.health.HealthCheckAware;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.support.ScheduledPollConsumer;
import org.jspecify.annotations.Nullable;

/** Polls SQL Server's change tables, and sends each change through the route. */
public final class MssqlCdcConsumer extends ScheduledPollConsumer implements ShutdownAware {

    private final MssqlCdcComponent component;
    private final EndpointSettings settings;
    private final Clock clock;
    private final ConsumerMetrics metrics;
    private final Control control;
    private final JobStopper jobStopper = new JobStopper();
    private final ExceptionHandler defaultExceptionHandler = getExceptionHandler();

    private volatile @Nullable ChangeEngine engine;
    // Under master: the polls make the engine, and this has their failures. Otherwise, and after a stop, it is null.
    private volatile @Nullable EngineStatus leaderStart;
    private volatile Status stopped = stopped();
    private volatile @Nullable MonitorRegistration registration;
    private volatile @Nullable Route caller;

    MssqlCdcConsumer(MssqlCdcEndpoint endpoint, Processor processor, EndpointSettings settings) {
        super(endpoint, processor);
        this.component = (MssqlCdcComponent) endpoint.getComponent();
        this.settings = settings;
        this.clock = Objects.requireNonNullElse(
                endpoint.getCamelContext().getRegistry().findSingleByType(Clock.class), Clock.SYSTEM);
        this.metrics = new ConsumerMetrics(clock);
        this.control = new Control(this, settings.strategy());
        setHealthCheck(new StatusHealthCheck(() -> "consumer:" + getRouteId(), this::status, metrics));
    }

    /**
     * Returns a future that completes when the route has stopped.
     *
     * <p>The future completes normally if the consumer has reached {@code stopAt} and saved its checkpoint. It
     * completes exceptionally after a gap or a lasting outage. It also completes exceptionally if the route is stopped
     * before it reaches {@code stopAt}.
     *
     * @return the future of the current run, or of the first run if the consumer has not started yet
     */
    public CompletableFuture<Void> ended() {
        return jobStopper.ended();
    }

    Status status() {
        ChangeEngine running = engine;
        EngineStatus failed = leaderStart;
        return running != null ? running.status() : failed != null ? failed.current() : stopped;
    }

    private static Status stopped() {
        return Status.of(Status.Activity.STOPPED, "The consumer is not running");
    }

    ConsumerMetrics metrics() {
        return metrics;
    }

    Optional<ChangeEngine> engine() {
        return Optional.ofNullable(engine);
    }

    void run(OperatorCommand command) throws InterruptedException {
        ChangeEngine running = engine;
        if (running == null) {
            throw new UnavailableException("The consumer has stopped.");
        }
        running.run(command);
    }

    @Override
    protected void doStart() throws Exception {
        CamelContext context = getEndpoint().getCamelContext();
        // master: wraps the consumer, and does not tell it its route.
        context.getRoutes().stream()
                .filter(route -> route.getConsumer() != null && !equals(route.getConsumer()))
                .filter(route -> getProcessor().equals(route.getConsumer().getProcessor()))
                .findFirst()
                .ifPresent(route -> setRouteId(route.getId()));
        // Camel may start a consumer again, and each start begins from the saved checkpoint alone.
        stopEngine();
        Route own = context.getRoute(getRouteId());
        if (own != null && CallingRoute.holdsBack(own)) {
            return;
        }
        jobStopper.reset();
        boolean started = false;
        try {
            if (LeaderRoute.of(context, getProcessor()).isPresent()) {
                leaderStart = new EngineStatus(metrics, clock);
            } else {
                ChangeEngine starting = newEngine(context);
                engine = starting;
                starting.start(this::routeName);
            }
            publish();
            super.doStart();
            started = true;
        } finally {
            if (!started) {
                stopEngine();
            }
        }
        forceConsumerAsReady();
    }

    /** Does not wait for the server, so a stop never waits for it. Throws what is worth reporting. */
    private synchronized void startAsLeader() {
        EngineStatus attempts = leaderStart;
        if (attempts == null || !attempts.isDue()) {
            return;
        }
        try {
            ChangeEngine starting = newEngine(getEndpoint().getCamelContext());
            engine = starting;
            starting.startUnconnected(this::routeName);
        } catch (RuntimeException e) {
            RuntimeException report = attempts.failed(e);
            if (report != null) {
                throw report;
            }
        }
    }

    private ChangeEngine newEngine(CamelContext context) {
        Replicas replicas = new Replicas(settings.replicas(), clock);
        Checkpointer checkpointer = new Checkpointer(
                new AnnouncingStore(settings.checkpoint().store().get(), replicas::confirm),
                settings.checkpointInterval(),
                ServerErrors::ofCheckpoint,
                clock);
        SendOptions sending = new SendOptions(
                settings.bodies(),
                settings.reading().groupBy() != GroupBy.CHANGE,
                settings.delivery().concurrency() > 1,
                settings.reading().snapshotMarkers(),
                checkpointer.isTransacted());
        ExchangeSender sink =
                new ExchangeSender(this, sending, replicas, defaultExceptionHandler.equals(getExceptionHandler()));
        sink.verify(context.getRoute(getRouteId()));
        return new ChangeEngine(new EngineParts(
                settings.strategy().open(settings.source(), settings.reading(), clock),
                settings.reading().withSinkFollowingIds(sink.leadsOnlyToReplicas()),
                sink,
                settings.delivery(),
                checkpointer,
                replicas,
                settings.checkpoint().claim(),
                metrics,
                clock,
                context.getExecutorServiceManager()::newThread));
    }

    /** The id of its route or, in a Kamelet, of the route that uses it. */
    String routeName() {
        Route known = caller;
        return known == null ? String.valueOf(getRouteId()) : known.getId();
    }

    /** Shows the consumer in health, metrics and JMX. For a Kamelet that is added to a running context, that takes a few polls. */
    private synchronized void publish() throws JMException {
        CamelContext context = getEndpoint().getCamelContext();
        Route own = context.getRoute(getRouteId());
        Route known = own == null ? null : CallingRoute.of(own);
        if ((engine == null && leaderStart == null) || registration != null || (own != null && known == null)) {
            return;
        }
        caller = known;
        String route = routeName();
        MonitorRegistration shown = new MonitorRegistration(context, route);
        registration = shown;
        shown.inJmx(control);
        shown.inMicrometer(metrics, this::status);
        if (own != null && !equals(own.getConsumer()) && component.isHealthCheckConsumerEnabled()) {
            shown.inHealth(new StatusHealthCheck(() -> "mssql-cdc:" + route, this::status, metrics));
        } else if (own != null
                && known != null
                && !known.equals(own)
                && known.getConsumer() instanceof HealthCheckAware outer) {
            outer.setHealthCheck(getHealthCheck());
            CallingRoute.follow(known, own);
        }
        component.controls().put(route, control);
    }

    private synchronized void withdraw() {
        component.controls().values().remove(control);
        if (registration != null) {
            registration.withdraw();
            registration = null;
        }
    }

    /**
     * Polls once, and also catches an Error. Camel would let the Error through, which would end the polls of a custom
     * scheduler.
     */
    @Override
    public void run() {
        try {
            super.run();
        } catch (Error logged) {
            // The next poll goes on from the last finished change.
        }
    }

    @Override
    protected int poll() throws JMException {
        if (engine == null) {
            startAsLeader();
        }
        ChangeEngine running = engine;
        if (running == null || jobStopper.isUnderWay()) {
            return 0;
        }
        if (registration == null) {
            publish();
        }
        try {
            return running.poll();
        } finally {
            if (settings.reading().stopAt() != null) {
                jobStopper.stopIfEnded(getEndpoint().getCamelContext(), getRouteId(), running.jobOutcome());
            }
        }
    }

    @Override
    protected void doSuspend() {
        Optional.ofNullable(engine).ifPresent(ChangeEngine::pause);
    }

    @Override
    protected void doResume() {
        Optional.ofNullable(engine).ifPresent(ChangeEngine::resume);
    }

    @Override
    protected void doStop() throws Exception {
        ChangeEngine running = engine;
        try {
            if (running != null) {
                running.pause();
                // A route policy or master: stops a consumer without waiting for the changes in flight.
                if (!getEndpoint().getCamelContext().getShutdownStrategy().isTimeoutOccurred()) {
                    running.awaitQuiet();
                }
            }
        } finally {
            try {
                super.doStop();
            } finally {
                stopEngine();
            }
        }
    }

    private void stopEngine() {
        synchronized (this) {
            // No poll makes an engine after this.
            leaderStart = null;
        }
        ChangeEngine running = engine;
        if (running == null) {
            withdraw();
            return;
        }
        stopped = stopped();
        engine = null;
        try (running) {
            withdraw();
            jobStopper.stopped();
        } finally {
            settings.checkpoint().release();
        }
    }

    /**
     * Counts the Exchanges that a graceful shutdown waits for. These are the Exchanges in the route, and the earlier
     * changes that they have overtaken. All other changes are left for the next start.
     */
    @Override
    public int getPendingExchangesSize() {
        ChangeEngine running = engine;
        return running != null && running.isBusy() ? 1 : 0;
    }

    @Override
    public boolean deferShutdown(ShutdownRunningTask shutdownRunningTask) {
        return false;
    }

    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {
        // Suspending is enough: it ends the poll after the change in flight.
    }
}
