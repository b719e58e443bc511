package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.DatabaseIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A database, read by one method of capture. One thread at a time may use it. A call that fails throws
 * {@code UnavailableException} or {@code SetupException}, and no call leaves a result or a transaction open.
 */
public interface Source extends AutoCloseable {
    /** Who the database is. Fails if it cannot be a source at all. */
    DatabaseIdentity identity();

    /** Takes over what an earlier run knew of the tables. Call it before the first catalog is read. */
    void resume(Checkpoint saved);

    /** Forgets the ids that a restore of the database has taken back. Throws if a column may or may not be an excluded one. */
    void afterRestore(Checkpoint before);

    /** Whether this method of capture reports deletes. */
    default boolean seesDeletes() {
        return true;
    }

    /** What this method of capture cannot see, as a sentence for the log; empty if there is nothing. */
    default String blindSpot() {
        return "";
    }

    /**
     * Sets capture up for the tables as they are now, if the endpoint may. Call it before the first catalog is read, and every few seconds.
     *
     * @param saved what a restart would go on from; without it, nothing is removed
     */
    default void maintain(@Nullable Checkpoint saved) {}

    /** Whether {@link #maintain} has put something off until a later checkpoint is saved. A job has not caught up before that is done. */
    default boolean awaitsMaintenance() {
        return false;
    }

    /** The endpoint's tables as they are now. The first call that succeeds has checked that all can be read. */
    default Catalog catalog() {
        return catalog(null);
    }

    /** Likewise, but throws if the server has not got as far as a position. What was just read from it may then be incomplete. */
    Catalog catalog(@Nullable Position reached);

    /** The preflight of a start, with all that it finds. It writes nothing. */
    Inspection inspect();

    /** The database's tables that a catalog does not read, as far as the login can see them. */
    List<UnreadTable> unreadTables(Catalog read);

    /** Turns true once all that is committed by now is at or below {@link #newest()}. Asking it sends statements. */
    default BooleanSupplier untilCaptured() {
        return () -> true;
    }

    /** How long capture takes, by the server's own account; null if it gives none. */
    default @Nullable Duration reportedDelay() {
        return null;
    }

    /** Whether a catalog still holds for these tables, low-water marks included. It throws as the catalog would. */
    boolean areUnchanged(Catalog known, Set<Integer> tableIds, Position reached);

    /** The least time that a statement has taken. */
    Duration roundTrip();

    SnapshotConnections snapshotConnections();

    /** Before any change. */
    Position beginning();

    /** The end of the newest commit whose changes can be read in whole. */
    Position newest();

    /** A bound below which every row that has changed is found. Where only its last change is kept, that can pass {@link #newest()} at any time. */
    default Position latestPossible() {
        return newest();
    }

    /** Those of the instances that have a change in this range, each with a position before its first. */
    Map<CaptureInstance, Position> withChanges(List<CaptureInstance> instances, Position after, Position upTo);

    /**
     * Checks that the server still has the history that a checkpoint was read from.
     *
     * @param moved false if nothing has been committed since the last check
     */
    History checkHistory(Checkpoint checkpoint, Position newest, boolean moved);

    /** After a restore, a position before all that has been committed since. */
    Position restorePoint(Checkpoint checkpoint, Position newest);

    /** Adds to a new checkpoint what will reveal a restore, if the method of capture needs more than the position. */
    default Checkpoint withHistory(Checkpoint checkpoint, Position newest) {
        return checkpoint;
    }

    /** When a position's commit was made; null if the server does not say. */
    default @Nullable Instant commitTime(Position position) {
        return null;
    }

    /**
     * How the server's own capture and cleanup are doing. Call at each look at the newest position.
     *
     * @param catalog null unless it is time for the checks that cost statements
     */
    CaptureStatus observe(Checkpoint checkpoint, Position newest, @Nullable Catalog catalog);

    /** May be called from any thread. It cuts a running statement short. */
    @Override
    void close();

    /**
     * What a check of the history has found.
     *
     * @param checkpoint brought up to date for the next check
     * @param restored what shows that the database was restored; null if it was not
     */
    record History(Checkpoint checkpoint, @Nullable String restored) {}
}
