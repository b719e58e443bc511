package io.github.mssqlcdc.checkpoint;

import java.time.LocalDateTime;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the checkpoint as one line of JSON in one of the shipped repositories: one write per commit. Each write names the line that it
 * replaces. The line names its writer, so the first write of a new consumer makes every later one of the old fail.
 *
 * <p>A line that is not the expected one means that a write whose answer was lost has landed, that a later consumer has taken over, or that
 * the store has gone backwards. A table's own time of the write tells a later consumer's line from an earlier consumer's.
 */
final class RecordStore implements CheckpointStore {
    private static final Logger LOG = LoggerFactory.getLogger(RecordStore.class);

    private final RecordRepository repository;
    private final boolean ownsRepository;
    private final Rewind rewind;
    private final String name;
    private final String place;
    private final CaptureMethods methods;
    private final String owner = UUID.randomUUID().toString();

    private @Nullable String stored;
    private @Nullable Checkpoint held;
    // A call has failed since the line was last seen, and the line that may have been written all the same.
    private boolean unsure;
    private @Nullable String unanswered;

    // The table's time when this consumer took over, the line that it replaced, and the checkpoint that it made if
    // there was no line.
    private @Nullable LocalDateTime takenAt;
    private @Nullable String takenFrom;
    private @Nullable Checkpoint created;
    private boolean wasHeld;

    /** Whether reading goes back when the store does, because the route's writes may have gone back with it. */
    enum Rewind {
        NEVER,
        /** Only if an older row is left. */
        TO_A_ROW,
        ALWAYS
    }

    RecordStore(
            RecordRepository repository,
            boolean ownsRepository,
            Rewind rewind,
            String name,
            String place,
            CaptureMethods methods) {
        this.methods = methods;
        this.repository = repository;
        this.ownsRepository = ownsRepository;
        this.rewind = rewind;
        this.name = name;
        this.place = place;
    }

    @Override
    public @Nullable Checkpoint load() {
        repository.start();
        stored = repository.find(name);
        return stored == null ? null : read(stored).checkpoint();
    }

    @Override
    public boolean wasLost() {
        return repository instanceof FileCheckpointRepository file && file.hasLost(name);
    }

    /** In one step, because a consumer that saves all the time would always get between a read and a write. */
    @Override
    public Checkpoint takeOver(Checkpoint loaded) {
        return nowStored(repository.update(name, text -> {
            if (text == null) {
                created = loaded;
            }
            return takeFrom(text, text == null ? loaded : read(text).checkpoint());
        }));
    }

    /** Returns the line to write in place of this one, which is locked. */
    private String takeFrom(@Nullable String text, Checkpoint checkpoint) {
        if (text == null || !isOwn(text)) {
            wasHeld = text != null && read(text).owner() != null;
            takenFrom = text;
            takenAt = repository instanceof JdbcCheckpointRepository table ? table.now() : null;
        }
        return CheckpointJson.write(checkpoint, owner);
    }

    @Override
    public void save(Checkpoint checkpoint) {
        resolveIfUnsure();
        if (!write(checkpoint)) {
            resolve();
            if (!write(checkpoint)) {
                throw CheckpointErrors.fenced(place);
            }
        }
        committed(checkpoint);
    }

    /** Writes over the expected line only, and returns false if that line is gone. Call {@link #committed} once the write is durable. */
    boolean write(Checkpoint checkpoint) {
        String text = CheckpointJson.write(checkpoint, owner);
        unanswered = text;
        unsure = true;
        if (repository.replace(name, stored, text)) {
            return true;
        }
        unanswered = null;
        return false;
    }

    void committed(Checkpoint checkpoint) {
        stored = unanswered;
        held = checkpoint;
        unanswered = null;
        unsure = false;
    }

    @Override
    public void confirm() {
        resolveIfUnsure();
        unsure = true;
        unsure = !Objects.equals(repository.find(name), stored);
        resolveIfUnsure();
    }

    void resolveIfUnsure() {
        if (unsure) {
            resolve();
        }
    }

    /**
     * Looks at the line, once any write that is under way has ended, and returns whether the unanswered write has landed. Throws if another
     * consumer has taken over, or if the store has gone backwards.
     */
    boolean resolve() {
        unsure = true;
        String found = repository.update(name, text -> {
            if (text != null && isExpected(text)) {
                return text;
            }
            requireNoSuccessor(text);
            if (rewind != Rewind.NEVER || held == null || (text != null && !isOwn(text))) {
                throw new WentBackException(place);
            }
            return CheckpointJson.write(held, owner);
        });
        boolean landed = found.equals(unanswered);
        nowStored(found);
        return landed;
    }

    @Override
    public @Nullable Checkpoint reload(Checkpoint reached) {
        AtomicBoolean wasGone = new AtomicBoolean();
        String line;
        try {
            line = repository.update(name, text -> {
                wasGone.set(text == null);
                boolean rewinds = rewindsTo(text != null);
                if (text != null && isExpected(text)) {
                    return rewinds ? text : CheckpointJson.write(reached, owner);
                }
                requireNoSuccessor(text);
                Checkpoint earlier = text == null ? created : read(text).checkpoint();
                if (rewinds && earlier == null) {
                    throw new WentBackException(place);
                }
                return takeFrom(text, rewinds && earlier != null ? reached.backTo(earlier) : reached);
            });
        } catch (WentBackException gone) {
            LOG.warn("{} Nothing is left of the checkpoint.", gone.getMessage());
            held = null;
            return null;
        }
        boolean wentBack = !isExpected(line);
        Checkpoint checkpoint = nowStored(line);
        if (wentBack && rewindsTo(!wasGone.get())) {
            LOG.warn(
                    "The {} has gone backwards, as after a failover or a restore of its database. The changes after {} are delivered again if the server still holds them. Repeat any operator's command that was given after that position.",
                    place,
                    checkpoint.position().describe());
        } else if (wentBack && rewind == Rewind.TO_A_ROW) {
            LOG.warn(
                    "The {} was gone, as after a failover or a restore of its database. The consumer has saved its own position as the checkpoint, and goes on. A sink in that database may lack changes.",
                    place);
        }
        return checkpoint;
    }

    private boolean rewindsTo(boolean rowIsLeft) {
        return rewind == Rewind.ALWAYS || (rewind == Rewind.TO_A_ROW && rowIsLeft);
    }

    private boolean isExpected(String text) {
        return text.equals(stored) || text.equals(unanswered);
    }

    private boolean isOwn(String text) {
        return text.contains(owner);
    }

    private void requireNoSuccessor(@Nullable String text) {
        if (text != null && !isOwn(text) && !isFromBeforeTakeOver(text)) {
            held = null;
            throw CheckpointErrors.fenced(place);
        }
    }

    private boolean isFromBeforeTakeOver(String text) {
        return takenAt != null
                && repository instanceof JdbcCheckpointRepository table
                && (text.equals(takenFrom) || table.writtenAt(name).isBefore(takenAt));
    }

    private Checkpoint nowStored(String text) {
        Checkpoint checkpoint = read(text).checkpoint();
        unanswered = text;
        committed(checkpoint);
        return checkpoint;
    }

    private CheckpointJson.Stored read(String text) {
        return CheckpointJson.read(text, place, methods);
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
            LOG.debug(
                    "The {} could not be released, so the next consumer must wait until the lease expires.", place, e);
        } finally {
            if (ownsRepository) {
                repository.stop();
            }
        }
    }
}
