package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.SourceAccess;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.cli.address.Login;
import io.github.mssqlcdc.cli.address.SqlServerAddress;
import io.github.mssqlcdc.cli.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.impl.DefaultCamelContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The arguments that every command has, and the endpoint that they describe. */
final class SourceArguments {
    static final String TABLES =
            "The tables to read, such as dbo.orders or 'dbo.*'. The default is '*', which means all"
                    + " captured tables.";

    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec command;

    @CommandLine.Option(
            names = "--url",
            paramLabel = "<address>",
            description = "The address of the source database. Write it as"
                    + " 'jdbc:sqlserver://host:1433;databaseName=shop',"
                    + " 'sqlserver://user@host:1433?database=shop' or 'Server=host,1433;Database=shop'.")
    @Nullable
    String url;

    @CommandLine.Option(
            names = "--user",
            description = "The login for the source database. The command reads the password from the environment"
                    + " variable MSSQL_PASSWORD, or asks you for the password.")
    @Nullable
    String user;

    @CommandLine.Option(names = "--json", description = "Prints the result as JSON.")
    boolean json;

    static CamelContext newContext() {
        CamelContext context = new DefaultCamelContext();
        context.start();
        return context;
    }

    /** The endpoint's options on the command line. */
    Map<String, Object> options() {
        return EndpointOptions.given(Objects.requireNonNull(command));
    }

    ParameterException mistake(String message) {
        return new UsageException(Objects.requireNonNull(command), message);
    }

    /** Parses something of the command line. */
    <T> T understood(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (SetupException e) {
            throw mistake(e.wording().in(FlagTerms.FLAGS));
        }
    }

    /** Refuses the options that a command has to set itself. */
    void refuse(String... names) {
        Stream.of(names).filter(options()::containsKey).findFirst().ifPresent(name -> {
            throw mistake("This command does not take " + FlagTerms.FLAGS.option(name) + ".");
        });
    }

    /** @param defaults for the options that the command line does not give */
    MssqlCdcEndpoint endpoint(
            CamelContext context, Terminal terminal, List<String> tables, Map<String, Object> defaults) {
        if (url == null) {
            throw mistake("Give the source database with --url.");
        }
        String pasted = url;
        SqlServerAddress address = understood(() -> SqlServerAddress.parse("--url", pasted));
        MssqlCdcEndpoint endpoint = withoutConnection(context, defaults);
        Login login = understood(() -> LoginOptions.SOURCE.forSqlServer(address, user, terminal));
        endpoint.setTables(tables.isEmpty() ? "*" : String.join(",", tables));
        endpoint.getConfiguration().setJdbcUrl(address.jdbcUrl());
        endpoint.getConfiguration().setUsername(login.user());
        endpoint.getConfiguration().setPassword(login.password());
        understood(() -> new SourceAccess(endpoint)).close();
        return endpoint;
    }

    /** The endpoint's options, the tables and any further options, as far as a replica remembers them. */
    Settings settings(List<String> tables, Map<String, @Nullable Object> more) {
        Map<String, @Nullable Object> options = new HashMap<>(more);
        options.putAll(options());
        options.put("tables", tables.isEmpty() ? null : String.join(",", tables));
        return Settings.of(options);
    }

    /** Another endpoint with the same connection, so that no password is asked for twice. The settings replace the command line's. */
    MssqlCdcEndpoint withSettings(MssqlCdcEndpoint first, Map<String, Object> defaults, Settings settings) {
        MssqlCdcEndpoint endpoint = create(first.getCamelContext(), defaults, settings.ofTheSource());
        endpoint.setTables(settings.tableList());
        endpoint.getConfiguration().setJdbcUrl(first.getConfiguration().getJdbcUrl());
        endpoint.getConfiguration().setUsername(first.getConfiguration().getUsername());
        endpoint.getConfiguration().setPassword(first.getConfiguration().getPassword());
        return endpoint;
    }

    MssqlCdcEndpoint withoutConnection(CamelContext context, Map<String, Object> defaults) {
        return create(context, defaults, Map.of());
    }

    private MssqlCdcEndpoint create(CamelContext context, Map<String, Object> defaults, Map<String, String> overrides) {
        Map<String, Object> options = new HashMap<>(defaults);
        options.putAll(options());
        options.putAll(overrides);
        try {
            return (MssqlCdcEndpoint) context.getComponent("mssql-cdc").createEndpoint("mssql-cdc:tables", options);
        } catch (SetupException e) {
            throw mistake(e.wording().in(FlagTerms.FLAGS));
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }
}
