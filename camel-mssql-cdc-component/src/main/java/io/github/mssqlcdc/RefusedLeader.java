package io.github.mssqlcdc;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.monitor.ConsumerMetrics;
import io.github.mssqlcdc.monitor.MonitorRegistration;
import io.github.mssqlcdc.monitor.Status;
import io.github.mssqlcdc.monitor.StatusHealthCheck;
import io.github.mssqlcdc.support.Clock;
import java.time.Instant;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands in for a consumer under master: whose options are wrong, and is DOWN. Only a change to the route fixes its options. */
final class RefusedLeader extends DefaultConsumer {
    private static final Logger LOG = LoggerFactory.getLogger(RefusedLeader.class);

    private final Status refusal;
    private final MonitorRegistration registration;

    RefusedLeader(MssqlCdcEndpoint endpoint, Processor processor, String route, SetupException cause) {
        super(endpoint, processor);
        setRouteId(route);
        this.refusal = new Status(Status.Activity.MISCONFIGURED, cause.wording(), Instant.now(), null);
        this.registration = new MonitorRegistration(endpoint.getCamelContext(), route);
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        LOG.error("Route {} is the leader, but cannot read. {}", getRouteId(), refusal.reason());
        ConsumerMetrics metrics = new ConsumerMetrics(Clock.SYSTEM);
        registration.inHealth(new StatusHealthCheck(() -> "mssql-cdc:" + getRouteId(), () -> refusal, metrics));
        registration.inMicrometer(metrics, () -> refusal);
    }

    @Override
    protected void doStop() throws Exception {
        registration.withdraw();
        super.doStop();
    }
}
