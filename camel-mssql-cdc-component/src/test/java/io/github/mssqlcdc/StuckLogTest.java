package io.github.mssqlcdc;

import static org.apache.camel.LoggingLevel.DEBUG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How much two stuck changes write to the log, with the settings that the manual gives. */
class StuckLogTest extends Scenario {
    private final TestClock clock = new TestClock(0);

    @BeforeEach
    void twoChanges() {
        beans.put("clock", clock);
        twoCapturedParcels();
        logs.setLevel("ROOT", "WARN");
    }

    @ParameterizedTest
    @CsvSource({"concurrency=2, false, 1", "groupBy=batch, true, 2"})
    void withTheErrorHandlerAtDebugThereIsALineAMinute(String option, boolean hasClause, int firstLines) {
        failForSeconds(50, option, routes -> {
            routes.errorHandler(routes.defaultErrorHandler().loggingLevel(DEBUG).retriesExhaustedLogLevel(DEBUG));
            if (hasClause) {
                // With a clause, Camel's error handler takes the other of the two levels.
                routes.onException(IOException.class).handled(true);
            }
        });
        assertThat(logs.all().lines()).hasSize(firstLines).allMatch(line -> line.contains("IllegalStateException"));

        passSeconds(30);

        assertThat(logs.all().lines()).hasSize(firstLines + 1);
    }

    @Test
    void withCamelsLoggerOffThereIsALineAMinute() {
        logs.setLevel("org.apache.camel.processor.errorhandler", "OFF");

        failForSeconds(50, "concurrency=2", routes -> {});

        assertThat(logs.all().lines()).hasSize(1);
    }

    @Test
    void anExceptionThatNoErrorHandlerHasLoggedIsLoggedOnceAMinute() {
        failForSeconds(50, "concurrency=2", routes -> routes.errorHandler(routes.noErrorHandler()));

        assertThat(logs.all().lines().filter(line -> line.startsWith("WARN "))).hasSize(2);
        assertThat(logs.all()).contains("The sink is down.");
    }

    private void failForSeconds(int seconds, String option, Consumer<RouteBuilder> setting) {
        startRoutes(setting.andThen(routes -> routes.from(uri("parcel?" + option))
                .routeId(ROUTE)
                .throwException(new IllegalStateException("The sink is down."))));
        awaitDown("The route failed");
        passSeconds(seconds);
    }

    /** Each step is as long as the longest wait between two attempts. */
    private void passSeconds(int seconds) {
        for (int passed = 0; passed < seconds; passed += 10) {
            long failures = consumer().metrics().retries();
            clock.advance(Duration.ofSeconds(10));
            soon().until(() -> consumer().metrics().retries() > failures);
            awaitPolls(2);
        }
    }
}
