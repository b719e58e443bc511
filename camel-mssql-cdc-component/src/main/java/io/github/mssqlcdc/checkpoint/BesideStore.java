package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.State;
import java.nio.file.Path;
import org.apache.camel.support.processor.idempotent.FileIdempotentRepository;
import org.jspecify.annotations.Nullable;

/**
 * The store for Camel's file repository, whose remove() rewrites the live file and can leave it empty after a kill. So
 * nothing is ever removed from it: the state goes into an atomic file beside it, and it gets one key that says so.
 */
final class BesideStore implements CheckpointStore {
    private static final String MARK = "beside";

    private final KeySet keys;
    private final Path file;
    private final CheckpointStore beside;
    private final String place;
    private boolean marked;

    BesideStore(FileIdempotentRepository repository, String name, String place) {
        this.keys = new KeySet(repository, name);
        this.file = Path.of(repository.getFileStore() + ".mssql-cdc");
        this.beside = Stores.file(file, name);
        this.place = place;
    }

    @Override
    public @Nullable State load() {
        State state = beside.load();
        keys.start();
        marked = keys.contains(MARK);
        if (state == null && marked) {
            throw Refusals.damaged(place, "its part in " + file + " is missing");
        }
        return state;
    }

    @Override
    public State takeOver(State loaded) {
        State state = beside.takeOver(loaded);
        mark();
        return state;
    }

    @Override
    public void save(State state) {
        beside.save(state);
        mark();
    }

    private void mark() {
        if (!marked) {
            keys.add(MARK);
            marked = true;
        }
    }

    @Override
    public void close() {
        beside.close();
    }
}
