package io.github.mssqlcdc.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a release has stored must open in every later one. These files never change: a new format adds its own. */
class GoldenFilesTest {
    private static final Path GOLDEN = Path.of("src/test/resources/checkpoints");
    private static final Checkpoint STATE = Checkpoints.streaming(1, 3);

    @Test
    void theRecordOfFormat1(@TempDir Path directory) throws IOException {
        Path file = Files.copy(GOLDEN.resolve("format-1.checkpoint"), directory.resolve("checkpoint"));
        try (CheckpointStore store = Checkpoints.STORES.file(file, "orders")) {
            assertThat(store.load()).isEqualTo(STATE);
        }
        assertThat(file).content().contains(CheckpointJson.write(STATE, "a-run"));
    }

    @Test
    void theKeysOfFormat1() throws IOException {
        BareSet golden = new BareSet();
        golden.keys.addAll(Files.readAllLines(GOLDEN.resolve("format-1.keys")));
        Checkpoints.assertSame(Checkpoints.STORES.repository(golden, "orders").load(), STATE);

        BareSet written = new BareSet();
        CheckpointStore store = Checkpoints.STORES.repository(written, "orders");
        store.load();
        store.save(STATE);
        assertThat(written.keys).isEqualTo(golden.keys);
    }
}
