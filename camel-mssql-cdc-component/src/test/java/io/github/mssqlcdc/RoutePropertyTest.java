package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.monitor.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * When the checkpoint has passed a change, each sink of a {@link RandomRoute} has that change, or a handler has. A route that the manual calls
 * safe is neither refused nor stuck. Choose the seeds with -Droutes.first and -Droutes.count.
 */
class RoutePropertyTest extends RouteScenario {
    private final List<String> lost = new ArrayList<>();
    private final List<String> refused = new ArrayList<>();
    private final List<String> stuck = new ArrayList<>();
    private RandomRoute route;
    private int ran;

    @Test
    void aFewRoutes() throws IOException {
        check(0, 10);
    }

    @Tag("slow")
    @Test
    void manyRoutes() throws IOException {
        check(Integer.getInteger("routes.first", 10), Integer.getInteger("routes.count", 60));
    }

    private void check(int first, int count) throws IOException {
        // So fast that no back-off matters.
        beans.put("clock", new TestClock(100));
        for (int seed = first; seed < first + count; seed++) {
            Files.deleteIfExists(checkpointFile());
            run(seed);
            stop();
        }

        assertThat(Map.of("lost", lost, "refused", refused, "stuck", stuck))
                .allSatisfy((kind, routes) -> assertThat(routes).as(kind).isEmpty());
        assertThat(ran).isGreaterThan(count / 2);
    }

    private boolean isHalted() {
        return status().activity() == Status.Activity.HALTED;
    }

    private void run(int seed) {
        boolean grouped = seed % 2 == 1;
        context = newContext(builder -> {
            route = new RandomRoute(seed, builder);
            route.fill(builder.from(source(grouped ? BATCH : "")).routeId(ROUTE), grouped);
        });
        String name = "\nseed " + seed + ":" + route.text;
        try {
            context.start();
        } catch (RuntimeException e) {
            if (!route.unsafe) {
                refused.add(name + ": " + e);
            }
            return;
        }
        ran++;
        try {
            String end = db.maxLsn() + "-80000000";
            soon().until(() -> isHalted() || Files.readString(checkpointFile()).contains(end));
        } catch (ConditionTimeoutException e) {
            stuck.add(name + ": " + status());
            context.getShutdownStrategy().setTimeout(1);
            return;
        }
        if (isHalted()) {
            // The start cannot see where a template sends.
            if (!route.unsafe) {
                refused.add(name + ": " + status());
            }
            return;
        }
        for (int i = 0; i < route.sinks.size(); i++) {
            Set<Integer> missing = new TreeSet<>(ALL);
            missing.removeAll(route.sinks.get(i));
            missing.removeAll(route.handled);
            if (!missing.isEmpty()) {
                lost.add(name + ": sink" + i + " lacks " + missing);
                return;
            }
        }
    }
}
