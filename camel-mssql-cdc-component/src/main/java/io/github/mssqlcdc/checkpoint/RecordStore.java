package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.HaltException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the checkpoint as one line of JSON in one of the shipped repositories: one write per commit. The line names its
 * writer, so the first write of a new consumer makes every later one of the old fail.
 */
final class RecordStore implements CheckpointStore {
    private static final Logger LOG = LoggerFactory.getLogger(RecordStore.class);

    private final RecordRepository repository;
    private final boolean ownsRepository;
    private final String name;
    private final String place;
    private final CaptureMethods methods;
    private final String owner = UUID.randomUUID().toString();

    private @Nullable String stored;
    private @Nullable Checkpoint held;
    private boolean wasHeld;

    RecordStore(
            RecordRepository repository, boolean ownsRepository, String name, String place, CaptureMethods methods) {
        this.methods = methods;
        this.repository = repository;
        this.ownsRepository = ownsRepository;
        this.name = name;
        this.place = place;
    }

    @Override
    public @Nullable Checkpoint load() {
        repository.start();
        stored = repository.find(name);
        return stored == null
                ? null
                : CheckpointJson.read(stored, place, methods).checkpoint();
    }

    /** In one step, because a consumer that saves all the time would always get between a read and a write. */
    @Override
    public Checkpoint takeOver(Checkpoint loaded) {
        stored = repository.update(name, text -> {
            CheckpointJson.Stored found = text == null ? null : CheckpointJson.read(text, place, methods);
            wasHeld |= found != null && found.owner() != null && !owner.equals(found.owner());
            return CheckpointJson.write(found == null ? loaded : found.checkpoint(), owner);
        });
        held = CheckpointJson.read(stored, place, methods).checkpoint();
        return held;
    }

    @Override
    public void save(Checkpoint checkpoint) {
        String text = CheckpointJson.write(checkpoint, owner);
        if (!repository.replace(name, stored, text)) {

            // A write that reported an error may have landed all the same.
            confirm();
            if (!repository.replace(name, stored, text)) {
                throw fenced();
            }
        }
        stored = text;
        held = checkpoint;
    }

    /** Saves only over what this store last wrote or read. Returns false if that is no longer there. */
    boolean saveIfUnchanged(Checkpoint checkpoint) {
        String text = CheckpointJson.write(checkpoint, owner);
        if (!repository.replace(name, stored, text)) {
            return false;
        }
        stored = text;
        held = checkpoint;
        return true;
    }

    /** The record as this store last wrote or read it. */
    @Nullable
    String text() {
        return stored;
    }

    /** What is stored, once any write that is under way has ended. Throws if another consumer has taken over. */
    Checkpoint reload() {
        stored = repository.update(name, text -> {
            if (text == null || !text.contains(owner)) {
                throw fenced();
            }
            return text;
        });
        held = CheckpointJson.read(stored, place, methods).checkpoint();
        return held;
    }

    @Override
    public void confirm() {
        String found = repository.find(name);
        if (found != null && !found.contains(owner)) {
            throw fenced();
        }
        stored = found;
    }

    private HaltException fenced() {
        held = null;
        return CheckpointErrors.fenced(place);
    }

    @Override
    public boolean needsLease() {
        return !repository.isExclusive();
    }

    @Override
    public boolean wasHeld() {
        return wasHeld;
    }

    @Override
    public void close() {
        try {
            if (held != null && !repository.isExclusive()) {
                repository.replace(name, stored, CheckpointJson.write(held, null));
            }
        } catch (RuntimeException e) {
            LOG.debug("The {} was not handed back, so the next consumer waits out the lease.", place, e);
        } finally {
            if (ownsRepository) {
                repository.stop();
            }
        }
    }
}
