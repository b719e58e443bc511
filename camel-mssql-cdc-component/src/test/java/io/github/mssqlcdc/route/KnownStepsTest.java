package io.github.mssqlcdc.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

class KnownStepsTest {

    /** The catalog is made of these files. */
    @Test
    void everyEipInCamelsCatalogIsClassified() throws IOException, ReflectiveOperationException {
        List<String> eips = new ArrayList<>();
        for (Resource file : new PathMatchingResourcePatternResolver()
                .getResources("classpath*:META-INF/org/apache/camel/model/**/*.json")) {
            JsonNode model =
                    new ObjectMapper().readTree(file.getContentAsByteArray()).get("model");
            if (!model.path("input").asBoolean()) {
                continue;
            }
            Class<?> type = Class.forName(model.get("javaType").asText());
            if (ProcessorDefinition.class.isAssignableFrom(type) && type != RouteDefinition.class) {
                String eip = model.get("name").asText();
                eips.add(eip);
                if (KnownSteps.EIPS.contains(eip)) {
                    assertThat(KnownSteps.problem((ProcessorDefinition<?>)
                                    type.getConstructor().newInstance()))
                            .isNull();
                }
            }
        }

        assertThat(eips).hasSizeGreaterThan(60).contains("split", "aggregate");
        assertThat(eips)
                .filteredOn(eip -> KnownSteps.EIPS.contains(eip) == KnownSteps.REFUSED.contains(eip))
                .isEmpty();
    }

    @Test
    void everyClassThatIsKnownByItsNameExists() {
        assertThat(KnownSteps.PROCESSORS)
                .allSatisfy(name -> assertThatCode(() -> Class.forName(KnownSteps.CAMEL + name))
                        .doesNotThrowAnyException());
    }
}
