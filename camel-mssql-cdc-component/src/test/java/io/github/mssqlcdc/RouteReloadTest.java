package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.Route;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;

class RouteReloadTest extends RouteScenario {
    @Test
    void aRouteThatIsReplacedIsReleased() throws Exception {
        build(t -> cdc().to("direct:reloaded"));
        List<WeakReference<Route>> versions = new ArrayList<>();
        for (int version = 0; version < 5; version++) {
            RouteBuilder.addRoutes(
                    context,
                    more -> more.from("direct:reloaded").routeId("reloaded").process(this::record));
            context.start();
            versions.add(new WeakReference<>(context.getRoute("reloaded")));
            db.execute("UPDATE dbo.counter SET v = v + 1");
            awaitEvents(9 + version);
        }

        soon().untilAsserted(() -> {
            System.gc();
            assertThat(versions.subList(0, 3)).allMatch(version -> version.get() == null);
        });
    }
}
