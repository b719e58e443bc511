package io.github.mssqlcdc.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ValueTextTest {
    @Test
    void aTimeIsWrittenAsIsoDoes() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            int unit = (int) Math.pow(10, random.nextInt(10));
            Instant instant = Instant.ofEpochSecond(
                    random.nextLong(-62_135_596_800L, 253_402_300_800L), random.nextInt(1_000_000_000) / unit * unit);
            LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);

            assertThat(ValueText.of(time)).isEqualTo(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
            assertThat(ValueText.ofCommitTime(instant)).isEqualTo(instant.toString());
        }
        assertThat(ValueText.of(LocalDateTime.MIN)).isEqualTo("-999999999-01-01T00:00:00");
    }
}
