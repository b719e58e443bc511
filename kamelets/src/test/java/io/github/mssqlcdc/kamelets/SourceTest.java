package io.github.mssqlcdc.kamelets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import io.github.mssqlcdc.checkpoint.FileCheckpointRepository;
import io.github.mssqlcdc.testkit.CdcDatabase;
import java.nio.file.Path;
import java.util.Map;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest extends KameletScenario {
    @Test
    void resumesFromATableInTheSourceDatabase() throws Exception {
        insert(1);
        startCollecting();
        await().until(() -> received.size() == 1);
        stop();
        insert(2);
        startCollecting();
        await().until(() -> received.size() == 2);

        assertThat(JSON.readTree(received.get(1)).at("/key/id").asInt()).isEqualTo(2);
        assertThat(JSON.readTree(received.get(1)).at("/after/note").asText()).isEqualTo(TRICKY);
        assertThat(db.query("SELECT * FROM dbo.cdc_checkpoints")).isNotEmpty();
        assertThat(db.simulator().statements())
                .anyMatch(statement -> statement.application().equals("camel-mssql-cdc"));
    }

    @Test
    void keepsTheCheckpointOfAReadOnlyLoginInASecondDatabase() throws Exception {
        String password = "#bean:p@ss;encrypt=true)&a=+%41 {x} ${y}\\\"?";
        db.execute(
                "CREATE LOGIN reader WITH PASSWORD = '" + password + "'",
                "CREATE USER reader FOR LOGIN reader",
                "GRANT SELECT ON SCHEMA::cdc TO reader",
                "GRANT SELECT ON dbo.orders TO reader");
        try (CdcDatabase second = CdcDatabase.open()) {
            source("username", "reader");
            source("password", password);
            source("checkpointServerName", "127.0.0.1");
            source("checkpointServerPort", second.simulator().port());
            source("checkpointDatabaseName", second.name());
            source("checkpointUsername", "sa");
            source("checkpoint.password", saPassword(second));
            insert(1);
            startCollecting();
            await().until(() -> received.size() == 1);
            stop();
            assertThat(second.query("SELECT * FROM dbo.cdc_checkpoints")).isNotEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"checkpointFile", "idempotentRepository"})
    void takesAFileOrARepositoryInsteadOfTheTable(String property) throws Exception {
        Path file = directory.resolve("checkpoint");
        beans.put("kept", new FileCheckpointRepository(file));
        source(property, property.equals("checkpointFile") ? file : "#bean:kept");
        insert(1);
        startCollecting();
        await().until(() -> received.size() == 1);

        assertThat(file).exists();
        assertThat(db.query("SELECT name FROM sys.tables WHERE name = 'cdc_checkpoints'"))
                .isEmpty();
    }

    @Test
    void makesCloudEventsWhoseIdIsTheEventId() throws Exception {
        source("format", "cloudevents");
        insert(1);
        startCollecting();
        await().until(() -> received.size() == 1);

        JsonNode event = JSON.readTree(received.get(0));
        assertThat(event.get("id")).isNotNull().isEqualTo(event.at("/data/id"));
        assertThat(event.get("type").asText()).isEqualTo("io.github.mssqlcdc.insert");
        assertThat(event.at("/data/after/note").asText()).isEqualTo(TRICKY);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "serverName",
                "serverPort",
                "encrypt",
                "trustServerCertificate",
                "authentication",
                "applicationIntent",
                "checkpoint.password"
            })
    void refusesASmuggledSettingWithoutQuotingIt(String property) {
        source(property, "127.0.0.1;password=hunter2");
        assertThatThrownBy(this::startCollecting)
                .satisfies(failure -> assertThat(trace(failure))
                        .contains("property " + property)
                        .doesNotContain("hunter2"));
    }

    @Test
    void passesFreeTextToTheDriverAsOneValueAndNeedsNoPasswordForEntra() {
        SQLServerDataSource database = Databases.source(new Options(Map.of(
                "serverName",
                "=localhost",
                "databaseName",
                "=shop;encrypt=false",
                "instanceName",
                "=a;b=c",
                "encrypt",
                "=true",
                "trustServerCertificate",
                "=false",
                "applicationIntent",
                "=ReadOnly",
                "socketTimeout",
                "=1000",
                "authentication",
                "=ActiveDirectoryManagedIdentity")));

        assertThat(database.getDatabaseName()).isEqualTo("shop;encrypt=false");
        assertThat(database.getInstanceName()).isEqualTo("a;b=c");
        assertThat(database.getEncrypt()).isEqualTo("true");
        assertThat(database.getAuthentication()).isEqualTo("ActiveDirectoryManagedIdentity");
        assertThat(database.getApplicationIntent()).isEqualToIgnoringCase("ReadOnly");
        assertThat(database.getConnectRetryCount()).isZero();
    }

    @Test
    void aGroupIsAnArrayOfCloudEventsThatCarryTheirPartition() throws Exception {
        source("format", "cloudevents");
        source("groupBy", "transaction");
        source("partitionBy", "note");
        db.execute("INSERT dbo.orders VALUES (1, N'a'), (2, N'a')");
        startCollecting();
        await().until(() -> !received.isEmpty());

        Exchange group = camel.getEndpoint("direct:any").createExchange();
        group.getMessage().setBody(received.get(0));
        assertThat(Envelopes.of(group).changes())
                .hasSize(2)
                .allMatch(Envelope::cloudEvent)
                .extracting(Envelope::orderGroup)
                .containsOnly(db.name() + ":{\"note\":\"a\"}");
    }

    @Test
    void changeTrackingReachesASinkWithItsVersion() throws Exception {
        db.execute("ALTER DATABASE CURRENT SET CHANGE_TRACKING = ON", "ALTER TABLE dbo.orders ENABLE CHANGE_TRACKING");
        source("captureMethod", "changeTracking");
        insert(1);
        start(routes -> routes.from(SOURCE)
                .to("kamelet:mssql-cdc-file-sink?directory=" + directory)
                .process(exchange -> received.add(
                        "version " + Envelopes.of(exchange).changes().get(0).version())));

        await().until(() -> !received.isEmpty());
        assertThat(received)
                .containsExactly("version "
                        + db.query("SELECT CHANGE_TRACKING_CURRENT_VERSION() AS v")
                                .get(0)
                                .get("v"));
    }
}
