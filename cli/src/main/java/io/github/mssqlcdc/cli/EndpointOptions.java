package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.MssqlCdcEndpointConfigurer;
import io.github.mssqlcdc.MssqlCdcEndpointUriFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.camel.util.StringHelper;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Makes a flag of each option of the endpoint, as --exclude-columns and as --excludeColumns. */
final class EndpointOptions {
    static final String HELP =
            "Any option of the mssql-cdc endpoint is a flag too, such as --capture-method changeTracking or --exclude-columns ssn.";

    // Given otherwise.
    private static final Set<String> CONNECTION = Set.of("jdbcUrl", "username", "password", "tables");

    private EndpointOptions() {}

    /** With their types. A bean cannot be given. */
    private static Map<String, Class<?>> all() {
        Map<String, Class<?>> types = new TreeMap<>();
        for (String name : new MssqlCdcEndpointUriFactory().propertyNames()) {
            Class<?> type = new MssqlCdcEndpointConfigurer().getOptionType(name, false);
            if (type != null && !type.isInterface() && !CONNECTION.contains(name)) {
                types.put(name, type);
            }
        }
        return types;
    }

    static void addTo(CommandSpec command) {
        all().forEach((name, type) -> {
            String dashed = "--" + StringHelper.camelCaseToDash(name);
            command.addOption(OptionSpec.builder(
                            dashed.equals("--" + name) ? new String[] {dashed} : new String[] {dashed, "--" + name})
                    .type(type == boolean.class ? Boolean.class : String.class)
                    .arity(type == boolean.class ? "0..1" : "1")
                    .hidden(true)
                    .build());
        });
    }

    /** Those on the command line, by the endpoint's names. */
    static Map<String, Object> given(CommandSpec command) {
        Map<String, Object> values = new HashMap<>();
        for (String name : all().keySet()) {
            OptionSpec option = command.commandLine().getParseResult().matchedOption("--" + name);
            if (option != null) {
                values.put(name, String.valueOf(option.<Object>getValue()));
            }
        }
        return values;
    }
}
