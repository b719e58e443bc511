package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.camel.CamelContextAware;
import org.apache.camel.console.DevConsole;
import org.apache.camel.impl.engine.DefaultDevConsoleResolver;
import org.apache.camel.support.service.ServiceHelper;
import org.apache.camel.util.json.Jsoner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each operation takes effect at once, is logged, and is still in effect after a crash. */
class OperationsTest extends Scenario {
    private static final String URI = "parcel?checkpointInterval=1h";

    @Override
    boolean usesJmx() {
        return true;
    }

    @BeforeEach
    void twoParcels() {
        twoCapturedParcels();
    }

    private Control control() {
        return Control.of(context, ROUTE);
    }

    /** Does something while the consumer is suspended, and restarts from the checkpoint as that left it. */
    private void thenCrash(String uri, Runnable operation) throws Exception {
        context.getRouteController().suspendRoute(ROUTE);
        operation.run();
        byte[] saved = Files.readAllBytes(checkpointFile());
        stop();
        Files.write(checkpointFile(), saved);
        assertThat(logs.ours())
                .filteredOn(line -> line.matches("WARN Operation .* on route cdc is done and saved."))
                .hasSize(1);
        start(uri);
    }

    @Test
    void snapshotsATableAgain() throws Exception {
        start(URI);
        awaitEvents(2);
        assertThatThrownBy(() -> control().snapshotAgain("parcels"))
                .hasMessageContaining("not one of this endpoint's tables: dbo.parcel");
        thenCrash(URI, () -> control().snapshotAgain(" [PARCEL] "));

        expect("INSERT 1", "INSERT 2", "SNAPSHOT_BEGIN", "SNAPSHOT 1", "SNAPSHOT 2", "SNAPSHOT_END");
    }

    private void startStuckOnTheFirst(String uri) {
        start(
                uri,
                route -> route.filter(exchange -> Received.of(exchange)
                                .changes()
                                .get(0)
                                .row()
                                .get("id")
                                .equals(1))
                        .throwException(new IllegalStateException())
                        .end()
                        .process(this::record));
        awaitDown("The route failed");
    }

    @Test
    void skipsOnlyTheChangeThatItIsStuckOn() throws Exception {
        startStuckOnTheFirst(URI);
        String id = control().status().eventId();
        assertThatThrownBy(() -> control().skipChange(id + "0")).hasMessageContaining("is stuck on " + id);
        thenCrash(URI, () -> control().skipChange(id));

        expect("INSERT 2");
        assertThatThrownBy(() -> control().skipChange(id)).hasMessageContaining("not stuck");
    }

    @Test
    void skipsThroughJmxWhileLanesRun() throws JMException {
        db.execute("DELETE FROM dbo.parcel WHERE id = 2");
        startStuckOnTheFirst(URI + "&concurrency=2");
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName(
                "org.apache.camel:context=" + context.getManagementName() + ",type=mssql-cdc,name=\"cdc\"");
        assertThat(server.getAttribute(name, "Activity")).isEqualTo("STUCK");
        server.invoke(name, "skipChange", new Object[] {server.getAttribute(name, "StuckEventId")}, new String[] {
            "java.lang.String"
        });
        insert(3);

        soon().untilAsserted(() ->
                assertThat(events()).extracting(Received::brief).contains("INSERT 2", "DELETE 2", "INSERT 3"));
        awaitUp();
        stop();
        assertThat(server.isRegistered(name)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void isRefusedFromTheRoutesOwnExchange(int lanes) {
        List<String> refusals = new CopyOnWriteArrayList<>();
        db.execute("DELETE FROM dbo.parcel WHERE id = 1");
        start(
                URI + "&operations=delete&concurrency=" + lanes,
                route -> route.process(exchange -> refusals.add(failureOf(
                                () -> Control.of(exchange.getContext(), ROUTE).snapshotAgain("parcel"))))
                        .process(this::record));

        expect("DELETE 1");
        assertThat(refusals).singleElement().asString().contains("still in flight");
    }

    @Test
    void doesNotSkipAWholeGroup() {
        // No second attempt is due, so the search for the failing change does not begin.
        beans.put("clock", new TestClock(0));
        startStuckOnTheFirst(URI + "&groupBy=batch");

        assertThatThrownBy(() -> control().skipChange(control().getStuckEventId()))
                .hasMessageContaining("still looking for the change");
    }

    @ParameterizedTest
    @CsvSource({"skip, INSERT 4", "Snapshot, SNAPSHOT_BEGIN"})
    void getsPastAGapOnce(String how, String sign) throws Exception {
        start(URI);
        awaitEvents(2);
        assertThatThrownBy(() -> control().passGap(how)).hasMessageContaining("not stopped at a gap");
        stop();
        insert(3);
        insert(4);
        db.awaitCapture();
        cleanUp("parcel", db.maxLsn());
        start(URI);
        assertThat(awaitDown("cleanup")).contains("passGap");
        thenCrash(URI, () -> control().passGap(how));

        soon().untilAsserted(() ->
                assertThat(events()).extracting(Received::brief).contains(sign).doesNotContain("INSERT 3"));
        awaitUp();
    }

    @Test
    void goesOnWithoutATableThatIsNoLongerCaptured() {
        table("scan", "id int PRIMARY KEY");
        start("parcel,scan");
        awaitEvents(2);
        db.execute(
                "EXEC sys.sp_cdc_disable_table @source_schema = N'dbo', @source_name = N'scan', @capture_instance = N'all'");
        insert(3);
        awaitDown("no longer captured");
        control().passGap("skip");

        expect("INSERT 1", "INSERT 2", "INSERT 3");
    }

    @Test
    void movesBackUnderANewEpochAndForward() throws Exception {
        start(URI);
        Received second = awaitEvents(2).get(1);
        assertThatThrownBy(() -> control().moveTo("f".repeat(20))).hasMessageContaining("beyond the newest change");
        thenCrash(URI, () -> control().moveTo("0x" + second.header("Lsn")));
        expect("INSERT 1", "INSERT 2", "INSERT 2");
        assertThat(events()).extracting(Received::id).isSorted().doesNotHaveDuplicates();

        control().moveTo("2001-01-01T00:00:00Z");
        awaitEvents(5);
        context.getRouteController().suspendRoute(ROUTE);
        insert(3);
        db.awaitCapture();
        control().moveTo("latest");
        context.getRouteController().resumeRoute(ROUTE);
        insert(4);
        expect("INSERT 1", "INSERT 2", "INSERT 2", "INSERT 1", "INSERT 2", "INSERT 4");
    }

    @Test
    void movingOnResumesASnapshotAlsoOnAStaleConnection() {
        insert(3, 4);
        db.awaitCapture();
        pauseAt(2);
        start("parcel?startFrom=snapshot&checkpointTable=dbo.checkpoints&checkpointName=a&checkpointInterval=1h");
        awaitEvents(2);
        db.simulator().dropConnections();
        control().moveTo("latest");
        ServiceHelper.resumeService(consumer());
        expect("SNAPSHOT 1", "SNAPSHOT 2", "SNAPSHOT 3", "SNAPSHOT 4");
    }

    @Test
    void showsTheStuckChangeOnlyToWhoeverAsksForIt() {
        startStuckOnTheFirst(URI);
        String envelope = control().stuckChange();
        DefaultDevConsoleResolver resolver = new DefaultDevConsoleResolver();
        resolver.setCamelContext(context);
        DevConsole console = resolver.resolveDevConsole("mssql-cdc");
        CamelContextAware.trySetCamelContext(console, context);

        assertThat(envelope).contains("\"after\":{\"id\":1,\"label\":\"label 1\"}");
        assertThat(List.of(
                        (String) console.call(DevConsole.MediaType.TEXT),
                        Jsoner.serialize(console.call(DevConsole.MediaType.JSON))))
                .allSatisfy(shown -> assertThat(shown)
                        .contains("STUCK", "dbo.parcel", control().checkpoint().position())
                        .doesNotContain("label 1"));
        assertThat(control().skipChange(control().getStuckEventId())).isEqualTo(envelope);
        assertThat(control().stuckChange()).isNull();
        assertThat(logs.ours()).noneMatch(line -> line.contains("label 1"));
    }

    @Test
    void goesOnExactlyAfterAnEventInsideAKeyUpdate() {
        db.execute("UPDATE dbo.parcel SET id = id + 10");
        start(URI);
        String id = awaitEvents(6).get(4).id();
        received.clear();
        control().moveTo(" " + id.toUpperCase(Locale.ROOT));
        expect("INSERT 12");
        assertThatThrownBy(() -> control().moveTo(id + "-00000001-000000000001"))
                .hasMessageContaining("belongs to a snapshot");
        stop();
        received.clear();

        start("parcel?checkpointName=other&startFrom=" + id);
        expect("INSERT 12");
    }
}
