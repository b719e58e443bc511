package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.options.OptionConfigurer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;

class PackagingTest {
    private static final Path CLASSES = Path.of("target/classes");

    @Test
    void camelUsesTheGeneratedConfigurers() throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            MssqlCdcComponent component = context.getComponent("mssql-cdc", MssqlCdcComponent.class);

            assertThat(component.getEndpointPropertyConfigurer().getClass().getSimpleName())
                    .isEqualTo("MssqlCdcEndpointConfigurer");
            assertThat(((OptionConfigurer) component.getComponentPropertyConfigurer())
                            .generated()
                            .getClass()
                            .getSimpleName())
                    .isEqualTo("MssqlCdcComponentConfigurer");
        }
    }

    @Test
    void theCatalogGivesOurPollingDefaults() {
        assertThat(CLASSES.resolve("META-INF/io/github/mssqlcdc/mssql-cdc.json"))
                .content()
                .contains("\"CamelMssqlCdcLsn\"")
                .containsPattern("\"delay\": \\{.*\"kind\": \"parameter\".*\"defaultValue\": \"?100\\b")
                .containsPattern("\"greedy\": \\{.*\"kind\": \"parameter\".*\"defaultValue\": true");
    }

    @Test
    void quarkus315CanReadTheJandexIndex() throws IOException {
        byte[] index = Files.readAllBytes(CLASSES.resolve("META-INF/jandex.idx"));

        assertThat(index[4]).as("the format version").isLessThanOrEqualTo((byte) 12);
        assertThat(new String(index, StandardCharsets.ISO_8859_1)).contains("RowConverterLoader");
    }
}
