package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.mssqlcdc.change.Column;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamingTest extends Scenario {
    @Test
    void deliversEachChangeWithItsRowAndHeaders() {
        parcel();
        start("dbo.parcel");
        Instant began = Instant.now();
        insert(1);
        db.execute("UPDATE dbo.parcel SET label = NULL", "DELETE FROM dbo.parcel");

        expect("INSERT 1", "UPDATE 1", "DELETE 1");
        Received insert = received.get(0);
        Received update = received.get(1);
        assertThat(insert.row()).containsExactly(entry("id", 1), entry("label", "label 1"));
        assertThat(insert.headers())
                .containsEntry("CamelMssqlCdcDatabase", db.name())
                .containsEntry("CamelMssqlCdcSchema", "dbo")
                .containsEntry("CamelMssqlCdcTable", "parcel")
                .containsEntry("CamelMssqlCdcCaptureInstance", "dbo_parcel")
                .containsEntry("CamelMssqlCdcKey", Map.of("id", 1))
                .containsEntry("CamelMssqlCdcLastInTransaction", true)
                .containsEntry(
                        "CamelMssqlCdcColumns",
                        List.of(new Column("id", "int", false), new Column("label", "nvarchar(40)", true)))
                .doesNotContainKeys("CamelMssqlCdcBefore", "CamelMssqlCdcChangedColumns");
        Map<String, Object> stored = db.query("SELECT * FROM cdc.dbo_parcel_CT WHERE [__$operation] = 2")
                .get(0);
        assertThat(insert.header("Lsn")).isEqualTo(HexFormat.of().formatHex((byte[]) stored.get("__$start_lsn")));
        assertThat(insert.header("SeqVal")).isEqualTo(HexFormat.of().formatHex((byte[]) stored.get("__$seqval")));
        Instant committed = (Instant) insert.header("CommitTime");
        assertThat(committed).isBetween(began.minusSeconds(5), Instant.now().plusSeconds(5));
        assertThat(insert.headers()).containsEntry("CamelMessageTimestamp", committed.toEpochMilli());
        assertThat(update.row()).containsExactly(entry("id", 1), entry("label", null));
        assertThat(update.before()).isEqualTo(insert.row());
        assertThat(update.header("ChangedColumns")).isEqualTo(List.of("label"));
        assertThat(update.header("Columns")).isSameAs(insert.header("Columns"));
        assertThat(received.get(2).row()).isEqualTo(update.row());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5000})
    void mergesTablesInTheOrderOfTheTransaction(int page) {
        parcel();
        table("scan", "id int PRIMARY KEY");
        db.transaction(
                "INSERT INTO dbo.scan VALUES (1)",
                "INSERT INTO dbo.parcel VALUES (2, N'a')",
                "INSERT INTO dbo.scan VALUES (3)",
                "UPDATE dbo.parcel SET label = N'b'",
                "UPDATE dbo.parcel SET label = N'c'");
        db.execute("DELETE FROM dbo.scan WHERE id = 1");
        start("parcel,scan?maxMessagesPerPoll=" + page);

        expect("INSERT 1", "INSERT 2", "INSERT 3", "UPDATE 2", "UPDATE 2", "DELETE 1");
        assertThat(events()).extracting(Received::id).isSorted().doesNotHaveDuplicates();
        assertThat(events())
                .extracting(event -> event.header("LastInTransaction"))
                .containsExactly(false, false, false, false, true, true);
    }

    @Test
    void deletesAllOldKeysBeforeItInsertsTheNewOnes() {
        parcel();
        insert(1, 2, 3);
        db.execute("UPDATE dbo.parcel SET id = id + 1");
        start("parcel?maxMessagesPerPoll=2");

        assertThat(awaitEvents(9).subList(3, 9))
                .extracting(Received::operation)
                .containsExactly("DELETE", "DELETE", "DELETE", "INSERT", "INSERT", "INSERT");
    }

    @Test
    void aKeyThatChangesOnlyInCaseIsADeleteAndAnInsert() {
        table("item", "id varchar(3) PRIMARY KEY");
        db.execute("INSERT INTO dbo.item VALUES ('abc')", "UPDATE dbo.item SET id = 'ABC'");
        start("item");

        expect("INSERT abc", "DELETE abc", "INSERT ABC");
        assertThat(events()).extracting(Received::id).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void splitsUpdatesAndResumesBetweenTheHalves() {
        parcel();
        insert(1);
        db.execute("UPDATE dbo.parcel SET label = N'new'");
        pauseAt(2);
        start("parcel?splitUpdates=true");
        expect("INSERT 1", "UPDATE_BEFORE 1");
        stop();
        start("parcel?splitUpdates=true");

        expect("INSERT 1", "UPDATE_BEFORE 1", "UPDATE_AFTER 1");
        assertThat(events()).extracting(event -> event.row().get("label")).containsExactly("label 1", "label 1", "new");
        assertThat(events()).extracting(Received::id).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void flagsTheLastChangeThatPassesTheFilter() {
        parcel();
        db.transaction(
                "INSERT INTO dbo.parcel VALUES (1, N'a'), (2, N'a'), (3, N'a')",
                "DELETE FROM dbo.parcel WHERE id = 1",
                "UPDATE dbo.parcel SET label = N'b'",
                "DELETE FROM dbo.parcel WHERE id = 2",
                "UPDATE dbo.parcel SET label = N'c'");
        start("parcel?operations= Delete &maxMessagesPerPoll=1");

        expect("DELETE 1", "DELETE 2");
        assertThat(events())
                .extracting(event -> event.header("LastInTransaction"))
                .containsExactly(false, true);
    }

    @Test
    void takesOnlyTheCapturedTablesOfAWildcard() {
        parcel();
        db.execute(
                "CREATE SCHEMA sales",
                "CREATE TABLE sales.deal (id int PRIMARY KEY)",
                "CREATE TABLE sales.draft (id int)");
        db.enableTable("sales", "deal", "feed_b");
        insert(1);
        db.execute("INSERT INTO sales.draft VALUES (2)", "INSERT INTO sales.deal VALUES (3)");

        start("SALES.*");
        expect("INSERT 3");
        assertThat(received.get(0).header("CaptureInstance")).isEqualTo("feed_b");
        stop();
        start("*?checkpointFile=" + directory.resolve("all"));
        expect("INSERT 3", "INSERT 1", "INSERT 3");
    }

    @Test
    void leavesTheKeyHeaderOutForAKeylessTable() {
        table("note", "id int");
        db.execute("INSERT INTO dbo.note VALUES (1)");
        start("note");

        assertThat(awaitEvents(1).get(0).headers()).doesNotContainKey("CamelMssqlCdcKey");
    }

    @Test
    void readsTheMaskOfMoreThanEightColumns() {
        table("wide", "id int PRIMARY KEY, b int, c int, d int, e int, f int, g int, h int, i int");
        db.execute("INSERT INTO dbo.wide (id) VALUES (1)", "UPDATE dbo.wide SET d = 1, i = 1");
        start("wide");

        assertThat(awaitEvents(2).get(1).header("ChangedColumns")).isEqualTo(List.of("d", "i"));
    }

    @Test
    void fillsAnUnchangedMaxColumnIntoTheBeforeImage() {
        table("memo", "id int PRIMARY KEY, label nvarchar(40), memo nvarchar(max), extra nvarchar(max)");
        db.execute(
                "INSERT INTO dbo.memo VALUES (1, N'a', N'kept', NULL)",
                "UPDATE dbo.memo SET label = N'b', extra = N'new'");
        start("memo");

        assertThat(awaitEvents(2).get(1).before()).containsEntry("memo", "kept").containsEntry("extra", null);
    }

    @Test
    void boundsEachPollAndSaysWhereAnExchangeStandsInIt() {
        parcel();
        insert(1, 2, 3, 4, 5, 6, 7);
        List<List<Object>> places = new CopyOnWriteArrayList<>();
        start(
                "parcel?maxMessagesPerPoll=3",
                route -> route.process(exchange -> places.add(List.of(
                                exchange.getProperty("CamelBatchIndex"),
                                exchange.getProperty("CamelBatchSize"),
                                exchange.getProperty("CamelBatchComplete"))))
                        .process(this::record));

        awaitEvents(7);
        for (int at = 0; at < places.size(); ) {
            int size = (int) places.get(at).get(1);
            assertThat(size).isBetween(1, 3);
            for (int index = 0; index < size; index++) {
                assertThat(places).element(at++).isEqualTo(List.of(index, size, index == size - 1));
            }
        }
    }

    @Test
    void writesTheJsonEnvelope() {
        parcel();
        insert(1);
        db.execute("UPDATE dbo.parcel SET label = N'\"é\\'", "DELETE FROM dbo.parcel");
        start("parcel?bodyFormat=JSON");

        Received update = awaitEvents(3).get(1);
        assertThat(update.body()).isEqualTo("""
                        {"id":"%s","operation":"UPDATE","database":"%s","schema":"dbo","table":"parcel","lsn":"%s",\
                        "seqVal":"%s","commitTime":"%s","lastInTransaction":true,"key":{"id":1},\
                        "before":{"id":1,"label":"label 1"},"after":{"id":1,"label":"\\"é\\\\"},"changedColumns":["label"]}""".formatted(
                update.id(), db.name(), update.header("Lsn"), update.header("SeqVal"), update.header("CommitTime")));
        assertThat((String) received.get(0).body()).contains("\"before\":null,\"after\":{");
        assertThat((String) received.get(2).body()).contains("\"before\":{\"id\":1", "\"after\":null");
    }

    @Test
    void aFileEndpointTakesTheRowAsJson() {
        parcel();
        insert(1);
        start(
                "parcel",
                route -> route.to("file:" + directory + "?fileName=row.json").process(this::record));

        awaitEvents(1);
        assertThat(directory.resolve("row.json")).hasContent("{\"id\":1,\"label\":\"label 1\"}");
    }
}
