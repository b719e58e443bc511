package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.CheckpointStore;
import io.github.mssqlcdc.checkpoint.CheckpointStores;
import io.github.mssqlcdc.checkpoint.DeliveredColumns;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a new column, name or type does to the old rows reaches the sink. */
class NewColumnsTest extends Scenario {
    private static final String COPY = "parcel?startFrom=snapshot";
    private static final String TRACKED = COPY + "&captureMethod=changeTracking";
    private static final String FILLED = "ALTER TABLE dbo.parcel ADD weight int NOT NULL DEFAULT 7";

    @BeforeEach
    void parcels() {
        twoCapturedParcels();
        track("parcel");
        beans.put("clock", new TestClock(100));
        beans.put("keys", new MemoryIdempotentRepository());
    }

    /** Runs a job, and returns what it has delivered. */
    private List<String> job(String uri) {
        int before = received.size();
        db.awaitCapture();
        start(uri + "&stopAt=caughtUp");
        ended().orTimeout(30, TimeUnit.SECONDS).join();
        stop();
        return events().stream().skip(before).map(Received::brief).toList();
    }

    private void assertSinkEqualsSource() {
        assertThat(Replica.replay(events()).get("parcel"))
                .containsExactlyInAnyOrderElementsOf(db.query("SELECT * FROM dbo.parcel"));
    }

    @ParameterizedTest
    @ValueSource(strings = {COPY, TRACKED})
    void aRunningConsumerCopiesTheTableAgainWithoutMarkers(String uri) {
        start(uri);
        expect("SNAPSHOT 1", "SNAPSHOT 2");

        db.execute(FILLED);
        db.enableTable("dbo", "parcel", "dbo_parcel_v2");

        expect("SNAPSHOT 1", "SNAPSHOT 2", "SNAPSHOT 1", "SNAPSHOT 2");
        assertSinkEqualsSource();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {COPY, TRACKED, COPY + "&idempotentRepository=#keys", TRACKED + "&idempotentRepository=#keys"})
    void soDoesOneThatWasStoppedAndOnlyOnce(String uri) {
        job(uri);
        db.execute(FILLED);
        db.enableTable("dbo", "parcel", "dbo_parcel_v2");

        assertThat(job(uri + "&snapshotMarkers=true"))
                .containsExactly("SNAPSHOT_BEGIN", "SNAPSHOT 1", "SNAPSHOT 2", "SNAPSHOT_END");
        assertSinkEqualsSource();
        assertThat(job(uri)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ALTER TABLE dbo.parcel ADD weight int | 0",
                "ALTER TABLE dbo.parcel ALTER COLUMN label nvarchar(max) | 0",
                "ALTER TABLE dbo.parcel DROP COLUMN label | 0",
                "ALTER TABLE dbo.parcel ALTER COLUMN label nchar(40) | 2",
                "EXEC sp_rename 'dbo.parcel.label', 'title', 'COLUMN' | 2"
            })
    void onlyWhatChangesValuesBringsACopy(String statement, int rows) {
        db.execute(
                "EXEC sys.sp_cdc_disable_table @source_schema = N'dbo', @source_name = N'parcel', @capture_instance = N'all'");
        job(TRACKED);
        db.execute(statement);

        assertThat(job(TRACKED)).hasSize(rows);
    }

    @Test
    void aNarrowerTypeUnderCdcBringsACopy() {
        db.execute(
                "CREATE TABLE dbo.price (id int PRIMARY KEY, amount decimal(9, 4))",
                "INSERT dbo.price VALUES (1, 1.2345)");
        db.enableTable("dbo", "price");
        job("price?startFrom=snapshot");
        db.execute("ALTER TABLE dbo.price ALTER COLUMN amount decimal(9, 1)");

        assertThat(job("price?startFrom=snapshot")).containsExactly("SNAPSHOT 1");
        assertThat(received.get(1).row().get("amount")).hasToString("1.2");
    }

    @Test
    void anEmptyColumnThatTakesAFormerNameOverwritesItsValues() {
        job(TRACKED);
        db.execute("ALTER TABLE dbo.parcel DROP COLUMN label");
        job(TRACKED);
        db.execute("ALTER TABLE dbo.parcel ADD label nvarchar(40)");

        assertThat(job(TRACKED)).hasSize(2);
    }

    @Test
    void aColumnThatIsNoLongerExcludedIsANewOne() {
        job(COPY + "&excludeColumns=label");
        job(COPY);

        assertSinkEqualsSource();
    }

    @Test
    void aTableThatIsArchivedUnderAnotherNameKeepsItsColumnOut() {
        String uri =
                "dbo.*?startFrom=snapshot&captureMethod=changeTracking&onGap=snapshot&excludeColumns=dbo.parcel.label";
        job(uri);
        db.execute(
                "EXEC sp_rename 'dbo.parcel', 'archive'",
                "CREATE TABLE dbo.parcel (id int CONSTRAINT new_key PRIMARY KEY, label nvarchar(40))",
                "ALTER TABLE dbo.parcel ENABLE CHANGE_TRACKING",
                "UPDATE dbo.archive SET label = N'secret'");

        assertThat(job(uri)).contains("UPDATE 1");
        assertThat(events()).noneMatch(event -> event.row().containsKey("label"));
    }

    @Test
    void aProofThatTakesTooLongGivesWayToTheCopy() {
        job(TRACKED);
        db.execute("ALTER TABLE dbo.parcel ADD weight int");
        db.simulator().failNext("[weight] IS NOT NULL", 1222);

        assertThat(job(TRACKED)).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"earliest", "latest"})
    void anEndpointThatWantsEventsGetsNoCopy(String start) {
        job("parcel?startFrom=" + start);
        db.execute(FILLED);
        db.enableTable("dbo", "parcel", "dbo_parcel_v2");
        insert(3);

        assertThat(job("parcel?startFrom=" + start)).containsExactly("INSERT 3");
    }

    @Test
    void healthAndAMetricNameAColumnWhileItIsNotCaptured() {
        SimpleMeterRegistry meters = new SimpleMeterRegistry();
        beans.put("meters", meters);
        start(COPY);
        db.execute(FILLED);

        soon().untilAsserted(() ->
                assertThat(health().getDetails()).containsEntry("uncapturedColumns", "dbo.parcel.weight"));
        soon().untilAsserted(() -> assertThat(meters.find("camel.mssql.cdc.uncaptured.column")
                        .tags("routeId", ROUTE, "table", "dbo.parcel", "column", "weight")
                        .gauge())
                .isNotNull()
                .returns(1.0, gauge -> gauge.value()));

        db.enableTable("dbo", "parcel", "dbo_parcel_v2");
        soon().untilAsserted(() -> assertThat(
                        meters.find("camel.mssql.cdc.uncaptured.column").gauge())
                .isNull());
        assertThat(health().getDetails()).doesNotContainKey("uncapturedColumns");
    }

    @ParameterizedTest
    @CsvSource({
        "varchar(9) COLLATE Greek_BIN2, '', 2",
        "varchar(9) COLLATE Greek_BIN2, &idempotentRepository=#keys, 2",
        "varchar(9) COLLATE Latin1_General_BIN2, '', 0"
    })
    @Tag("slow")
    void aNewCollationBringsACopyIfItHasAnotherCodePage(String type, String options, int rows) {
        db.execute(
                "EXEC sys.sp_cdc_disable_db",
                "ALTER TABLE dbo.parcel ADD town varchar(9)",
                "UPDATE dbo.parcel SET town = N'Troms\u00f8'");
        start(TRACKED + options);
        expect("SNAPSHOT 1", "SNAPSHOT 2");
        stop();
        db.execute("ALTER TABLE dbo.parcel ALTER COLUMN town " + type);

        start(TRACKED + options + "&stopAt=caughtUp");
        ended().orTimeout(30, TimeUnit.SECONDS).join();

        assertThat(events()).hasSize(2 + rows);
        assertSinkEqualsSource();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void columnsThatWereStoredWithoutTheirCodePageBringNoCopy(boolean inKeys) {
        String uri = TRACKED + "&checkpointName=a" + (inKeys ? "&idempotentRepository=#keys" : "");
        db.execute("ALTER TABLE dbo.parcel ADD town varchar(9) COLLATE Greek_BIN2");
        job(uri);
        CheckpointStores stores = new CheckpointStores(CaptureMethod.STORED);
        try (CheckpointStore store = inKeys
                ? stores.repository((IdempotentRepository) beans.get("keys"), "a")
                : stores.file(checkpointFile(), "a")) {
            Checkpoint saved = store.load();
            DeliveredColumns ofFormat2 = DeliveredColumns.of(List.of(
                    DeliveredColumns.code("id", "1 int"),
                    DeliveredColumns.code("label", "2 nvarchar"),
                    DeliveredColumns.code("town", "3 varchar")));
            store.save(saved.withTables(List.of(saved.tables().get(0).withColumns(ofFormat2))));
        }
        if (!inKeys) {
            db.execute("ALTER TABLE dbo.parcel ADD empty int");
        }

        assertThat(job(uri)).isEmpty();

        db.execute(
                "EXEC sys.sp_cdc_disable_db",
                "ALTER TABLE dbo.parcel ALTER COLUMN town varchar(9) COLLATE Latin1_General_BIN2");
        start(uri);
        expect("SNAPSHOT 1", "SNAPSHOT 2", "SNAPSHOT 1", "SNAPSHOT 2");
    }
}
