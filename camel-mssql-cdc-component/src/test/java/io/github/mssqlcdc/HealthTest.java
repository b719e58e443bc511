package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.testkit.CdcSimulator;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HealthTest extends Scenario {
    @BeforeEach
    void table() {
        parcel();
    }

    private Control control() {
        return Control.of(context, ROUTE);
    }

    @Test
    void saysSnapshottingWithItsProgressAndThenStreaming() {
        insert(1, 2, 3, 4);
        db.awaitCapture();
        Semaphore proceed = new Semaphore(2);
        start(
                "parcel?startFrom=snapshot&maxMessagesPerPoll=1",
                route -> route.process(exchange -> proceed.acquire()).process(this::record));

        soon().until(() -> control().getSnapshotProgress() == 0.5);
        assertThat(health().getDetails()).containsEntry("status", "SNAPSHOTTING");
        assertThat(control().getSnapshotTables()).isOne();
        proceed.release(2);
        soon().until(() -> control().getActivity().equals("STREAMING"));
        assertThat(control().getChanges()).isEqualTo(Map.of("dbo.parcel SNAPSHOT", 4L));
    }

    @Test
    void saysWhichChangeItIsStuckOnAndSinceWhen() {
        insert(1);
        start("parcel", route -> route.process(this::record).throwException(new IllegalStateException()));
        awaitDown("attempt");
        Object since = health().getDetails().get("since");
        awaitDown("attempt 4");

        assertThat(health().getDetails())
                .containsEntry("status", "STUCK")
                .containsEntry("eventId", received.get(0).id())
                .containsEntry("since", since);
        assertThat(control().getRetries()).isGreaterThanOrEqualTo(4);
        assertThat(logs.ours()).filteredOn(line -> line.startsWith("WARN")).hasSize(1);
    }

    @Test
    void tellsAStalledCaptureFromAnIdleDatabaseAndRecovers() {
        CdcSimulator server = db.simulator();
        server.advanceClock(Duration.ofHours(5));
        insert(1);
        db.awaitCapture();
        server.advanceClock(Duration.ofHours(5));
        start("parcel?stopAt=caughtUp");
        assertThat(ended()).succeedsWithin(Duration.ofSeconds(30));
        stop();

        start("parcel");
        server.setAgentRunning(false);
        server.advanceClock(Duration.ofMinutes(20));
        assertThat(awaitDown("Capture has stalled")).contains("20 minutes", "SQL Server Agent: stopped");
        assertThat(control().getCaptureDelaySeconds()).isGreaterThan(1100);
        server.setAgentRunning(true);
        insert(2);

        expect("INSERT 1", "INSERT 2");
        awaitUp();
    }

    @Test
    void aJobIsNotCaughtUpWhileCaptureIsStalledAndHiddenDiagnosticsAreUnknown() {
        CdcSimulator server = db.simulator();
        db.awaitCapture();
        server.withhold("sys.dm_server_services");
        server.withhold("sys.dm_cdc_errors");
        db.execute("EXEC sys.sp_cdc_stop_job @job_type = N'capture'");
        insert(1);
        server.advanceClock(Duration.ofMinutes(20));
        start("parcel?stopAt=caughtUp");
        CompletableFuture<Void> ended = ended();

        assertThat(awaitDown("Capture has stalled")).contains("Agent: unknown", "sys.dm_cdc_errors: unknown");
        assertThat(ended).isNotDone();
        db.execute("EXEC sys.sp_cdc_start_job @job_type = N'capture'");
        assertThat(ended).succeedsWithin(Duration.ofSeconds(30));
        expect("INSERT 1");
    }

    @Test
    void warnsBeforeCleanupOvertakesAConsumerThatIsBehind() {
        db.simulator().advanceClock(Duration.ofHours(-60));
        insert(1);
        AtomicBoolean down = new AtomicBoolean(true);
        start("parcel", route -> route.filter(exchange -> down.get()).throwException(new IllegalStateException()));
        soon().until(() -> logs.all().contains("Cleanup may overtake it in"));

        assertThat(control().getLagSeconds() / 3600).isBetween(59.9, 60.1);
        assertThat(control().getTimeLeftSeconds() / 3600).isBetween(11.9, 12.1);
        down.set(false);
        soon().until(() -> control().getLagSeconds() < 60);
    }

    @Test
    void logsOneLineAtTheStartNoneWhileWellAndTwoForAnOutage() {
        start("parcel");
        insert(1);
        // The delay is known only for a commit that comes after the first poll.
        awaitEvents(1);
        insert(2);
        awaitEvents(2);
        assertThat(logs.ours()).singleElement().asString().contains("dbo.parcel", db.name(), "starting after LSN");
        assertThat(control().getCaptureDelaySeconds()).isBetween(0.0, 60.0);

        IntStream.range(0, 4).forEach(attempt -> db.simulator().failNext("SELECT MAX(start_lsn)", 40501));
        insert(3);
        awaitEvents(3);
        soon().untilAsserted(() ->
                assertThat(logs.ours()).hasSize(3).last().asString().contains("after 4 failed attempts"));
    }
}
