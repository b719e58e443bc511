package io.github.mssqlcdc.change;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Internal. What one run of a consumer asks of a replica. Any thread may call it, and a call that has thrown is made again. */
public interface ReplicaLink {
    /**
     * What the replica holds of a consumer.
     *
     * @param checkpoint the copy of the consumer's checkpoint; null if the replica has no copy
     * @param relatives the copies that this checkpoint has left under other names, as before its file was moved
     * @param hasLostCommits whether a commit that this link has made or seen is gone
     * @param lacksEarlierRuns whether the replica has nothing of what this consumer may have delivered before, and no review would notice
     */
    record Contents(
            @Nullable String checkpoint, List<String> relatives, boolean hasLostCommits, boolean lacksEarlierRuns) {}

    Contents contents(Origin origin);

    /** Replaces the copy of the checkpoint. Returns false, and changes nothing, if the copy is another or a commit is gone. */
    boolean replaceCheckpoint(Origin origin, @Nullable String expected, String next);

    /** Whether a write has found that a commit is gone. The link then refuses all writes until {@link #forgetCommits()}. */
    boolean hasLostCommits();

    /** The error of a write or a save that finds the replica behind. */
    static UnavailableException wentBackwards() {
        return new UnavailableException("The replica has lost changes that it had committed, as after a restore or a"
                + " failover. The consumer brings the replica up to date.");
    }

    /** The consumer has gone back far enough, so what the replica stores now is the truth. */
    void forgetCommits();

    /**
     * Follows the source's names and columns, and looks for tables that are lost or incomplete.
     *
     * @param settled the ids of the tables that the consumer reads, and that await no snapshot
     * @return the ids of the settled tables that must be copied again
     */
    Set<Integer> review(Origin origin, Set<Integer> settled);

    /** Whether a write has found a table that must be copied again. */
    boolean needsReview();

    /** Called in order with the changes, also for a table whose rows the route keeps from the replica. */
    void onSnapshotBoundary(Origin origin, SnapshotBoundary boundary);

    /** The route has filtered these rows of a snapshot out, or has handled their failure. The source still has them. */
    void keepFromSweep(Origin origin, List<Change> rows);
}
