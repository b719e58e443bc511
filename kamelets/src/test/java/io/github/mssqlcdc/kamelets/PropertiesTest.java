package io.github.mssqlcdc.kamelets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the Kamelets take their properties. */
class PropertiesTest extends KameletScenario {
    @ParameterizedTest
    @CsvSource({
        "excludeColumn, Did you mean excludeColumns?",
        "excludecolumns, Did you mean excludeColumns?",
        "checkpoint.pasword, Did you mean checkpoint.password?",
        "checkpoint.username, Did you mean checkpointUsername?",
        "exclude.tables, Did you mean excludeTables?",
        "EXCLUDE_COLUMNS, Did you mean excludeColumns?",
        "stopAt, properties are [serverName"
    })
    void aMistypedOneFailsTheStart(String name, String message) {
        assertThat(refusal(() -> start(
                        routes -> routes.from(SOURCE + "?" + name + "=note").to("direct:a"))))
                .contains(message);

        source(name, "note");
        assertThat(refusal(this::startCollecting)).contains(message);
    }

    @ParameterizedTest
    @CsvSource({
        "file-sink?directory=out&directry=x, directory",
        "http-sink?url=http://127.0.0.1:1&retrys=1, retries",
        "jms-sink?destinationName=a&destinationTyp=topic, destinationType"
    })
    void soDoesOneOfASink(String sink, String meant) {
        assertThat(refusal(() -> startSink("kamelet:mssql-cdc-" + sink))).contains("Did you mean " + meant + "?");
    }

    @Test
    void theRestOfACutPasswordIsNotShown() {
        assertThat(refusal(() -> start(routes ->
                        routes.from(SOURCE + "?password=top&hunter2=x").to("direct:a"))))
                .contains("RAW(")
                .doesNotContain("hunter2");
    }

    @Test
    void thoseOfAnotherInstanceAndThoseWithDashesAreKnown() throws Exception {
        source("other.excludeColumns", "id");
        source("orders.exclude-columns", "note");
        insert(1);
        start(routes -> routes.from(SOURCE + "/orders")
                .process(exchange -> received.add(exchange.getMessage().getBody(String.class))));

        await().until(() -> !received.isEmpty());

        assertThat(JSON.readTree(received.get(0)).get("after").toString()).isEqualTo("{\"id\":1}");
    }

    @Test
    void noneComesFromAVariableOfTheSameName() {
        assertThat(System.getenv("USERNAME")).isNotEmpty();
        properties.remove("camel.kamelet.mssql-cdc-source.username");

        assertThat(refusal(this::startCollecting)).contains("property username is required");
    }

    @Test
    void theSocketTimeoutReachesTheDriver() throws Exception {
        source("socketTimeout", 300);
        source("checkpointFile", directory.resolve("checkpoint"));
        startCollecting();

        db.simulator().stallConnections();
        insert(1);

        await().until(() -> received.size() == 1);
    }

    @Test
    void theManualsFirstExampleWorksWithTheReadOnlyLogin() throws Exception {
        db.execute(
                "CREATE LOGIN cdc_reader WITH PASSWORD = '" + System.getenv("SHOP_PASSWORD") + "'",
                "CREATE USER cdc_reader FOR LOGIN cdc_reader",
                "GRANT SELECT ON SCHEMA::cdc TO cdc_reader",
                "GRANT SELECT ON dbo.orders TO cdc_reader");
        insert(1);
        String yaml = Files.readString(Path.of("../docs/kamelets.md"))
                .split("```(yaml)?")[3]
                .replace("db.example.com", "127.0.0.1")
                .replace("databaseName: shop", "databaseName: " + db.name())
                .replaceAll("\\bdata\\b", Matcher.quoteReplacement(directory.toString()));
        properties.keySet().removeIf(name -> !name.toString().matches(".*(serverPort|encrypt)"));
        start(routes -> {});

        PluginHelper.getRoutesLoader(camel).loadRoutes(ResourceHelper.fromString("route.yaml", yaml));

        await().until(() -> Files.exists(directory.resolve(db.name()).resolve("dbo.orders")));
    }
}
