package io.github.mssqlcdc.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ValueTextTest {
    private final Random random = new Random(1);

    @Test
    void aTimeIsWrittenAsIsoDoes() {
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

    @Test
    void aDecimalHasNoExponent() {
        for (int scale = -2; scale <= 38; scale++) {
            for (int bits = 0; bits < 127; bits++) {
                BigDecimal number = new BigDecimal(new BigInteger(bits, random), scale);

                assertThat(ValueText.of(number)).isEqualTo(number.toPlainString());
                assertThat(ValueText.of(number.negate()))
                        .isEqualTo(number.negate().toPlainString());
            }
        }
    }
}
