package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.ReplicaLink;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.CheckpointCopies;
import org.jspecify.annotations.Nullable;

/**
 * Notices that one replica has gone backwards while the checkpoint has not, as after a restore or a failover. The replica gets a copy of
 * each checkpoint before the checkpoint is saved. So the copy is behind the saved checkpoint only if the replica has lost something.
 */
final class ReplicaGuard {
    private final ReplicaLink link;
    private final CheckpointCopies copies;
    // The copy as it was last read or written, and the checkpoint that the replica is known to have reached.
    private @Nullable String stored;
    private @Nullable Checkpoint confirmed;
    private boolean hasCopy;
    private Expected expected = Expected.UNKNOWN;
    private volatile boolean checked;
    private volatile boolean behind;

    ReplicaGuard(ReplicaLink link, CheckpointCopies copies) {
        this.link = link;
        this.copies = copies;
    }

    ReplicaLink link() {
        return link;
    }

    /** What the last run has left in the replica. */
    enum Expected {
        /** The checkpoint does not say. */
        UNKNOWN,
        /** If the replica has no copy, it has gone back to before that run, or is new. */
        COPY,
        /** That run committed the checkpoint with the replica's rows, and left the copy as it was. */
        STALE_COPY
    }

    synchronized void expect(Expected left) {
        expected = left;
    }

    /** Stays true until {@link #recovered}. */
    boolean isBehind() {
        return behind || link.hasLostCommits();
    }

    boolean isChecked() {
        return checked;
    }

    /**
     * Reads what the replica holds. Returns a checkpoint that the replica is sure to have reached; null if it has no copy.
     *
     * @param resumedFrom the saved checkpoint that this run began with; null for a first run
     */
    synchronized @Nullable Checkpoint check(Origin origin, @Nullable Checkpoint resumedFrom) {
        ReplicaLink.Contents contents = link.contents(origin);
        Checkpoint reached = confirmed == null ? resumedFrom : confirmed;
        stored = contents.checkpoint();
        Checkpoint copy = stored == null ? newestRelative(contents) : copies.read(stored);
        if (expected == Expected.STALE_COPY && confirmed == null) {
            copy = reached;
        }
        behind |= contents.hasLostCommits()
                || (hasCopy && stored == null)
                || (copy == null && resumedFrom != null && (expected == Expected.COPY || contents.lacksEarlierRuns()));
        hasCopy |= stored != null;
        checked = true;
        if (copy == null || reached == null) {
            return copy;
        }
        if (confirmed == null && stored != null && CheckpointCopies.isOfLaterEpoch(copy, reached)) {
            // An older checkpoint was put back after a moveTo. The replay may have set rows back to states that this
            // checkpoint has passed.
            behind = true;
            return copy;
        }
        behind |= CheckpointCopies.isBehind(copy, reached);
        // Another endpoint on the same database may have moved the copy on.
        return CheckpointCopies.isBehind(reached, copy) ? reached : copy;
    }

    private @Nullable Checkpoint newestRelative(ReplicaLink.Contents contents) {
        return contents.relatives().stream()
                .map(copies::read)
                .reduce((one, other) -> CheckpointCopies.isBehind(one, other) ? other : one)
                .orElse(null);
    }

    /** Gives the replica its copy of a checkpoint. Throws if the replica lacks something that the checkpoint has passed. */
    synchronized void confirm(Origin origin, @Nullable Checkpoint resumedFrom, Checkpoint checkpoint) {
        if (!checked) {
            check(origin, resumedFrom);
        }
        if (isBehind() || !replace(origin, checkpoint)) {
            // A write that reported an error may have landed all the same.
            check(origin, resumedFrom);
            if (isBehind() || !replace(origin, checkpoint)) {
                throw ReplicaLink.wentBackwards();
            }
        }
    }

    /** Gives the replica a checkpoint from which the consumer makes up for all that the replica has lost. */
    synchronized void restartFrom(Origin origin, Checkpoint checkpoint) {
        // The link stops knowing of the loss here, and the consumer has yet to go back.
        behind = true;
        link.forgetCommits();
        if (!replace(origin, checkpoint)) {
            throw ReplicaLink.wentBackwards();
        }
    }

    private boolean replace(Origin origin, Checkpoint checkpoint) {
        String text = copies.write(checkpoint);
        if (!link.replaceCheckpoint(origin, stored, text)) {
            return false;
        }
        stored = text;
        confirmed = checkpoint;
        hasCopy = true;
        return true;
    }

    /** The consumer has saved the checkpoint of {@link #restartFrom}. */
    void recovered() {
        behind = false;
    }
}
