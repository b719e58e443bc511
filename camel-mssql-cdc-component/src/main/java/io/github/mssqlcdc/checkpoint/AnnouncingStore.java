package io.github.mssqlcdc.checkpoint;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A store that announces each checkpoint before it saves it.
 *
 * @param beforeSave throws if the checkpoint must not be saved
 */
public record AnnouncingStore(CheckpointStore store, Consumer<Checkpoint> beforeSave) implements CheckpointStore {
    @Override
    public void save(Checkpoint checkpoint) {
        beforeSave.accept(checkpoint);
        store.save(checkpoint);
    }

    @Override
    public @Nullable Checkpoint load() {
        return store.load();
    }

    @Override
    public boolean wasLost() {
        return store.wasLost();
    }

    @Override
    public Checkpoint takeOver(Checkpoint loaded) {
        return store.takeOver(loaded);
    }

    @Override
    public @Nullable Checkpoint reload(Checkpoint reached) {
        return store.reload(reached);
    }

    @Override
    public boolean needsLease() {
        return store.needsLease();
    }

    @Override
    public void confirm() {
        store.confirm();
    }

    @Override
    public boolean wasHeld() {
        return store.wasHeld();
    }

    @Override
    public @Nullable TransactedStore transactions() {
        return store.transactions();
    }

    @Override
    public void close() {
        store.close();
    }
}
