package io.github.mssqlcdc.monitor;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.spi.ManagementAgent;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows a running consumer in JMX, Micrometer and health, each if it is there, and takes it out again. */
public final class MonitorRegistration {
    private static final Logger LOG = LoggerFactory.getLogger(MonitorRegistration.class);

    private final CamelContext context;
    private final String route;
    private final List<Runnable> withdrawals = new ArrayList<>();

    public MonitorRegistration(CamelContext context, String route) {
        this.context = context;
        this.route = route;
    }

    public void inJmx(Object bean) throws JMException {
        ManagementAgent agent = context.getManagementStrategy().getManagementAgent();
        if (agent != null) {
            ObjectName name = new ObjectName(agent.getMBeanObjectDomainName() + ":context="
                    + context.getManagementName() + ",type=mssql-cdc,name=" + ObjectName.quote(route));
            agent.register(bean, name);
            withdrawals.add(() -> unregister(agent, name));
        }
    }

    private static void unregister(ManagementAgent agent, ObjectName name) {
        try {
            agent.unregister(name);
        } catch (JMException e) {
            LOG.debug("Cannot unregister {}", name, e);
        }
    }

    public void inMicrometer(ConsumerMetrics metrics, Supplier<Status> status) {
        if (context.getClassResolver().resolveClass("io.micrometer.core.instrument.MeterRegistry") != null) {
            withdrawals.add(Meters.publish(context, route, metrics, status));
        }
    }

    /** For a consumer that Camel's own checks do not reach, because another, such as that of master:, wraps it. */
    public void inHealth(HealthCheck check) {
        HealthCheckRegistry registry = HealthCheckRegistry.get(context);
        if (registry != null && registry.register(check)) {
            withdrawals.add(() -> registry.unregister(check));
        }
    }

    public void withdraw() {
        withdrawals.forEach(Runnable::run);
        withdrawals.clear();
    }
}
