package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How many statements a backlog takes. */
class PagesTest extends Scenario {
    private long reads() {
        return SentStatements.of(db.simulator()).stream()
                .filter(sql -> sql.contains("SELECT TOP") && sql.contains("[__$command_id]"))
                .count();
    }

    @Test
    void aPageOfSmallTransactionsTakesOneStatement() {
        parcel();
        db.execute(
                "DECLARE @n int = 0 WHILE @n < 1000 BEGIN INSERT dbo.parcel (id) VALUES (@n), (@n + 1), (@n + 2), (@n + 3) SET @n = @n + 4 END");
        db.awaitCapture();
        start("parcel?maxMessagesPerPoll=102");

        assertThat(awaitEvents(1000)).extracting(event -> event.row().get("id")).doesNotHaveDuplicates();
        assertThat(events())
                .allMatch(event -> event.header("LastInTransaction")
                        .equals((int) event.row().get("id") % 4 == 3));
        assertThat(reads()).isBetween(10L, 11L);
    }

    @ParameterizedTest
    @CsvSource({"'', 1", "&maxMessagesPerPoll=4000, 3"})
    void aDistantServersPagesAreLargerByDefaultButItsGroupsAreNot(String options, int pages) {
        parcel();
        db.execute(
                "DECLARE @n int = 0 WHILE @n < 11000 BEGIN INSERT dbo.parcel (id) SELECT @n + value FROM GENERATE_SERIES(1, 100) SET @n = @n + 100 END");
        db.awaitCapture();
        db.simulator().setNetwork(Duration.ofMillis(4), 0);
        List<Integer> sizes = new CopyOnWriteArrayList<>();
        start(
                "parcel?groupBy=batch" + options,
                route -> route.process(exchange -> sizes.add(
                                exchange.getMessage().getBody(List.class).size()))
                        .process(this::record));

        awaitEvents(11_000);
        assertThat(reads()).isEqualTo(pages);
        assertThat(sizes).allMatch(size -> size <= 5000);
    }
}
