package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.apache.camel.health.HealthCheck;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the consumer does after a time, on a clock that stands still until the test moves it. */
class ClockTest extends Scenario {
    private final TestClock clock = new TestClock(0);

    @BeforeEach
    void table() {
        beans.put("clock", clock);
        parcel();
    }

    private long looksDuringSomePolls() {
        db.simulator().clearStatements();
        awaitPolls(5);
        return SentStatements.of(db.simulator()).stream()
                .filter(SentStatements::asksForTheMaxLsn)
                .count();
    }

    @Test
    void after30QuietSecondsTheServerIsAskedOnceASecondUntilThereIsAChange() {
        beans.put("shop", db.dataSource());
        startRoutes(routes -> routes.from("mssql-cdc:parcel?startFrom=earliest&checkpointFile=" + checkpointFile())
                .routeId(ROUTE)
                .process(this::record));
        awaitPolls(2);
        clock.advance(Duration.ofSeconds(29));
        assertThat(looksDuringSomePolls()).isGreaterThan(2);

        clock.advance(Duration.ofSeconds(1));
        awaitPolls(2);
        insert(1);
        db.awaitCapture();
        clock.advance(Duration.ofMillis(999));
        assertThat(looksDuringSomePolls()).isZero();

        clock.advance(Duration.ofMillis(1));
        expect("INSERT 1");
        assertThat(looksDuringSomePolls()).isGreaterThan(2);
    }

    @Test
    void aRouteThatHasHadAChangeForOverAMinuteIsStuck() {
        Semaphore proceed = new Semaphore(0);
        insert(1);
        start("parcel", route -> route.process(this::record).process(exchange -> proceed.acquire()));
        String id = awaitEvents(1).get(0).id();

        clock.advance(Duration.ofSeconds(60));
        assertThat(health().getState()).isEqualTo(HealthCheck.State.UP);
        clock.advance(Duration.ofSeconds(1));
        assertThat(health().getDetails()).containsEntry("status", "STUCK").containsEntry("eventId", id);
        proceed.release();
        awaitUp();
    }

    @Test
    void aJobGivesUpAfterAMinuteOfFailures() {
        insert(1);
        db.awaitCapture();
        start("parcel?stopAt=caughtUp", route -> route.throwException(new IllegalStateException()));
        CompletableFuture<Void> ended = ended();
        awaitDown("attempt 1");
        awaitPolls(2);

        clock.advance(Duration.ofSeconds(59));
        awaitPolls(2);
        assertThat(ended).isNotDone();
        clock.advance(Duration.ofSeconds(1));
        assertThat(ended)
                .failsWithin(Duration.ofSeconds(30))
                .withThrowableThat()
                .withMessageContaining("no progress for 60 s");
    }

    @Test
    void aFailingChangeIsSentAgainAtDoublingIntervalsAndLoggedOnceAMinute() {
        insert(1);
        start("parcel", route -> route.process(this::record).throwException(new IllegalStateException()));
        int attempts = 1;
        for (int millis : new int[] {100, 200, 400, 800, 1600, 3200, 6400, 10_000, 10_000, 10_000, 10_000, 10_000}) {
            awaitDown("(attempt " + attempts + ")");
            clock.advance(Duration.ofMillis(millis - 1));
            awaitPolls(2);
            assertThat(received).hasSize(attempts++);
            assertThat(logs.ours())
                    .filteredOn(line -> line.startsWith("WARN The route failed"))
                    .hasSize(1);
            clock.advance(Duration.ofMillis(1));
        }
        awaitDown("(attempt " + attempts + ")");
        assertThat(logs.ours())
                .filteredOn(line -> line.startsWith("WARN The route failed"))
                .hasSize(2);
    }
}
