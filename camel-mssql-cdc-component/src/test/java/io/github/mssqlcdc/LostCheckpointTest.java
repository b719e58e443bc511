package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A checkpoint file that is gone is told from a first start by its lock file. */
class LostCheckpointTest extends Scenario {
    private static final String COPY = "parcel?startFrom=snapshot";
    private static final String WARNING = "is gone, but its lock file";
    private static final List<String> FRAMED = List.of("SNAPSHOT_BEGIN", "SNAPSHOT 1", "SNAPSHOT 2", "SNAPSHOT_END");

    @BeforeEach
    void parcels() {
        twoCapturedParcels();
    }

    private List<String> job(String uri) {
        received.clear();
        start(uri + "&stopAt=caughtUp");
        ended().orTimeout(30, TimeUnit.SECONDS).join();
        stop();
        return events().stream().map(Received::brief).toList();
    }

    private Path lockFile() {
        return Path.of(checkpointFile() + ".lock");
    }

    @Test
    void eachConsumerOfTheFileWarnsAndCopiesBetweenMarkers() throws IOException {
        job(COPY + "&checkpointName=a");
        job(COPY + "&checkpointName=b");
        Files.delete(checkpointFile());

        assertThat(job(COPY + "&checkpointName=a")).isEqualTo(FRAMED);
        assertThat(job(COPY + "&checkpointName=b")).isEqualTo(FRAMED);
        assertThat(job(COPY + "&checkpointName=c")).containsExactly("SNAPSHOT 1", "SNAPSHOT 2");
        assertThat(logs.ours())
                .filteredOn(line -> line.startsWith("WARN") && line.contains(WARNING))
                .hasSize(2);
    }

    @Test
    void aLockFileThatListsNothingCountsTooAndOutlastsAFailedStart() throws IOException {
        Files.createDirectories(lockFile().getParent());
        Files.createFile(lockFile());
        refusal("nowhere");

        assertThat(job(COPY)).isEqualTo(FRAMED);
    }

    @Test
    void aConsumerThatWantsOnlyEventsIsWarned() throws IOException {
        job("parcel?startFrom=latest");
        Files.delete(checkpointFile());

        assertThat(job("parcel?startFrom=latest")).isEmpty();
        assertThat(logs.all()).contains(WARNING, "may be missing");
    }

    @Test
    void neitherAFailedFirstStartNorDeletingBothFilesIsALoss() throws IOException {
        refusal("nowhere");
        assertThat(job(COPY)).containsExactly("SNAPSHOT 1", "SNAPSHOT 2");

        Files.delete(checkpointFile());
        Files.delete(lockFile());

        assertThat(job(COPY)).containsExactly("SNAPSHOT 1", "SNAPSHOT 2");
        assertThat(logs.all()).doesNotContain(WARNING);
    }
}
