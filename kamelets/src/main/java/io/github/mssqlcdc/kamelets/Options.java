package io.github.mssqlcdc.kamelets;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/**
 * A Kamelet's properties. The template writes each as {@code ={{name}}}: without the mark, Camel would take a password
 * that starts with # for the name of a bean, and quote it in its error. No error from here quotes a value.
 */
final class Options {
    private static final int LAST_PORT = 65_535;

    private final Map<String, String> values;

    Options(Map<String, String> values) {
        this.values = values;
    }

    @Nullable
    String optional(String name) {
        String value = values.getOrDefault(name, "=").substring(1);
        // A Kamelet's URI passes RAW on, for the endpoint that it expects the value to end up in.
        if ((value.startsWith("RAW(") && value.endsWith(")")) || (value.startsWith("RAW{") && value.endsWith("}"))) {
            value = value.substring(4, value.length() - 1);
        }
        // A value that is read here never passes through a URI or a placeholder, so it may hold anything.
        if (value.matches("env:[A-Z_][A-Z0-9_]*")) {
            value = System.getenv(value.substring("env:".length()));
            if (value == null) {
                throw invalid(name, "names an environment variable that is not set");
            }
        }
        return value.isEmpty() ? null : value;
    }

    void ifGiven(String name, Consumer<String> setter) {
        Optional.ofNullable(optional(name)).ifPresent(setter);
    }

    /** Of those that have a value. */
    List<String> names() {
        return values.keySet().stream().filter(name -> optional(name) != null).toList();
    }

    String text(String name, String otherwise) {
        return Objects.requireNonNullElse(optional(name), otherwise);
    }

    String text(String name) {
        String value = optional(name);
        if (value == null) {
            throw invalid(name, "is required");
        }
        return value;
    }

    String oneOf(String name, String... choices) {
        String value = text(name);
        return Stream.of(choices)
                .filter(value.strip()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> invalid(name, "must be one of " + List.of(choices)));
    }

    /** Strict, because a typing error must not turn encryption off. */
    boolean flag(String name) {
        return oneOf(name, "true", "false").equals("true");
    }

    int number(String name, int least, int most) {
        String value = text(name).strip();
        if (!value.matches("\\d{1,9}") || Integer.parseInt(value) < least || Integer.parseInt(value) > most) {
            throw invalid(name, "must be a whole number from " + least + " to " + most);
        }
        return Integer.parseInt(value);
    }

    int port(String name) {
        return number(name, 1, LAST_PORT);
    }

    /** Refuses the others unless the first is given too. */
    void requireFor(String needed, String... dependents) {
        for (String name : dependents) {
            if (optional(name) != null && optional(needed) == null) {
                throw invalid(name, "needs " + needed);
            }
        }
    }

    /** Refuses the others if the first is given. */
    void refuseWith(String given, List<String> others) {
        for (String name : others) {
            if (optional(name) != null && optional(given) != null) {
                throw invalid(name, "cannot be set with " + given);
            }
        }
    }

    /** All of them, or none. */
    void requireTogether(String... names) {
        Stream.of(names).forEach(needed -> requireFor(needed, names));
    }

    <T> T bean(String name, Class<T> type, CamelContext context) {
        T bean = context.getRegistry().lookupByNameAndType(text(name).replaceFirst("^#(bean:)?", ""), type);
        if (bean == null) {
            throw invalid(name, "must name a " + type.getSimpleName() + " in the registry");
        }
        return bean;
    }

    static IllegalArgumentException invalid(String name, String rule) {
        return new IllegalArgumentException("The Kamelet property " + name + " " + rule + ".");
    }
}
