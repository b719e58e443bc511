package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A group keeps failing. */
class FailingGroupTest extends RouteScenario {
    private String awaitOneStuckChange() {
        return soon().until(
                        this::status,
                        status -> status.reason().startsWith("The route failed the UPDATE")
                                || status.reason().startsWith("The route failed the SNAPSHOT"))
                .eventId();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&bodyFormat=json"})
    void theStatusNamesTheChangeAndItAloneIsSkipped(String format) {
        sink.failures.set(Integer.MAX_VALUE);
        build(t -> cdc(BATCH + format)
                .process(exchange -> handled.add(exchange.getMessage().getBody()))
                .process(sink));
        context.start();

        String skipped = Control.of(context, ROUTE).skipChange(awaitOneStuckChange());

        awaitTheEnd();
        assertThat(logs.all()).contains("The route failed the UPDATE");
        assertThat(FlakySink.valuesOf(skipped)).containsExactly(4);
        assertThat(sink.values).containsExactly(1, 2, 3, 5, 6, 7, 8);
        assertThat(handled)
                .allMatch(body -> body instanceof List || body.toString().startsWith("["));
    }

    @Test
    void soItIsInASplitGroupAlsoAfterARestart() {
        sink.failures.set(Integer.MAX_VALUE);
        build(t -> cdc(BATCH).split(BODY).process(sink));
        context.start();
        String culprit = awaitOneStuckChange();
        stop();
        sink.values.clear();

        build(t -> cdc(BATCH).split(BODY).process(sink));
        context.start();
        assertThat(awaitOneStuckChange()).isEqualTo(culprit);
        Control.of(context, ROUTE).skipChange(culprit);

        awaitTheEnd();
        assertThat(sink.values).containsExactly(5, 6, 7, 8);
    }

    @Test
    void soItIsInASnapshot() {
        db.execute("INSERT dbo.counter VALUES (2, 3), (3, 4), (4, 5), (5, 6)");
        sink.failures.set(Integer.MAX_VALUE);
        db.awaitCapture();
        build(t -> cdc(BATCH + "&startFrom=snapshot").process(sink));
        context.start();

        Control.of(context, ROUTE).skipChange(awaitOneStuckChange());

        soon().untilAsserted(() -> assertThat(sink.values).containsExactly(8, 3, 5, 6));
    }

    @Test
    void afterAnOutageTheGroupArrivesWhole() {
        AtomicInteger failures = new AtomicInteger(6);
        build(t -> cdc(BATCH).process(exchange -> {
            // The fourth to the sixth are the halves.
            if (failures.getAndDecrement() > 0) {
                throw new IOException();
            }
            handled.add(FlakySink.valuesOf(exchange.getMessage().getBody()));
        }));

        runToTheEnd();

        assertThat(handled).containsExactly(ALL);
    }

    @Test
    void aGroupThatIsOnlyTooLargeArrivesInParts() {
        sink.failures.set(0);
        build(t -> cdc(BATCH)
                .validate(exchange -> exchange.getMessage().getBody(List.class).size() < 3)
                .process(sink));

        runToTheEnd();

        assertThat(sink.values).isEqualTo(ALL);
    }
}
