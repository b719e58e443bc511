package io.github.mssqlcdc.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.tooling.model.BaseOptionModel;
import org.apache.camel.tooling.model.JsonMapper;
import org.commonmark.node.FencedCodeBlock;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnippetsTest {

    @Test
    void everyJavaBlockCompiles(@TempDir Path folder) throws IOException {
        List<Page> pages =
                Page.all().filter(page -> !page.blocks("java").isEmpty()).toList();

        assertThat(pages).hasSizeGreaterThan(10);
        assertThat(Snippets.compile(pages, folder)).isEmpty();
    }

    static Stream<Named<String>> yamlRoutes() throws IOException {
        return Page.all()
                .flatMap(page -> page.blocks("yaml").stream()
                        .filter(block -> Pattern.compile("(?m)^- (route|from):")
                                .matcher(block)
                                .find())
                        .map(block -> Named.of(page.toString(), block)));
    }

    @ParameterizedTest
    @MethodSource("yamlRoutes")
    void everyYamlRouteLoads(String yaml) throws Exception {
        try (DefaultCamelContext context = new DefaultCamelContext()) {
            PluginHelper.getRoutesLoader(context).loadRoutes(ResourceHelper.fromString("route.yaml", yaml));

            assertThat(context.getRouteDefinitions()).isNotEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mssql-cdc", "mssql-cdc-replica"})
    void everyOptionInAUriExists(String scheme) throws IOException {
        Set<String> options;
        try (DefaultCamelContext context = new DefaultCamelContext()) {
            options =
                    JsonMapper.generateComponentModel(context.getComponentParameterJsonSchema(scheme))
                            .getEndpointOptions()
                            .stream()
                            .map(BaseOptionModel::getName)
                            .collect(Collectors.toSet());
        }
        Pattern query = Pattern.compile("(?<![\\w:-])" + scheme + ":[^\\s\"?]*(\\?[^\\s\"]*)");

        assertThat(Page.all()
                        .flatMap(page -> page.find(FencedCodeBlock.class).stream())
                        // A long URI is written as several literals.
                        .map(block -> block.getLiteral().replaceAll("\"\\s*\\+\\s*\"", ""))
                        .flatMap(code -> query.matcher(code).results())
                        .flatMap(uri -> Pattern.compile("[?&](\\w+)[=.]")
                                .matcher(uri.group(1))
                                .results())
                        .map(option -> option.group(1)))
                .isNotEmpty()
                .isSubsetOf(options);
    }
}
