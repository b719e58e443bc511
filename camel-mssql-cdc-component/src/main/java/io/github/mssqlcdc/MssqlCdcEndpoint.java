package io.github.mssqlcdc;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.options.Durations;
import io.github.mssqlcdc.route.LeaderRoute;
import io.github.mssqlcdc.route.PollScheduler;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Category;
import org.apache.camel.Consumer;
import org.apache.camel.PollingConsumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.Route;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.apache.camel.util.ObjectHelper;
import org.jspecify.annotations.Nullable;

/** Stream the row changes of Microsoft SQL Server tables, from Change Data Capture. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "mssql-cdc",
        title = "SQL Server CDC",
        syntax = "mssql-cdc:tables",
        consumerOnly = true,
        category = Category.DATABASE,
        headersClass = MssqlCdcConstants.class)
public final class MssqlCdcEndpoint extends ScheduledPollEndpoint {
    static final long DEFAULT_DELAY = 100;

    @UriPath(
            description = "The tables to read, as a comma-separated list of schema.table, schema.* or *. A name"
                    + " without a schema is in dbo. Put a name with special characters in square brackets. If a"
                    + " URI's path cannot hold a name, leave the path empty and write tables=RAW(...).")
    private String tables = "";

    @UriParam
    private MssqlCdcConfiguration configuration;

    // Declared again for the catalog, because their defaults are not Camel's usual ones. The times are texts there,
    // because the catalog's own type for a duration refuses 500ms and 1.5s.
    @UriParam(
            label = "consumer,scheduler",
            javaType = "java.lang.String",
            defaultValue = "100",
            description = "The time that the consumer waits between polls, such as 100ms, 5s or PT1M. If you do not"
                    + " set this option, the consumer slows down after 30 seconds without a change. It then asks"
                    + " the server only once a second.")
    private long delay = DEFAULT_DELAY;

    @UriParam(
            label = "consumer,scheduler",
            javaType = "java.lang.String",
            defaultValue = "0",
            description = "The time that the consumer waits before its first poll.")
    private long initialDelay;

    @UriParam(
            label = "consumer,scheduler",
            defaultValue = "true",
            description = "Polls again without waiting if the last poll delivered changes.")
    private boolean greedy = true;

    // As they were written, because their unit can depend on timeUnit.
    private @Nullable String delayText;
    private @Nullable String initialDelayText;
    private @Nullable SetupException refusal;

    MssqlCdcEndpoint(String uri, MssqlCdcComponent component, MssqlCdcConfiguration configuration) {
        super(uri, component);
        this.configuration = configuration;
    }

    void setDelays(@Nullable String delay, @Nullable String initialDelay) {
        delayText = delay;
        initialDelayText = initialDelay;
    }

    /** Has the route fail when it starts. */
    void refuse(SetupException cause) {
        refusal = cause;
    }

    void requireUsable() {
        if (refusal != null) {
            throw refusal;
        }
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        try {
            return newConsumer(processor);
        } catch (SetupException e) {
            Route leader = LeaderRoute.of(getCamelContext(), processor).orElseThrow(() -> e);
            return new RefusedLeader(this, processor, leader.getId(), e);
        }
    }

    private Consumer newConsumer(Processor processor) throws Exception {
        requireUsable();
        MssqlCdcConsumer consumer = new MssqlCdcConsumer(
                this, processor, EndpointSettings.of(getCamelContext(), tables, configuration, delayText == null));
        configureConsumer(consumer);
        consumer.setTimeUnit(TimeUnit.MILLISECONDS);
        consumer.setDelay(Math.max(1, millis("delay", delayText, delay)));
        consumer.setInitialDelay(millis("initialDelay", initialDelayText, initialDelay));
        consumer.setGreedy(greedy);
        if (consumer.getScheduler() == null
                && consumer.getScheduledExecutorService() == null
                && consumer.isUseFixedDelay()
                && ObjectHelper.isEmpty(consumer.getSchedulerProperties())) {
            consumer.setScheduler(new PollScheduler(consumer));
        }
        return consumer;
    }

    private long millis(String option, @Nullable String text, long otherwise) {
        return text == null
                ? otherwise
                : Durations.parse(option, text, getTimeUnit()).toMillis();
    }

    @Override
    public Producer createProducer() {
        throw new UnsupportedOperationException("mssql-cdc only reads. Use it in from(). To write, use camel-sql.");
    }

    @Override
    public PollingConsumer createPollingConsumer() {
        throw new UnsupportedOperationException(
                "mssql-cdc cannot serve pollEnrich or a ConsumerTemplate: they acknowledge"
                        + " a change before it is processed, and so can lose the change. Use it in from().");
    }

    public String getTables() {
        return tables;
    }

    public void setTables(String tables) {
        this.tables = tables;
    }

    public MssqlCdcConfiguration getConfiguration() {
        return configuration;
    }

    public void setConfiguration(MssqlCdcConfiguration configuration) {
        this.configuration = configuration;
    }

    @Override
    public long getDelay() {
        return delay;
    }

    @Override
    public void setDelay(long delay) {
        this.delay = delay;
        delayText = Long.toString(delay);
    }

    /** Sets the wait between polls to a time such as {@code 5s}. A number without a unit is in {@code timeUnit}. */
    public void setDelay(String delay) {
        delayText = delay;
    }

    @Override
    public long getInitialDelay() {
        return initialDelay;
    }

    @Override
    public void setInitialDelay(long initialDelay) {
        this.initialDelay = initialDelay;
        initialDelayText = Long.toString(initialDelay);
    }

    /**
     * Sets the wait before the first poll to a time such as {@code 5s}. A number without a unit is in {@code
     * timeUnit}.
     */
    public void setInitialDelay(String initialDelay) {
        initialDelayText = initialDelay;
    }

    @Override
    public boolean isGreedy() {
        return greedy;
    }

    @Override
    public void setGreedy(boolean greedy) {
        this.greedy = greedy;
    }
}
