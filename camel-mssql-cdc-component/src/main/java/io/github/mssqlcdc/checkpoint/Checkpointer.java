package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Savepoints;
import io.github.mssqlcdc.support.Throttle;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds the last finished checkpoint, and saves it. A timer does most saves, so that a slow route or a slow store does not hold up
 * the other. A save that fails stops delivery until {@link #verify()} succeeds.
 */
public final class Checkpointer {
    private static final Logger LOG = LoggerFactory.getLogger(Checkpointer.class);

    /** How far past its interval a save may be before delivery waits for it. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final CheckpointStore store;
    private final Duration interval;
    private final UnaryOperator<RuntimeException> errors;
    private final Clock clock;
    private final @Nullable Lease lease;
    private final Duration overdueAfter;
    // Each transaction is fenced, but an idle consumer has none.
    private final Throttle ownerChecks;

    private volatile @Nullable Checkpoint first;
    private volatile @Nullable Checkpoint done;
    private volatile @Nullable Checkpoint saved;
    private volatile @Nullable Throwable failure;
    private volatile long savedAt;
    private volatile boolean closed;

    // A transaction has the store's connection; and what is stored is unknown, or older than what was saved.
    private boolean inTransaction;
    private volatile boolean inDoubt;

    /** Makes one whose store's own exceptions pass through a function that tells outages from wrong settings. */
    public Checkpointer(CheckpointStore store, Duration interval, UnaryOperator<RuntimeException> errors, Clock clock) {
        this.store = store;
        this.interval = interval;
        this.errors = errors;
        this.clock = clock;
        this.ownerChecks = new Throttle(clock, Lease.DURATION);
        this.lease = store.needsLease() ? new Lease(clock) : null;
        Duration late = interval.isZero() ? interval : interval.plus(GRACE);
        this.overdueAfter =
                lease == null && store.transactions() == null ? late : Collections.min(List.of(late, Lease.DURATION));
    }

    public Duration interval() {
        return interval;
    }

    public synchronized @Nullable Checkpoint load() {
        requireOpen();
        Checkpoint loaded = inStore(store::load);
        first = loaded == null ? first : loaded;
        return loaded;
    }

    /** Whether the store, which has just loaded no checkpoint, shows that an earlier run had one. */
    public synchronized boolean wasLost() {
        return inStore(store::wasLost);
    }

    /** Whether the store has held a checkpoint at any time in this run. */
    public boolean hasHadCheckpoint() {
        return first != null;
    }

    /** Stores again the checkpoint that this run began with, for the next run, and returns it. */
    public synchronized Checkpoint putBackFirst() {
        requireOpen();
        return inStore(() -> store.takeOver(Objects.requireNonNull(first)));
    }

    /** Takes the checkpoint from whoever had it, and returns the checkpoint that delivery begins from. */
    public synchronized Checkpoint takeOver(Checkpoint loaded) {
        requireOpen();
        long now = clock.nanos();
        Checkpoint checkpoint = inStore(() -> store.takeOver(loaded));
        if (lease != null) {
            lease.acquired(now, store.wasHeld());
        }
        savedAt = now;
        first = checkpoint;
        saved = checkpoint;
        done = checkpoint;
        return checkpoint;
    }

    private <T extends @Nullable Object> T inStore(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            throw errors.apply(e);
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new UnavailableException("The consumer has stopped.");
        }
    }

    /** Saves an operator's checkpoint in place of the finished one, or throws and keeps that. */
    public synchronized void replace(Checkpoint checkpoint) {
        requireOpen();
        Checkpoint before = done;
        done = checkpoint;
        if (!saveOnAnyConnection()) {
            done = before;
            throwFailure();
            throw new UnavailableException("The checkpoint has just gone backwards, and is being read again.");
        }
    }

    /** The checkpoint after the last finished batch; null before the checkpoint is taken over. */
    public @Nullable Checkpoint done() {
        return done;
    }

    /** For how long finished work has been waiting to be saved. */
    public Duration unsavedFor() {
        return Objects.equals(done, saved) ? Duration.ZERO : clock.since(savedAt);
    }

    /** What a restart would go on from; null while that is not known. */
    public @Nullable Checkpoint saved() {
        return saved;
    }

    /** Everything up to this checkpoint is done. */
    public void advance(Checkpoint checkpoint) {
        done = checkpoint;
    }

    public boolean isTransacted() {
        return store.transactions() != null;
    }

    /**
     * Runs a delivery. If the checkpoint is transacted, that is in a transaction which saves the checkpoint after it. If this throws, read on
     * from {@link #settled}.
     *
     * @param delivery gets the savepoints of the transaction, if there is one. It returns null, or how it has failed
     * @return likewise
     */
    public @Nullable Wording deliver(Checkpoint after, Function<@Nullable Savepoints, @Nullable Wording> delivery) {
        TransactedStore transactions = store.transactions();
        if (transactions == null) {
            return delivery.apply(null);
        }
        synchronized (this) {
            requireOpen();
            inTransaction = true;
            inDoubt = true;
        }
        try {
            Wording failed = transactions.commit(after, delivery, () -> closed);
            synchronized (this) {
                if (failed == null) {
                    nowSaved(after);
                }
                inDoubt = false;
            }
            return failed;
        } catch (RuntimeException e) {
            throw errors.apply(e);
        } finally {
            endTransaction();
        }
    }

    private synchronized void endTransaction() {
        inTransaction = false;
        if (closed) {
            store.close();
        }
    }

    private void nowSaved(Checkpoint checkpoint) {
        done = checkpoint;
        saved = checkpoint;
        savedAt = clock.nanos();
    }

    /** Whether all that was read ahead must be dropped, and reading begin again from {@link #settled}. Ask between deliveries. */
    public boolean isInDoubt() {
        return inDoubt;
    }

    /**
     * The checkpoint to begin reading from; null if there is none to take over yet. Only the store can tell it after a commit whose answer was
     * lost, or when the store has gone backwards. Nothing that was read before this call may be delivered after it.
     *
     * @param hasNoGapAfter whether the server still holds every change that follows a checkpoint
     */
    public synchronized @Nullable Checkpoint settled(Predicate<Checkpoint> hasNoGapAfter) {
        if (inDoubt && !inTransaction) {
            requireOpen();
            long now = clock.nanos();
            Checkpoint reached = Objects.requireNonNull(done);
            Checkpoint found = inStore(() -> store.reload(reached));
            if (found == null) {
                first = reached.backTo(Objects.requireNonNull(first));
            } else if (!isTransacted() && !found.equals(reached) && !hasNoGapAfter.test(found)) {
                found = inStore(() -> {
                    store.save(reached);
                    return reached;
                });
                LOG.warn(
                        "The server no longer holds the changes that follow the older checkpoint. The consumer has saved its own position as the checkpoint, and goes on. A sink in the checkpoint's database may lack changes.");
            }
            done = found;
            if (lease != null) {
                lease.acquired(now, store.wasHeld());
            }
            saved = done;
            savedAt = now;
            failure = null;
            inDoubt = false;
        }
        return done;
    }

    /** Saves if the timer is behind, or the lease is about to end. Call before each delivery. */
    public void saveIfDue() {
        if (failure == null && clock.hasPassed(overdueAfter, savedAt)) {
            save();
        }
    }

    /** False after a save has failed, while the checkpoint is in doubt, and while the lease is not held. */
    public boolean allowsDelivery() {
        return failure == null && !inDoubt && !closed && (lease == null || lease.isHeld());
    }

    public boolean isFailing() {
        return failure != null;
    }

    /** Throws while the checkpoint cannot be written, or is another consumer's. */
    public void verify() {
        if (failure == null) {
            saveIfDue();
        } else {
            save();
        }
        if (!inDoubt) {
            throwFailure();
        }
    }

    /** Returns whether the finished checkpoint is saved, and the store has just been seen to hold it. */
    public synchronized boolean confirm() {
        ownerChecks.reset();
        return saveOnAnyConnection();
    }

    private void throwFailure() {
        Throwable cause = failure;
        if (cause instanceof Error error) {
            throw error;
        }
        if (cause != null) {
            throw errors.apply((RuntimeException) cause);
        }
    }

    /** For the timer. */
    public synchronized void saveIfMoved() {
        if (!Objects.equals(done, saved)) {
            save();
        }
    }

    /** Returns whether the finished checkpoint is now saved. If not, {@link #verify()} says why. */
    public synchronized boolean save() {
        Checkpoint checkpoint = done;
        if (checkpoint == null || closed || inDoubt || failure instanceof HaltException) {
            return false;
        }
        try {
            long now = clock.nanos();
            if (!checkpoint.equals(saved)) {
                // A write that fails may have landed all the same, so what is stored is unknown until one succeeds.
                saved = null;
                store.save(checkpoint);
                saved = checkpoint;
            } else if (lease != null || (isTransacted() && ownerChecks.tryAcquire())) {
                store.confirm();
            }
            if (lease != null) {
                lease.renewed(now);
            }
            // A slow store without a lease gets its full interval between saves.
            savedAt = lease == null ? clock.nanos() : now;
            failure = null;
        } catch (WentBackException e) {
            saved = null;
            failure = null;
            inDoubt = true;
        } catch (RuntimeException | Error e) {
            ownerChecks.reset();
            failure = e;
        }
        return failure == null && !inDoubt;
    }

    /** The first attempt may only find that the connection has gone stale. */
    private boolean saveOnAnyConnection() {
        if (save()) {
            return true;
        }
        return save();
    }

    /** Saves once more, and lets the store go. */
    public synchronized void close() {
        // An interrupt from a forced shutdown would close the file in the middle of the write.
        boolean interrupted = Thread.interrupted();
        try {
            if (!closed
                    && !inDoubt
                    && !Objects.equals(done, saved)
                    && !saveOnAnyConnection()
                    && !(failure instanceof HaltException)) {
                throwFailure();
            }
        } finally {
            // A transaction that has outlived the stop is rolled back when its Exchange ends, and closes the store
            // then.
            if (!inTransaction) {
                store.close();
            }
            closed = true;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
