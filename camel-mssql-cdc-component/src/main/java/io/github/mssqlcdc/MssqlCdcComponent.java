package io.github.mssqlcdc;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.options.DebeziumOptions;
import io.github.mssqlcdc.options.Durations;
import io.github.mssqlcdc.options.HiddenQuery;
import io.github.mssqlcdc.options.Names;
import io.github.mssqlcdc.options.OptionConfigurer;
import io.github.mssqlcdc.options.Secrets;
import io.github.mssqlcdc.support.DidYouMean;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.camel.Endpoint;
import org.apache.camel.PropertyBindingException;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.PropertyConfigurer;
import org.apache.camel.spi.PropertyConfigurerGetter;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.HealthCheckComponent;
import org.apache.camel.util.URISupport;
import org.apache.camel.util.UnsafeUriCharactersEncoder;
import org.jspecify.annotations.Nullable;

/** The mssql-cdc component. Its options are the defaults of its endpoints. */
@Component("mssql-cdc")
public final class MssqlCdcComponent extends HealthCheckComponent {
    /** Camel prints an endpoint's URI with each error. */
    private static final int LONGEST_SHOWN_URI = 4000;

    @Metadata(label = "advanced", description = "Holds the default options of all endpoints in one object.")
    private MssqlCdcConfiguration configuration = new MssqlCdcConfiguration();

    @Metadata(label = "consumer", description = "The tables that an endpoint reads if its URI names no tables.")
    private @Nullable String tables;

    @Metadata(
            label = "consumer,scheduler",
            javaType = "java.lang.String",
            defaultValue = "100",
            description = "The time that the consumer waits between polls, such as 100ms, 5s or PT1M. If you do not"
                    + " set this option, the consumer slows down after 30 seconds without a change. It then asks"
                    + " the server only once a second.")
    private long delay = MssqlCdcEndpoint.DEFAULT_DELAY;

    @Metadata(
            label = "consumer,scheduler",
            javaType = "java.lang.String",
            defaultValue = "0",
            description = "The time that the consumer waits before its first poll.")
    private long initialDelay;

    @Metadata(
            label = "consumer,scheduler",
            defaultValue = "true",
            description = "Polls again without waiting if the last poll delivered changes.")
    private boolean greedy = true;

    private boolean delaySet;

    private final Map<String, Control> controls = new ConcurrentHashMap<>();

    /** Makes a component with the default options. */
    public MssqlCdcComponent() {
        configuration.onJdbcUrl(this::maskInSummary);
    }

    private void maskInSummary(@Nullable String url) {
        if (getCamelContext() != null) {
            Secrets.maskInSummary(getCamelContext(), url);
        }
    }

    @Override
    public Endpoint createEndpoint(String uri, @Nullable Map<String, Object> properties) throws Exception {
        String encoded = UnsafeUriCharactersEncoder.encode(uri);
        Map<String, Object> parameters = new LinkedHashMap<>(URISupport.parseParameters(new URI(encoded)));
        parameters.putAll(Objects.requireNonNullElse(properties, Map.of()));
        if (!Secrets.anyIn(parameters)) {
            return super.createEndpoint(uri, properties);
        }
        return super.createEndpoint(HiddenQuery.addTo(parameters, uri), parameters);
    }

    /**
     * Hides the secret options. Camel calls this method after it has resolved RAW(...), and just before it logs the
     * options.
     */
    @Override
    protected void validateURI(String uri, String path, Map<String, Object> parameters) {
        super.validateURI(uri, path, parameters);
        HiddenQuery.hide(parameters);
    }

    @Override
    protected Endpoint createEndpoint(String loggedUri, String remaining, Map<String, Object> parameters) {
        String uri = HiddenQuery.reveal(parameters, loggedUri);
        boolean secret = Secrets.anyIn(parameters);
        String shown = secret ? Secrets.maskedUri(uri, parameters, optionNames()) : uri;
        MssqlCdcEndpoint endpoint = new MssqlCdcEndpoint(
                shown.length() > LONGEST_SHOWN_URI
                        ? shown.substring(0, shown.indexOf(':')) + ":long-uri-" + Integer.toHexString(shown.hashCode())
                        : shown,
                this,
                configuration.copyFor(parameters.keySet()));
        endpoint.setGreedy(greedy);
        try {
            Names.requireWithinLimit("The URI", uri);
            endpoint.setDelays(
                    takeTime(parameters, "delay", delaySet ? delay + "ms" : null),
                    takeTime(parameters, "initialDelay", initialDelay + "ms"));
            String path = remaining == null || remaining.isBlank() ? Objects.requireNonNullElse(tables, "") : remaining;
            endpoint.setTables(getAndRemoveParameter(parameters, "tables", String.class, path));
            bind(endpoint, parameters, Secrets.mayBeCut(uri, parameters));
        } catch (SetupException e) {
            // Camel would put the whole URI into the error if it were thrown from here.
            if (!secret && uri.length() <= LONGEST_SHOWN_URI) {
                throw e;
            }
            endpoint.refuse(e);
            parameters.clear();
        }
        maskInSummary(endpoint.getConfiguration().getJdbcUrl());
        return endpoint;
    }

    /** Takes an option out of the parameters, before Camel reads it as a number. */
    private static @Nullable String takeTime(
            Map<String, Object> parameters, String option, @Nullable String otherwise) {
        return List.copyOf(parameters.keySet()).stream()
                .filter(name -> name.replace("-", "").equalsIgnoreCase(option))
                .map(name -> String.valueOf(parameters.remove(name)))
                .reduce((first, last) -> last)
                .orElse(otherwise);
    }

    private void bind(MssqlCdcEndpoint endpoint, Map<String, Object> parameters, boolean discreet) {
        if (parameters.containsKey("dataSource") && parameters.containsKey("jdbcUrl")) {
            throw new SetupException("Set dataSource or jdbcUrl, not both.");
        }
        List<String> ofDebezium = parameters.keySet().stream()
                .filter(name -> name.replace("-", "").matches("(?i)topicPrefix|decimalHandlingMode|timePrecisionMode"))
                .toList();
        parameters.replaceAll(new OptionConfigurer(getEndpointPropertyConfigurer())::read);
        try {
            setProperties(endpoint, parameters);
        } catch (PropertyBindingException e) {
            // Neither its message nor its cause is passed on: both quote the value.
            throw new SetupException(
                    Wording.of("The value of {%s} cannot be used. %s", e.getPropertyName(), expected(e)));
        } catch (Exception e) {
            throw new SetupException(Wording.messageOf(e), e);
        }
        if (!parameters.isEmpty()) {
            throw new SetupException(parameters.keySet().stream()
                    .map(name -> unknown(name, discreet))
                    .distinct()
                    .collect(Collectors.joining("\n")));
        }
        if (!ofDebezium.isEmpty()
                && !endpoint.getConfiguration().getBodyFormat().isDebezium()) {
            throw new SetupException(
                    Wording.of("{%s} needs {bodyFormat=debezium} or debeziumWithSchema.", ofDebezium.get(0)));
        }
    }

    /** Those of the running consumers, by route. */
    Map<String, Control> controls() {
        return controls;
    }

    Control control(String routeId) {
        Control control = controls.get(routeId);
        if (control == null) {
            throw new IllegalStateException("No mssql-cdc consumer runs for route " + routeId
                    + " here. These routes have a consumer: " + new TreeSet<>(controls.keySet()));
        }
        return control;
    }

    private Set<String> optionNames() {
        return getCamelContext()
                .getCamelContextExtension()
                .getEndpointUriFactory("mssql-cdc")
                .propertyNames();
    }

    private String unknown(String name, boolean discreet) {
        return DebeziumOptions.advice(name)
                .or(() -> DidYouMean.nearest(name, optionNames(), 2)
                        .map(option -> "Unknown option " + name + ". Did you mean " + option + "?"))
                .orElse(
                        discreet
                                ? "The URI has an unknown option. The option is not shown, because it may be the rest of a password. If a password contains an &, write the password as RAW(...)."
                                : "Unknown option " + name + ". The manual's options page lists them all.");
    }

    private String expected(PropertyBindingException failure) {
        Class<?> type = getEndpointPropertyConfigurer() instanceof PropertyConfigurerGetter options
                ? options.getOptionType(String.valueOf(failure.getPropertyName()), true)
                : null;
        if (type == boolean.class) {
            return "Write true or false.";
        }

        if (type != null && type.isInterface()) {
            return "Write #name, the name of a " + type.getSimpleName() + " in the registry.";
        }
        return type != null && type.isPrimitive()
                ? "Write a whole number."
                : "Give the option once. If its value starts with #, write the value as RAW(...).";
    }

    public MssqlCdcConfiguration getConfiguration() {
        return configuration;
    }

    public void setConfiguration(MssqlCdcConfiguration configuration) {
        this.configuration = configuration;
        configuration.onJdbcUrl(this::maskInSummary);
    }

    public @Nullable String getTables() {
        return tables;
    }

    public void setTables(@Nullable String tables) {
        this.tables = tables;
    }

    @Override
    public @Nullable PropertyConfigurer getComponentPropertyConfigurer() {
        PropertyConfigurer generated = super.getComponentPropertyConfigurer();
        return generated == null ? null : new OptionConfigurer(generated);
    }

    public long getDelay() {
        return delay;
    }

    public void setDelay(long delay) {
        this.delay = delay;
        delaySet = true;
    }

    /** Sets the wait between polls to a time such as {@code 5s}. A number without a unit means milliseconds. */
    public void setDelay(String delay) {
        setDelay(Durations.parse("delay", delay, TimeUnit.MILLISECONDS).toMillis());
    }

    public long getInitialDelay() {
        return initialDelay;
    }

    public void setInitialDelay(long initialDelay) {
        this.initialDelay = initialDelay;
    }

    /** Sets the wait before the first poll to a time such as {@code 5s}. A number without a unit means milliseconds. */
    public void setInitialDelay(String initialDelay) {
        setInitialDelay(Durations.parse("initialDelay", initialDelay, TimeUnit.MILLISECONDS)
                .toMillis());
    }

    public boolean isGreedy() {
        return greedy;
    }

    public void setGreedy(boolean greedy) {
        this.greedy = greedy;
    }
}
