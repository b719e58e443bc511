package io.github.mssqlcdc.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a release has stored must open in every later one. These files never change: a new format adds its own. */
class GoldenFilesTest {
    private static final Path GOLDEN = Path.of("src/test/resources/checkpoints");
    private static final Checkpoint STATE = Checkpoints.streaming(1, 3)
            .withReplicas(List.of("copy 0", "routing 5f3a", "uri mssql-cdc-replica://lager?schema=büro"))
            .withExcludedTables(List.of(
                    new ExcludedTable(8, Fingerprint.of("dbo.cards"), null, ExcludedTable.State.EXCLUDED),
                    new ExcludedTable(
                            9, Fingerprint.of("audit.*"), Fingerprint.of("dbo.Trail"), ExcludedTable.State.DROPPED),
                    new ExcludedTable(10, Fingerprint.of("dbo.cards"), null, ExcludedTable.State.MAY_COPY_TABLE),
                    new ExcludedTable(11, Fingerprint.of("ssn"), null, ExcludedTable.State.MAY_COPY_COLUMN)))
            .withTables(Stream.concat(
                            Checkpoints.streaming(1, 3).tables().stream(),
                            Stream.of(new TableState(
                                    7,
                                    Fingerprint.of("dbo.joined"),
                                    TableState.Membership.NAMED,
                                    Fingerprint.of("dbo_joined 2026-01-01T00:00"),
                                    true,
                                    null,
                                    TableState.PendingSnapshot.NONE,
                                    List.of(
                                            new ExcludedColumn(2, Fingerprint.of("ssn"), Fingerprint.of("tax"), false),
                                            new ExcludedColumn(3, Fingerprint.of("pin"), null, true)),
                                    new DeliveredColumns(
                                            Fingerprint.of(DeliveredColumns.code("id", "1 int")),
                                            DeliveredColumns.UNKNOWN))))
                    .toList());
    private static final Checkpoint NEXT = Checkpoints.streaming(2, 3);

    /** As much of the state as a format holds. */
    private static Checkpoint stateIn(int format) {
        Checkpoint state = format > 2
                ? STATE
                : STATE.withReplicas(null)
                        .withExcludedTables(List.of())
                        .withTables(STATE.tables().stream()
                                .map(table -> table.id() == 7 ? beforeFormat3(table, table.columns()) : table)
                                .toList());
        return format > 1
                ? state
                : state.withTables(STATE.tables().stream()
                        .limit(3)
                        .map(table -> beforeFormat3(table, null))
                        .toList());
    }

    private static TableState beforeFormat3(TableState table, DeliveredColumns columns) {
        return new TableState(
                table.id(),
                table.name(),
                table.membership(),
                table.instance(),
                false,
                table.joinedAt(),
                table.snapshot(),
                List.of(),
                columns);
    }

    static IntStream formats() {
        return IntStream.rangeClosed(1, CheckpointJson.FORMAT);
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aRecordOpensAndCarriesOn(int format, @TempDir Path directory) throws IOException {
        Path file = Files.copy(GOLDEN.resolve("format-" + format + ".checkpoint"), directory.resolve("checkpoint"));
        try (CheckpointStore store = Checkpoints.STORES.file(file, "orders")) {
            assertThat(store.takeOver(store.load())).isEqualTo(stateIn(format));
            store.save(NEXT);
        }
        try (CheckpointStore store = Checkpoints.STORES.file(file, "orders")) {
            assertThat(store.load()).isEqualTo(NEXT);
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void keysOpenAndCarryOn(int format) throws IOException {
        BareSet golden = keys(format);
        CheckpointStore store = Checkpoints.STORES.repository(golden, "orders");
        Checkpoints.assertSame(store.takeOver(store.load()), stateIn(format));
        store.save(NEXT);

        Checkpoints.assertSame(Checkpoints.STORES.repository(golden, "orders").load(), NEXT);
    }

    @ParameterizedTest
    @MethodSource("formats")
    void keysOfWhichOnlyTheFormatIsLeftAreDamage(int format) throws IOException {
        BareSet golden = keys(format);
        golden.keys.removeIf(key -> !key.contains("format-"));

        assertThatThrownBy(Checkpoints.STORES.repository(golden, "orders")::load)
                .hasMessageContaining("keys are missing");
    }

    @Test
    void thePresentFormatIsWrittenAsItsFilesHaveIt() throws IOException {
        BareSet written = new BareSet();
        CheckpointStore store = Checkpoints.STORES.repository(written, "orders");
        store.load();
        store.save(STATE);

        assertThat(written.keys).isEqualTo(keys(CheckpointJson.FORMAT).keys);
        assertThat(GOLDEN.resolve("format-" + CheckpointJson.FORMAT + ".checkpoint"))
                .content()
                .contains(CheckpointJson.write(STATE, "a-run"));
    }

    private static BareSet keys(int format) throws IOException {
        BareSet golden = new BareSet();
        golden.keys.addAll(Files.readAllLines(GOLDEN.resolve("format-" + format + ".keys")));
        return golden;
    }
}
