package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Consumer;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckHelper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Under master:, a failed start reaches nobody, and the node stays leader. Camel waits a second before it starts a leader. */
@Tag("slow")
class LeaderStartTest extends Scenario {
    @BeforeEach
    void fastClock() {
        beans.put("clock", new TestClock(10));
    }

    @Test
    void aLeaderIsDownUntilCdcIsEnabled() throws Exception {
        db.execute("CREATE TABLE dbo.parcel (id int PRIMARY KEY, label nvarchar(40))");
        assertThat(refusal("parcel")).as("without master:").contains("sp_cdc_enable_table");
        lead("parcel", routes -> {});
        awaitMisconfigured("sp_cdc_enable_table");

        db.enableTable("dbo", "parcel");
        insert(1);

        expect("INSERT 1");
        awaitReady();
    }

    @Test
    void aLeaderIsDownUntilAnotherRouteGivesUpItsCheckpoint() throws Exception {
        parcel();
        lead(
                "parcel",
                routes -> routes.from(uri("dbo.parcel"))
                        .routeId("other")
                        .startupOrder(1)
                        .stop());
        awaitMisconfigured("Another route is using");

        context.getRouteController().stopRoute("other");
        insert(1);

        expect("INSERT 1");
        awaitReady();
    }

    @Test
    void aLeaderWithAWrongOptionIsDownUntilItsRouteStops() throws Exception {
        parcel();
        lead("parcel?concurrency=0", routes -> {});
        awaitMisconfigured("concurrency must be from 1");

        context.getRouteController().stopRoute(ROUTE);

        assertThat(readiness()).isEmpty();
        assertThat(logs.all()).doesNotContain(db.jdbcUrl().replaceFirst(".*password=([^;]+).*", "$1"));
    }

    private void lead(String tablesAndOptions, Consumer<RouteBuilder> others) throws Exception {
        stop();
        context = newContext(others.andThen(routes -> routes.from("master:cdc:" + uri(tablesAndOptions))
                .routeId(ROUTE)
                .process(this::record)));
        context.addService(FailoverConsumer.cluster(directory));
        context.start();
    }

    private void awaitMisconfigured(String reason) {
        soon().untilAsserted(() -> assertThat(readiness()).singleElement().satisfies(result -> {
            assertThat(result.getState()).isEqualTo(HealthCheck.State.DOWN);
            assertThat(result.getDetails()).containsEntry("status", "MISCONFIGURED");
            assertThat(result.getMessage().orElseThrow()).contains(reason);
        }));
    }

    private void awaitReady() {
        soon().untilAsserted(() ->
                assertThat(readiness()).map(HealthCheck.Result::getState).containsExactly(HealthCheck.State.UP));
    }

    private List<HealthCheck.Result> readiness() {
        return HealthCheckHelper.invokeReadiness(context, "full").stream()
                .filter(result -> result.getCheck().getId().equals("mssql-cdc:" + ROUTE))
                .toList();
    }
}
