package io.github.mssqlcdc.kamelets;

import io.github.mssqlcdc.CaptureMethod;
import io.github.mssqlcdc.MssqlCdcConfiguration;
import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.change.GapPolicy;
import io.github.mssqlcdc.change.GroupBy;
import io.github.mssqlcdc.format.BodyFormat;
import io.github.mssqlcdc.options.OptionValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** Stands for an mssql-cdc endpoint that is configured through setters, so that no property passes through its URI. */
public final class SourceEndpoint extends DefaultEndpoint {
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final List<String> TABLE_OPTIONS = List.of(
            "checkpointTable",
            "checkpointServerName",
            "checkpointServerPort",
            "checkpointInstanceName",
            "checkpointDatabaseName",
            "checkpointUsername",
            "checkpoint.password");

    private final Map<String, String> values = new HashMap<>();
    private final Options options = new Options(values);
    private final int number = COUNT.incrementAndGet();
    private @Nullable MssqlCdcEndpoint delegate;

    /** {@return the map that the Kamelet's template fills} */
    public Map<String, String> getOptions() {
        return values;
    }

    @Override
    protected String createEndpointUri() {
        return "mssql-cdc-source://" + number;
    }

    @Override
    public Producer createProducer() {
        throw new UnsupportedOperationException("mssql-cdc-source only reads.");
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        // One for all starts of the route, so that each consumer knows what the last has left in flight.
        if (delegate == null) {
            delegate = configure();
        }
        return delegate.createConsumer(processor);
    }

    private MssqlCdcEndpoint configure() throws Exception {
        Map<String, Object> parameters = new HashMap<>();
        options.ifGiven("delay", given -> parameters.put("delay", given));
        MssqlCdcEndpoint endpoint = (MssqlCdcEndpoint)
                getCamelContext().getComponent("mssql-cdc").createEndpoint("mssql-cdc:kamelet-" + number, parameters);
        endpoint.setTables(options.text("tables"));
        MssqlCdcConfiguration configuration = endpoint.getConfiguration();
        connect(configuration);
        chooseChanges(configuration);
        chooseCheckpoint(configuration);
        ServiceHelper.startService(endpoint);
        return endpoint;
    }

    private void connect(MssqlCdcConfiguration configuration) {
        // The component may have another database as its default.
        configuration.setJdbcUrl(null);
        configuration.setUsername(null);
        configuration.setPassword(null);
        configuration.setDataSource(Databases.source(options));
    }

    private void chooseChanges(MssqlCdcConfiguration configuration) {
        configuration.setBodyFormat(BodyFormat.JSON);
        configuration.setCaptureMethod(
                OptionValues.choice("captureMethod", options.text("captureMethod"), CaptureMethod.values()));
        configuration.setStartFrom(options.text("startFrom"));
        configuration.setStopAt(null);
        configuration.setOnGap(OptionValues.choice("onGap", options.text("onGap"), GapPolicy.values()));
        options.ifGiven("operations", configuration::setOperations);
        options.ifGiven("excludeTables", configuration::setExcludeTables);
        options.ifGiven("excludeColumns", configuration::setExcludeColumns);
        options.ifGiven("captureInstances", configuration::setCaptureInstances);
        options.ifGiven("serverTimeZone", configuration::setServerTimeZone);
        options.ifGiven("partitionBy", configuration::setPartitionBy);
        configuration.setConcurrency(options.number("concurrency", 1, 1000));
        configuration.setGroupBy(OptionValues.choice("groupBy", options.text("groupBy"), GroupBy.values()));
        configuration.setNetChanges(options.flag("netChanges"));
        configuration.setSplitUpdates(options.flag("splitUpdates"));
        configuration.setSnapshotMarkers(options.flag("snapshotMarkers"));
        configuration.setMaxMessagesPerPoll(options.number("maxMessagesPerPoll", 1, 1_000_000));
    }

    private void chooseCheckpoint(MssqlCdcConfiguration configuration) {
        boolean file = options.optional("checkpointFile") != null;
        boolean repository = options.optional("idempotentRepository") != null;
        boolean tableAskedFor = TABLE_OPTIONS.stream().anyMatch(name -> options.optional(name) != null);
        if (Stream.of(file, repository, tableAskedFor).filter(given -> given).count() > 1) {
            throw new IllegalArgumentException(
                    "The checkpoint has one place. Set checkpointFile, or idempotentRepository, or any of "
                            + TABLE_OPTIONS + ".");
        }
        boolean table = !file && !repository;
        configuration.setCheckpointName(options.text("checkpointName"));
        configuration.setCheckpointInterval(options.text("checkpointInterval"));
        configuration.setCheckpointFile(options.optional("checkpointFile"));
        configuration.setIdempotentRepository(
                repository
                        ? options.bean("idempotentRepository", IdempotentRepository.class, getCamelContext())
                        : null);
        configuration.setCheckpointTable(table ? options.text("checkpointTable", "dbo.cdc_checkpoints") : null);
        configuration.setCheckpointDataSource(table ? Databases.checkpoint(options) : null);
    }
}
