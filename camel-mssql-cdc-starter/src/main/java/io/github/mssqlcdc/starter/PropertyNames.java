package io.github.mssqlcdc.starter;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.support.DidYouMean;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;

/** Refuses properties that nothing would read. Boot's own check quotes their values, and skips the environment. */
final class PropertyNames {
    static final String ENABLED = Option.PREFIX + ".enabled";

    // The last is how Boot lists CAMEL_COMPONENT_MSSQL_CDC_*.
    private static final List<ConfigurationPropertyName> PREFIXES = List.of(
            ConfigurationPropertyName.of(Option.PREFIX),
            ConfigurationPropertyName.of(Option.PREFIX + "-replica"),
            ConfigurationPropertyName.of("camel.component.mssql.cdc"));

    private PropertyNames() {}

    static void check(Environment environment, List<Option> options) {
        List<String> known = new ArrayList<>(List.of(ENABLED));
        options.forEach(option -> known.add(option.property()));
        Set<String> problems = new TreeSet<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names) {
                names.stream()
                        .filter(name -> PREFIXES.stream().anyMatch(prefix -> prefix.isAncestorOf(name)))
                        .filter(name -> known.stream().noneMatch(property -> binds(source, name, property)))
                        .forEach(name -> problems.add(problem(name, known)));
            }
        }
        if (!problems.isEmpty()) {
            throw new SetupException(String.join("\n", problems));
        }
    }

    private static boolean binds(ConfigurationPropertySource source, ConfigurationPropertyName name, String property) {
        return letters(name.toString()).equals(letters(property))
                && source.getConfigurationProperty(ConfigurationPropertyName.of(property)) != null;
    }

    /** A name without what its spellings differ in. */
    static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    private static String problem(ConfigurationPropertyName name, List<String> known) {
        if (name.isLastElementIndexed()) {
            return name.getParent() + " is a list. Write it as one value, with commas.";
        }
        return "Unknown property " + name + ". "
                + DidYouMean.nearest(name.toString(), known, 4)
                        .map(property -> "Did you mean " + property + "?")
                        .orElse("The manual's options page lists them all.");
    }
}
