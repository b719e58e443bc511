package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.testkit.CdcSimulator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the consumer costs the server, in statements. */
class LoadTest extends Scenario {
    @Test
    void idleTablesCostNoStatements() {
        // It stands still, so the checks of every few seconds never come due.
        beans.put("clock", new TestClock(0));
        CdcSimulator server = db.simulator();
        parcel();
        IntStream.range(0, 500).forEach(i -> table("idle" + i, "id int PRIMARY KEY"));
        insert(0);
        start("*");
        awaitEvents(1);
        // With this one, all tables are past the start of their capture.
        insert(-1);
        expect("INSERT 0", "INSERT -1");
        server.clearStatements();
        for (int id = 1; id <= 10; id++) {
            insert(id);
            awaitEvents(2 + id);
        }

        // Besides the looks at the max LSN: the last commit, two probes of 250 tables and one of the rest, the page and
        // its check.
        assertThat(SentStatements.of(server))
                .filteredOn(sql -> !SentStatements.asksForTheMaxLsn(sql))
                .hasSize(10 * 6);
    }
}
