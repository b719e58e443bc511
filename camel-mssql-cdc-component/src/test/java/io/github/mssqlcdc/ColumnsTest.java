package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.testkit.CdcSimulator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnsTest extends Scenario {
    @Test
    void leavesOutWhatTheServerDoesNotSupply() {
        table("doc", "id int PRIMARY KEY, n int, twice AS n * 2, body text NOT NULL, version rowversion");
        db.execute("INSERT INTO dbo.doc (id, n, body) VALUES (1, 1, 'long')");
        db.awaitCapture();
        start("doc?startFrom=snapshot");
        awaitEvents(1);
        db.execute("UPDATE dbo.doc SET n = 2", "DELETE FROM dbo.doc");

        expect("SNAPSHOT 1", "UPDATE 1", "DELETE 1");
        assertThat(received.get(0).row()).containsOnlyKeys("id", "n", "body", "version");
        assertThat(received.get(1).row()).containsOnlyKeys("id", "n", "body", "version");
        assertThat(received.get(1).before()).containsOnlyKeys("id", "n", "version");
        assertThat((byte[]) received.get(1).before().get("version"))
                .hasSize(8)
                .isEqualTo(received.get(0).row().get("version"));
        assertThat(received.get(2).row()).containsOnlyKeys("id", "n", "version");
    }

    @Test
    void anExcludedColumnIsInNoStatementHeaderOrBodyEvenAfterARename() {
        CdcSimulator server = db.simulator();
        table("person", "id int PRIMARY KEY, ssn char(3), name nvarchar(9), pin int");
        db.execute("INSERT INTO dbo.person VALUES (1, 'a', N'a', 1)");
        db.awaitCapture();
        start("person?startFrom=snapshot&bodyFormat=json&excludeColumns=PIN, dbo.person.[SSN]");
        awaitEvents(1);
        db.execute("EXEC sp_rename 'dbo.person', 'member'", "UPDATE dbo.member SET ssn = 'b', name = N'b', pin = 2");

        assertThat(awaitEvents(2).get(1).header("ChangedColumns")).isEqualTo(List.of("name"));
        assertThat(events() + " " + SentStatements.of(server)).doesNotContainPattern("\\b(ssn|pin)\\b");
    }

    @ParameterizedTest
    @CsvSource({
        "id, a part of the key",
        "lable, not a column of the endpoint",
        "scan.label, not a column of the endpoint"
    })
    void refusesAnExclusionThatCannotHold(String column, String message) {
        parcel();

        assertThat(refusal("parcel?excludeColumns=" + column)).contains(message);
    }

    @Test
    void netChangesKeepEachKeysLastChangeInItsOwnPlace() {
        parcel();
        insert(1, 2, 3);
        db.execute("UPDATE dbo.parcel SET label = N'new' WHERE id = 1", "DELETE FROM dbo.parcel WHERE id = 2");
        db.awaitCapture();
        start("parcel?netChanges=true");

        expect("INSERT 3", "UPDATE 1", "DELETE 2");
        assertThat(events())
                .extracting(event -> event.header("LastInTransaction"))
                .containsOnly(true);
    }

    @Test
    void aSwapOfUniqueValuesDeletesBeforeItInserts() {
        table("seat", "id int PRIMARY KEY, n int UNIQUE");
        db.execute("INSERT INTO dbo.seat VALUES (1, 1), (2, 2)", "UPDATE dbo.seat SET n = 3 - n");
        start("seat");

        assertThat(awaitEvents(6).subList(2, 6))
                .extracting(Received::operation)
                .containsExactly("DELETE", "DELETE", "INSERT", "INSERT");
    }
}
