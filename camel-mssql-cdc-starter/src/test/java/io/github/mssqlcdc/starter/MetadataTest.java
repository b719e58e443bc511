package io.github.mssqlcdc.starter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;
import org.junit.jupiter.api.Test;

/** What an IDE completes comes from the component's catalog JSON. -Ddocs.write rewrites it. */
class MetadataTest {
    private static final Path FILE = Path.of("src/main/resources/META-INF/spring-configuration-metadata.json");
    private static final Map<String, String> BOXED =
            Map.of("boolean", "java.lang.Boolean", "int", "java.lang.Integer", "long", "java.lang.Long");

    @Test
    void theMetadataMatchesTheCatalog() throws Exception {
        List<JsonObject> properties = new ArrayList<>();
        List<JsonObject> hints = new ArrayList<>();
        properties.add(property(
                PropertyNames.ENABLED,
                "java.lang.Boolean",
                "Turns the starter on. With false, the starter configures nothing.",
                true));
        properties.add(property(
                Consent.ACCESS,
                "org.springframework.boot.actuate.endpoint.Access",
                "Sets the access to the mssqlcdc Actuator endpoint. To allow the operations that change a"
                        + " consumer, set this property to unrestricted.",
                null));
        properties.add(property(
                Consent.SHOW_VALUES,
                "org.springframework.boot.actuate.endpoint.Show",
                "Sets when the mssqlcdc Actuator endpoint shows the values of the row that a consumer is"
                        + " stuck on.",
                "never"));
        properties.add(property(
                Consent.ROLES,
                "java.util.Set<java.lang.String>",
                "The roles that may see a row's values when show-values is when-authorized. If the list"
                        + " is empty, every authenticated user may see the values.",
                null));
        for (Option option : Option.all()) {
            JsonObject declared = option.declaration();
            // A property is not a URI: there, RAW would become part of the value.
            String description = declared.getString("description").replace(" In a URI, write it as RAW(...).", "");
            properties.add(property(
                    option.property(),
                    BOXED.getOrDefault(declared.getString("javaType"), "java.lang.String"),
                    description + (option.isBean() ? " Write the bean's name as #name or #bean:name." : ""),
                    declared.get("defaultValue")));
            if (declared.get("enum") instanceof Collection<?> values) {
                JsonObject hint = new JsonObject();
                hint.put("name", option.property());
                hint.put(
                        "values",
                        values.stream().map(value -> Map.of("value", value)).toList());
                hints.add(hint);
            }
        }
        String expected = "{\n" + array("properties", properties) + ",\n" + array("hints", hints) + "\n}\n";

        if (Boolean.getBoolean("docs.write")) {
            Files.writeString(FILE, expected);
        }
        assertThat(FILE).content().as("Run mvn verify -Ddocs.write").isEqualTo(expected);
    }

    private static JsonObject property(String name, String type, String description, Object defaultValue) {
        JsonObject property = new JsonObject();
        property.put("name", name);
        property.put("type", type);
        property.put("description", description);
        if (defaultValue != null) {
            property.put("defaultValue", defaultValue);
        }
        return property;
    }

    private static String array(String name, List<JsonObject> entries) {
        return "  \"" + name + "\": [\n    "
                + String.join(",\n    ", entries.stream().map(Jsoner::serialize).toList()) + "\n  ]";
    }
}
