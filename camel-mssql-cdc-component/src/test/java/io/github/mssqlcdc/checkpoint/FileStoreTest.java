package io.github.mssqlcdc.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.camel.support.processor.idempotent.FileIdempotentRepository;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStoreTest {
    private static final Checkpoint STATE = Checkpoints.streaming(1, 2);

    @TempDir
    Path directory;

    private Path saved() {
        Path file = directory.resolve("checkpoint");
        try (CheckpointStore store = Checkpoints.STORES.file(file, "orders")) {
            store.load();
            store.save(STATE);
        }
        return file;
    }

    private static Checkpoint load(Path file) {
        try (CheckpointStore store = Checkpoints.STORES.file(file, "orders")) {
            return store.load();
        }
    }

    @Test
    void noTruncationOrFlippedBitIsTakenForAFirstRunOrForAnotherState() throws IOException {
        Path file = saved();
        byte[] whole = Files.readAllBytes(file);
        for (int at = 0; at < whole.length - 1; at++) {
            byte[] flipped = whole.clone();
            flipped[at] ^= 1;
            for (byte[] damaged : List.of(Arrays.copyOf(whole, at), flipped)) {
                Files.write(file, damaged);
                assertThatThrownBy(() -> load(file)).as("at %d", at).hasMessageContaining("left untouched");
                assertThat(file).hasBinaryContent(damaged);
            }
        }
    }

    @Test
    void survivesWindowsLineEnds() throws IOException {
        Path file = saved();
        Files.writeString(file, Files.readString(file).replace("\n", "\r\n"));

        assertThat(load(file)).isEqualTo(STATE);
    }

    @Test
    void refusesANewerFormat() throws IOException {
        Path file = saved();
        Files.writeString(file, Files.readString(file).replace("\"format\":3", "\"format\":4"));

        assertThatThrownBy(() -> load(file)).hasMessageContaining("format 4, which a newer release wrote");
    }

    @Test
    void isAnIdempotentRepositoryBesideItsCheckpoints() {
        FileCheckpointRepository repository = new FileCheckpointRepository(saved());
        repository.start();
        String key = "# end any\nkey é";

        assertThat(List.of(repository.add(key), repository.add(key), repository.contains(key)))
                .containsExactly(true, false, true);
        try (CheckpointStore store = Checkpoints.STORES.repository(repository, "orders")) {
            assertThat(store.load()).isEqualTo(STATE);
        }
        assertThat(List.of(repository.remove(key), repository.contains(key))).containsExactly(true, false);
        repository.stop();
    }

    @Test
    void camelsFileRepositoryMayLoseItsFileButNotTheOneBesideIt() throws IOException {
        Path keys = Files.writeString(directory.resolve("keys"), "someone-else\n");
        Supplier<CheckpointStore> stores = () -> Checkpoints.STORES.repository(
                FileIdempotentRepository.fileIdempotentRepository(keys.toFile()), "orders");
        try (CheckpointStore store = stores.get()) {
            store.load();
            store.save(STATE);
        }
        List<String> lines = Files.readAllLines(keys);
        assertThat(lines).hasSize(2).startsWith("someone-else");

        Files.writeString(keys, "");
        try (CheckpointStore store = stores.get()) {
            assertThat(store.load()).isEqualTo(STATE);
        }

        Files.write(keys, lines);
        Files.delete(directory.resolve("keys.mssql-cdc"));
        try (CheckpointStore store = stores.get()) {
            assertThatThrownBy(store::load).hasMessageContaining("keys.mssql-cdc is missing");
        }
    }
}
