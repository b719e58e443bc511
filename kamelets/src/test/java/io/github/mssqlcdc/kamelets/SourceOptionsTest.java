package io.github.mssqlcdc.kamelets;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** An option is written once, on the component. The source Kamelet and its table in the manual must agree with it. */
class SourceOptionsTest {
    /** The Kamelet makes its connections from properties of its own, always writes our JSON, and cannot end a route. */
    private static final Set<String> NOT_OFFERED = Set.of(
            "dataSource", "jdbcUrl", "bodyFormat", "topicPrefix", "decimalHandlingMode", "timePrecisionMode", "stopAt");

    @Test
    void itOffersEachOptionWithTheComponentsTypeDefaultAndChoices() throws IOException {
        JsonNode options = read("/META-INF/io/github/mssqlcdc/mssql-cdc.json").get("properties");
        JsonNode definition = read("/kamelets/mssql-cdc-source.kamelet.yaml").at("/spec/definition");

        assertThat(options.properties())
                .filteredOn(
                        option -> option.getValue().has("configurationField") && !NOT_OFFERED.contains(option.getKey()))
                .isNotEmpty()
                .allSatisfy(entry -> {
                    JsonNode option = entry.getValue();
                    JsonNode property = definition.get("properties").path(entry.getKey());
                    boolean required = definition.get("required").toString().contains('"' + entry.getKey() + '"');
                    assertThat(property.path("type").asText())
                            .as(entry.getKey())
                            .isEqualTo(option.get("type").asText().replaceAll("enum|object", "string"));
                    assertThat(property.path("default").asText())
                            .as(entry.getKey())
                            .isEqualTo(
                                    required ? "" : option.path("defaultValue").asText());
                    assertThat(property.path("enum")).as(entry.getKey()).isEqualTo(option.path("enum"));
                });
    }

    private static JsonNode read(String resource) throws IOException {
        try (InputStream in = SourceOptionsTest.class.getResourceAsStream(resource)) {
            return (resource.endsWith("json") ? new ObjectMapper() : new YAMLMapper()).readTree(in);
        }
    }
}
