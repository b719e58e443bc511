package io.github.mssqlcdc.checkpoint;

import org.jspecify.annotations.Nullable;

/** Keeps one consumer's checkpoint. One thread at a time may use it. */
public interface CheckpointStore extends AutoCloseable {
    /** The saved checkpoint, or null on a first run. What cannot be read is a {@code SetupException}, and stays untouched. */
    @Nullable
    Checkpoint load();

    /** Whether a store that has just loaded no checkpoint shows that it once had one. */
    default boolean wasLost() {
        return false;
    }

    /** Makes the checkpoint this consumer's, and returns it. That is the given checkpoint, unless another has been saved since. */
    default Checkpoint takeOver(Checkpoint loaded) {
        save(loaded);
        return loaded;
    }

    /** Replaces the saved checkpoint, wholly or not at all. Throws {@code HaltException} if another consumer has taken over. */
    void save(Checkpoint checkpoint);

    /**
     * Returns the checkpoint to read from, when a commit's outcome is unknown or the store has gone backwards. Returns null if the store has
     * none any more. Throws {@code HaltException} if another consumer has taken over.
     *
     * @param reached the last finished checkpoint
     */
    @Nullable
    Checkpoint reload(Checkpoint reached);

    /** Whether consumers can take the checkpoint from each other, and so need a {@link Lease}. */
    default boolean needsLease() {
        return false;
    }

    /** Throws {@code HaltException} if another consumer has taken over, and another exception if the store has gone backwards. */
    default void confirm() {}

    /** Whether the checkpoint was taken over from a consumer that may still be running. */
    default boolean wasHeld() {
        return false;
    }

    /** Null unless the checkpoint is saved in the route's own transactions. */
    default @Nullable TransactedStore transactions() {
        return null;
    }

    @Override
    void close();
}
