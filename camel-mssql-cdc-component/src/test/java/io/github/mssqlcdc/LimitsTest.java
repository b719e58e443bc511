package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Times as people spell them, and input that is too large. */
class LimitsTest extends Scenario {
    @BeforeEach
    void table() {
        parcel();
    }

    private MssqlCdcConsumer consumerOf(String options) {
        startRoutes(routes -> routes.from("mssql-cdc:parcel?jdbcUrl=RAW(" + db.jdbcUrl() + ")&checkpointFile="
                        + checkpointFile() + "&" + options)
                .routeId(ROUTE)
                .stop());
        return (MssqlCdcConsumer) context.getRoute(ROUTE).getConsumer();
    }

    private static long millis(MssqlCdcConsumer consumer, long time) {
        return consumer.getTimeUnit().toMillis(time);
    }

    @ParameterizedTest
    @CsvSource({
        "5000, PT5S",
        "PT5S, PT5S",
        "5S, PT5S",
        "' 1 s', PT1S",
        "pt0.25s, PT0.25S",
        "1.5s, PT1.5S",
        "1h 30m, PT1H30M",
        "5 seconds, PT5S",
        "2min, PT2M",
        "250MS, PT0.25S",
        "P1D, PT24H"
    })
    void everyTimeOptionReadsTheSameSpellings(String text, Duration time) {
        MssqlCdcConsumer consumer =
                consumerOf("delay=" + text + "&initial-delay=" + text + "&checkpointInterval=" + text);

        assertThat(millis(consumer, consumer.getDelay())).isEqualTo(time.toMillis());
        assertThat(millis(consumer, consumer.getInitialDelay())).isEqualTo(time.toMillis());
    }

    @Test
    void timeUnitIsForNumbersWithoutOne() {
        MssqlCdcConsumer consumer = consumerOf("timeUnit=SECONDS&delay=7&initialDelay=500ms");

        assertThat(millis(consumer, consumer.getDelay())).isEqualTo(7000);
        assertThat(millis(consumer, consumer.getInitialDelay())).isEqualTo(500);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"1ms1h", "1s1s", "-1", "soon", "1.5", "P1M", "99999999999999999999s", "400d", "1 5", "0.0001s"})
    void everyTimeOptionRefusesTheSameSpellings(String text) {
        for (String option : new String[] {"delay", "initialDelay", "checkpointInterval"}) {
            assertThat(failureOf(() -> consumerOf(option + "=" + text)))
                    .contains(option + "=" + text + " is not understood", "500ms");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {",", " , ,", "RAW( )"})
    void aListOfNoOperationsIsRefused(String list) {
        assertThat(refusal("parcel?operations=" + list)).contains("operations", "insert, update, delete");
    }

    private String shortRefusal(String uri) {
        String messages = Stream.iterate(catchThrowable(() -> start(uri)), Objects::nonNull, Throwable::getCause)
                .map(Throwable::getMessage)
                .collect(Collectors.joining("\n"));
        assertThat(messages.length()).isLessThan(20_000);
        return messages;
    }

    @Test
    void aHugeCheckpointFileIsRefusedUnread() throws IOException {
        Files.createDirectories(checkpointFile().getParent());
        try (RandomAccessFile file = new RandomAccessFile(checkpointFile().toFile(), "rw")) {
            file.setLength(3L << 30);
        }

        assertThat(shortRefusal("parcel")).contains("16 MB");
    }

    private static String names(int count) {
        return IntStream.range(0, count).mapToObj(i -> "dbo.t" + i).collect(Collectors.joining(","));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?tables=", "parcel?excludeColumns=", "parcel?startFrom=", "parcel?onGap="})
    void aHugeOptionIsRefusedInFewWords(String before) {
        assertThat(shortRefusal(before + names(100_000))).contains("250,000 characters");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "parcel?excludeColumns=",
                "parcel?captureInstances=",
                "parcel?partitionBy=",
                "parcel?startFrom="
            })
    void manyWrongNamesAreRefusedInFewWords(String before) {
        assertThat(shortRefusal(before + names(10_000))).contains("dbo.t0");
    }
}
