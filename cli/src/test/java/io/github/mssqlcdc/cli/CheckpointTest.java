package io.github.mssqlcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest extends Scenario {
    private String place(boolean inFile) {
        db.execute(
                "GRANT SELECT, INSERT, UPDATE ON SCHEMA::dbo TO reader",
                "CREATE TABLE dbo.marks (processorName nvarchar(100) NOT NULL, messageId nvarchar(255) NOT NULL, createdAt datetime2(3) NOT NULL, content nvarchar(max) NULL, PRIMARY KEY (processorName, messageId))");
        return inFile
                ? " --checkpoint-file " + directory.resolve("checkpoint")
                : " --checkpoint-table marks --checkpoint-name shop";
    }

    private List<JsonNode> tail(String place) throws IOException {
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(
                        run("tail --json --stop-at caughtUp" + place).expect(0).out())
                .readAll();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void movesToTheEventThatShowGave(boolean inFile) throws IOException {
        String place = place(inFile);
        assertThat(run("checkpoint show" + place).expect(1).err()).contains("There is no checkpoint");
        tail(place);
        JsonNode shown = run("checkpoint show --json" + place)
                .expect(0)
                .json()
                .elements()
                .next();
        change("INSERT dbo.orders VALUES (2, N'a'), (3, N'b')");
        List<JsonNode> both = tail(place);

        run("checkpoint move-to " + both.get(0).get("id").asText() + place).expect(0);
        assertThat(tail(place)).map(change -> change.at("/key/id").asInt()).containsExactly(3);
        run("checkpoint move-to " + shown.get("eventId").asText() + place).expect(0);
        assertThat(tail(place)).map(change -> change.at("/key/id").asInt()).containsExactly(2, 3);
        assertThat(shown.get("tables")).hasToString("[\"dbo.orders\"]");
    }

    @Test
    void passesAGap() throws IOException {
        String place = place(true);
        tail(place);
        change("DELETE dbo.orders", "INSERT dbo.orders VALUES (2, N'a')");
        db.execute("EXEC sys.sp_cdc_cleanup_change_table @capture_instance = N'dbo_orders', @low_water_mark = 0x"
                + db.maxLsn());
        assertThat(run("tail" + place).expect(1).err()).contains("are missing");

        run("checkpoint pass-gap snapshot" + place).expect(0);

        assertThat(tail(place))
                .map(change -> change.get("operation").asText())
                .containsSubsequence("SNAPSHOT_BEGIN", "SNAPSHOT", "SNAPSHOT_END");
    }

    @Test
    void refusesTablesOrExclusionsThatAreNotTheConsumers() throws IOException {
        db.execute("CREATE TABLE dbo.lines (id int PRIMARY KEY, other int)");
        db.enableTable("dbo", "lines");
        String place = place(true);
        tail(place + " --exclude-columns note");
        String before = Files.readString(directory.resolve("checkpoint"));

        assertThat(run("checkpoint move-to latest orders --exclude-columns note" + place)
                        .expect(1)
                        .err())
                .contains("also reads dbo.lines");
        assertThat(run("checkpoint move-to latest --exclude-columns other" + place)
                        .expect(1)
                        .err())
                .contains("excludes columns of dbo.orders");
        assertThat(directory.resolve("checkpoint")).hasContent(before);
    }

    @Test
    @Tag("slow")
    void checkAndMoveToKeepARenamedTableOut() throws IOException {
        db.execute("CREATE TABLE dbo.cards (id int PRIMARY KEY)", "INSERT dbo.cards VALUES (7)");
        db.enableTable("dbo", "cards");
        String place = place(true);
        String excluding = place + " --exclude-tables cards";
        tail(excluding);
        db.execute("EXEC sp_rename 'dbo.cards', 'archive'");

        assertThat(run("check" + excluding).expect(0).out()).contains("dbo.archive stays out");
        assertThat(run("checkpoint move-to snapshot" + place).expect(1).err()).contains("keeps a table out");
        run("checkpoint move-to snapshot" + excluding).expect(0);
        assertThat(tail(excluding)).map(change -> change.get("table").asText()).containsOnly("orders");
    }

    @Test
    void leavesANewTableItsFirstSnapshot() throws IOException {
        String place = place(true) + " --start-from snapshot";
        tail(place);
        db.execute("CREATE TABLE dbo.fresh (id int PRIMARY KEY)", "INSERT dbo.fresh VALUES (7)");
        db.enableTable("dbo", "fresh");
        db.awaitCapture();

        assertThat(run("checkpoint snapshot-again fresh" + place).expect(1).err())
                .contains("has not begun to read");
        run("checkpoint move-to latest" + place).expect(0);

        assertThat(tail(place)).map(change -> change.at("/key/id").asInt()).containsExactly(7);
    }
}
