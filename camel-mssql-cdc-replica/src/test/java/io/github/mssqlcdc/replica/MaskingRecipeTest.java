package io.github.mssqlcdc.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Exchange;
import org.apache.camel.builder.Builder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The masking recipe of the manual, in front of a replica. */
class MaskingRecipeTest extends Scenario {
    private static final String CLEAR = "card no";
    private static final String COLUMNS = "id int PRIMARY KEY, Card nvarchar(20), [key] int";

    private final List<String> messages = new CopyOnWriteArrayList<>();

    @Test
    void thePageHasTheClassThatIsTested() throws IOException {
        String source = Files.readString(Path.of("src/test/java/io/github/mssqlcdc/replica/CardMask.java"));

        assertThat(Path.of("../docs/recipes.md")).content().contains(source.substring(source.indexOf("import ")));
    }

    @Test
    void noClearValuePassesInTheReplicaRouteOfTheManual() {
        copyAndChange("groupBy=batch" + TRANSACTED, false);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "snapshotMarkers=true&partitionBy=Card, false",
        "splitUpdates=true, false",
        "groupBy=transaction&snapshotMarkers=true&partitionBy=Card, false",
        "groupBy=batch&partitionBy=Card, true"
    })
    void noClearValuePassesInAnyShape(String options, boolean split) {
        copyAndChange(options, split);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "bodyFormat=json, id",
        "bodyFormat=json&groupBy=batch, id",
        "bodyFormat=debezium, id",
        "groupBy=change, Card",
        "groupBy=batch, Card"
    })
    void whatCannotBeMaskedFails(String options, String key) {
        table("customers", "id int NOT NULL, Card nvarchar(20) NOT NULL, PRIMARY KEY (" + key + ")");
        db.execute("INSERT dbo.customers VALUES (1, N'card no 1')");

        start("customers?" + options, route -> route.process(new CardMask()).process(this::keep));

        assertThat(stuck()).contains("IllegalArgumentException");
        assertThat(messages).isEmpty();
    }

    private void copyAndChange(String options, boolean split) {
        table("customers", COLUMNS);
        db.execute("INSERT dbo.customers VALUES (1, N'card no 1', 7), (2, N'card no 2', 7)");
        runMasked(options, split);
        db.transaction(
                "UPDATE dbo.customers SET Card = N'card no 3' WHERE id = 1",
                "DELETE dbo.customers WHERE id = 2",
                "INSERT dbo.customers VALUES (3, N'card no 4', 7), (4, NULL, 7)");
        runMasked(options, split);

        assertThat(rows("SELECT * FROM dbo.customers ORDER BY id")).containsExactly("1 **** 7", "3 **** 7", "4 null 7");
        assertThat(rows("SELECT * FROM dbo_history.customers"))
                .hasSizeGreaterThanOrEqualTo(4)
                .noneMatch(version -> version.contains(CLEAR));
        assertThat(messages).anyMatch(text -> text.contains("****")).noneMatch(text -> text.contains(CLEAR));
    }

    private void runMasked(String options, boolean split) {
        run(
                "customers?" + options,
                route -> (split ? route.split(Builder.body()) : route)
                        .process(new CardMask())
                        .process(this::keep)
                        .to(HISTORY));
    }

    private void keep(Exchange exchange) {
        messages.add(exchange.getMessage().getBody(String.class)
                + exchange.getMessage().getHeaders());
    }
}
