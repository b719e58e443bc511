package io.github.mssqlcdc.sqlserver.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CdcPositionTest {
    @Test
    void textSortsAsThePositionDoes() {
        Random random = new Random(1);
        Supplier<Lsn> lsn = () -> {
            byte[] bytes = new byte[10];
            bytes[random.nextInt(10)] = (byte) (random.nextInt(4) * 85);
            return Lsn.of(bytes);
        };
        List<CdcPosition> positions = Stream.generate(() -> random.nextInt(9) == 0
                        ? CdcPosition.endOf(lsn.get())
                        : new CdcPosition(lsn.get(), random.nextInt(20) - 1, lsn.get(), 1 + random.nextInt(4)))
                .limit(2000)
                .sorted()
                .toList();

        assertThat(positions).extracting(CdcPosition::toString).isSorted();
        assertThat(positions)
                .allMatch(position -> CdcPosition.parse(position.toString()).equals(position));
    }

    @Test
    void anLsnCarriesAcrossItsBytes() {
        Lsn lsn = Lsn.parse("7fffffffffffffffffff");

        assertThat(lsn.next()).hasToString("80000000000000000000").isGreaterThan(lsn);
        assertThat(lsn.next().previous()).isEqualTo(lsn);
    }
}
