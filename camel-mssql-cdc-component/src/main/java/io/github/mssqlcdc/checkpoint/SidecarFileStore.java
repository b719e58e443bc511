package io.github.mssqlcdc.checkpoint;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The store for Camel's file repository, whose remove() rewrites the live file and can leave it empty after a kill. So
 * nothing is ever removed from it: the checkpoint goes into an atomic file beside it, and it gets one key that says so.
 */
final class SidecarFileStore implements CheckpointStore {
    private static final String MARK = "beside";

    private final KeySet keys;
    private final Path file;
    private final CheckpointStore sidecar;
    private final String place;
    private boolean marked;

    SidecarFileStore(KeySet keys, Path file, CheckpointStore sidecar, String place) {
        this.keys = keys;
        this.file = file;
        this.sidecar = sidecar;
        this.place = place;
    }

    @Override
    public @Nullable Checkpoint load() {
        Checkpoint checkpoint = sidecar.load();
        keys.start();
        marked = keys.contains(MARK);
        if (checkpoint == null && marked) {
            throw CheckpointErrors.damaged(place, "its part in " + file + " is missing");
        }
        return checkpoint;
    }

    @Override
    public boolean wasLost() {
        return sidecar.wasLost();
    }

    @Override
    public Checkpoint takeOver(Checkpoint loaded) {
        Checkpoint checkpoint = sidecar.takeOver(loaded);
        mark();
        return checkpoint;
    }

    @Override
    public void save(Checkpoint checkpoint) {
        sidecar.save(checkpoint);
        mark();
    }

    @Override
    public @Nullable Checkpoint reload(Checkpoint reached) {
        return sidecar.reload(reached);
    }

    private void mark() {
        if (!marked) {
            keys.add(MARK);
            marked = true;
        }
    }

    @Override
    public void close() {
        sidecar.close();
    }
}
