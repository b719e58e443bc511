package io.github.mssqlcdc.kamelets;

import io.github.mssqlcdc.MssqlCdcConfiguration;
import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.format.BodyFormat;
import io.github.mssqlcdc.options.OptionConfigurer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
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
    private static final List<String> SERVER_OPTIONS = List.of(
            "checkpointServerName",
            "checkpointServerPort",
            "checkpointInstanceName",
            "checkpointDatabaseName",
            "checkpointUsername",
            "checkpoint.password");
    private static final List<String> TABLE_OPTIONS = Stream.concat(
                    Stream.of("checkpointTable", "checkpointDataSource"), SERVER_OPTIONS.stream())
            .toList();

    /** The options that are not passed on as they are. */
    private static final Set<String> SET_APART =
            Set.of("username", "password", "idempotentRepository", "checkpointDataSource", "delay");

    private final Options options;
    private final int number = COUNT.incrementAndGet();
    private @Nullable MssqlCdcEndpoint delegate;

    /** Makes one for a use of the Kamelet. */
    public SourceEndpoint(KameletProperties properties) {
        options = properties.read();
        setCamelContext(properties.getCamelContext());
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
        passOn(endpoint);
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

    /** Sets each property that is an option of the component. */
    private void passOn(MssqlCdcEndpoint endpoint) {
        OptionConfigurer configurer =
                new OptionConfigurer(endpoint.getComponent().getEndpointPropertyConfigurer());
        for (String name : options.names()) {
            Class<?> type = configurer.getOptionType(name, false);
            if (type != null && !SET_APART.contains(name)) {
                Object value = type == boolean.class
                        ? options.flag(name)
                        : type == int.class ? options.number(name, 1, 1_000_000) : options.text(name);
                configurer.configure(getCamelContext(), endpoint, name, value, false);
            }
        }
        endpoint.getConfiguration().setBodyFormat(BodyFormat.JSON);
        endpoint.getConfiguration().setStopAt(null);
    }

    private void chooseCheckpoint(MssqlCdcConfiguration configuration) {
        boolean file = options.optional("checkpointFile") != null;
        boolean repository = options.optional("idempotentRepository") != null;
        boolean tableAskedFor = TABLE_OPTIONS.stream().anyMatch(name -> options.optional(name) != null);
        if (Stream.of(file, repository, tableAskedFor).filter(given -> given).count() > 1) {
            throw new IllegalArgumentException(
                    "The checkpoint must be kept in exactly one place. Set checkpointFile, or idempotentRepository, or any of "
                            + TABLE_OPTIONS + ".");
        }
        boolean table = !file && !repository;

        configuration.setCheckpointFile(options.optional("checkpointFile"));
        configuration.setIdempotentRepository(
                repository
                        ? options.bean("idempotentRepository", IdempotentRepository.class, getCamelContext())
                        : null);
        // A route can share a transaction only through a bean.
        if (options.flag("transacted") || options.optional("checkpointDataSource") != null) {
            options.refuseWith("checkpointDataSource", SERVER_OPTIONS);
            configuration.setCheckpointDataSource(
                    options.bean("checkpointDataSource", DataSource.class, getCamelContext()));
            configuration.setCheckpointTable(options.text("checkpointTable", "cdc_checkpoints"));
        } else {
            configuration.setCheckpointTable(table ? options.text("checkpointTable", "dbo.cdc_checkpoints") : null);
            configuration.setCheckpointDataSource(table ? Databases.checkpoint(options) : null);
        }
    }
}
