package io.github.mssqlcdc.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PageSizeTest {
    @ParameterizedTest
    @CsvSource({
        "true,    200, 1,  5000,  2500,  4",
        "true,   1000, 1,  5000,  5000,  4",
        "true,   3000, 1, 20000, 20000, 16",
        "true,   1000, 2, 10000, 10000,  8",
        "true,  80000, 2, 20000, 20000, 16",
        "false,   200, 1,  5000,  5000,  4",
        "false, 80000, 2,  5000,  5000,  4"
    })
    void aPageFollowsTheRoundTripUnlessItsSizeWasGiven(
            boolean grows, long micros, int connections, int rows, int sharedRows, long megabytes) {
        PageSize page = PageSize.of(
                options(grows), Duration.of(micros, ChronoUnit.MICROS), connections, new Allowance(1L << 30));

        assertThat(page.rows()).isEqualTo(rows);
        assertThat(page.sharedRows()).isEqualTo(sharedRows);
        assertThat(page.bytes()).isEqualTo(megabytes << 20);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8})
    void allConnectionsTogetherReadAQuarterOfTheAllowance(int connections) {
        PageSize page = PageSize.of(options(true), Duration.ofMillis(80), connections, new Allowance(16L << 20));

        assertThat(page.bytes() * connections).isEqualTo(4L << 20);
    }

    private static ReadOptions options(boolean pagesGrow) {
        return new ReadOptions(null, null, null, Set.of(), false, false, false, null, 5000, pagesGrow, false);
    }
}
