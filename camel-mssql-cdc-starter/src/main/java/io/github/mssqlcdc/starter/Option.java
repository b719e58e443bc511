package io.github.mssqlcdc.starter;

import io.github.mssqlcdc.MssqlCdcComponent;
import io.github.mssqlcdc.replica.MssqlCdcReplicaComponent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.util.json.DeserializationException;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;
import org.springframework.boot.context.properties.bind.Binder;

/** A component option, as the component's catalog JSON declares it. The starter keeps no list of its own. */
record Option(String component, String name, JsonObject declaration) {
    static final String PREFIX = "camel.component.mssql-cdc";

    /** The options of both components. */
    static List<Option> all() {
        return Stream.concat(
                        of("mssql-cdc", MssqlCdcComponent.class).stream(),
                        of("mssql-cdc-replica", MssqlCdcReplicaComponent.class).stream())
                .toList();
    }

    /** The one that replaces the whole configuration is first, so that the others are set on top of it. */
    private static List<Option> of(String component, Class<?> type) {
        String file = "/META-INF/" + type.getPackageName().replace('.', '/') + "/" + component + ".json";
        try (InputStream in = Objects.requireNonNull(type.getResourceAsStream(file), file)) {
            JsonObject catalog = (JsonObject) Jsoner.deserialize(new String(in.readAllBytes(), StandardCharsets.UTF_8));
            Map<String, JsonObject> options = catalog.getMap("componentProperties");
            return options.entrySet().stream()
                    .map(entry -> new Option(component, entry.getKey(), entry.getValue()))
                    .sorted(Comparator.comparing(option -> !option.name().equals("configuration")))
                    .toList();
        } catch (IOException | DeserializationException e) {
            throw new IllegalStateException("Cannot read " + file, e);
        }
    }

    String property() {
        return "camel.component." + component + "."
                + name.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
    }

    /** The catalog's kind of type: string, enum, boolean, integer, duration or object. */
    String type() {
        return declaration.getString("type");
    }

    boolean isBean() {
        return type().equals("object");
    }

    /** An empty value counts as not set, so that an optional variable can be written with an empty default. */
    Optional<String> valueIn(Binder binder) {
        return Optional.ofNullable(binder.bind(property(), String.class).orElse(null))
                .filter(value -> !value.isEmpty());
    }
}
