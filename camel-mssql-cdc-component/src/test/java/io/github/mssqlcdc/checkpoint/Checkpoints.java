package io.github.mssqlcdc.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.sqlserver.cdc.CdcStrategy;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.IntStream;

/** Sample states. */
final class Checkpoints {
    static final CaptureMethods POSITIONS = new CaptureMethods() {
        @Override
        public List<String> names() {
            return List.of("CDC");
        }

        @Override
        public Position parse(String method, String text) {
            return new CdcStrategy().parsePosition(text);
        }
    };
    static final CheckpointStores STORES = new CheckpointStores(POSITIONS);

    private Checkpoints() {}

    /** The n-th state of a stream over some tables, with every optional part but the replicas. */
    static Checkpoint streaming(int n, int tables) {
        String block = "0000002d%08x".formatted(0x580 + n);
        return new Checkpoint(
                new Epoch("01a3f2c4d5e6b7a8c9d0e1f2"),
                new DatabaseIdentity("CDC", Fingerprint.of("shöp"), Fingerprint.of("FAMILY"), Fingerprint.of("FORK")),
                POSITIONS.parse("CDC", block + "001d-00000008-" + block + "001c-4"),
                new LastCommit(block + "001e", LocalDateTime.parse("2026-01-31T09:00:00.007")),
                IntStream.range(0, tables)
                        .mapToObj(i -> new TableState(
                                1_000_000 + i,
                                Fingerprint.of("dbo.t" + i),
                                TableState.Membership.values()[i % 3],
                                Fingerprint.of("dbo_t" + i + " 2026-01-01T00:00"),
                                false,
                                Fingerprint.of(block.substring(0, 8) + "%012x".formatted(i)),
                                TableState.PendingSnapshot.values()[i % 3],
                                i == 1
                                        ? List.of(
                                                new ExcludedColumn(2, Fingerprint.of("ssn")),
                                                new ExcludedColumn(70_000, Fingerprint.of("pin")))
                                        : List.of(),
                                null))
                        .toList(),
                List.of(),
                3,
                new SnapshotCursor(1_000_001, 5000, List.of("n", "2026-01-31")),
                null);
    }

    /** Whether two states agree in all that a spelled-out checkpoint keeps. */
    static void assertSame(Checkpoint actual, Checkpoint expected) {
        assertThat(actual)
                .usingRecursiveComparison()
                .withEqualsForType((one, other) -> one.hash() == other.hash(), Fingerprint.class)
                .withEqualsForType(Position::equals, Position.class)
                .isEqualTo(expected.withCursor(null));
    }
}
