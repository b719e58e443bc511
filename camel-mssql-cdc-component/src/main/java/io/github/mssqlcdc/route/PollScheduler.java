package io.github.mssqlcdc.route;

import io.github.mssqlcdc.support.RepeatingThread;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.ScheduledPollConsumerScheduler;
import org.apache.camel.support.ScheduledPollConsumer;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;

/** Polls with a fixed delay, as Camel's default scheduler does, but goes on after an Error or a full heap. */
public final class PollScheduler extends ServiceSupport implements ScheduledPollConsumerScheduler {
    private final ScheduledPollConsumer consumer;
    private CamelContext context;
    private volatile @Nullable RepeatingThread polls;

    public PollScheduler(ScheduledPollConsumer consumer) {
        this.consumer = consumer;
        this.context = consumer.getEndpoint().getCamelContext();
    }

    @Override
    public void onInit(org.apache.camel.Consumer initialized) {
        // It has its consumer.
    }

    @Override
    public void scheduleTask(Runnable task) {
        // The task is the consumer.
    }

    @Override
    public synchronized void startScheduler() {
        if (polls == null) {
            TimeUnit unit = consumer.getTimeUnit();
            polls = new RepeatingThread(
                            work -> context.getExecutorServiceManager()
                                    .newThread(consumer.getEndpoint().getEndpointBaseUri(), work),
                            Duration.ofNanos(unit.toNanos(consumer.getInitialDelay())),
                            Duration.ofNanos(unit.toNanos(consumer.getDelay())),
                            consumer)
                    .start();
        }
    }

    @Override
    public synchronized void unscheduleTask() {
        if (polls != null) {
            polls.stop();
            polls = null;
        }
    }

    @Override
    public boolean isSchedulerStarted() {
        return polls != null;
    }

    @Override
    public CamelContext getCamelContext() {
        return context;
    }

    @Override
    public void setCamelContext(CamelContext context) {
        this.context = context;
    }
}
