package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.checkpoint.DeliveredColumns;
import io.github.mssqlcdc.checkpoint.ExcludedColumn;
import io.github.mssqlcdc.checkpoint.Fingerprint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the server keeps the changes of one table, as it was when the catalog was read. */
public interface CaptureInstance {
    /** The gap that every method of capture can have. */
    Transition.Gap CLEANED_UP = new Transition.Gap("cleanup has removed them");

    TableSchema schema();

    List<ExcludedColumn> excludedColumns();

    /** The columns that it delivers. */
    DeliveredColumns columns();

    /** Stored columns, with the codes that this release gives those that are unchanged. */
    DeliveredColumns inPresentForm(DeliveredColumns stored);

    /** Whether a sink that has got every row with the earlier columns lacks a value, or has a stale one. It may send a statement. */
    boolean hasValuesBeyond(DeliveredColumns earlier);

    /** The names of its table's columns that it cannot deliver, and that are not excluded. */
    default List<String> uncapturedColumns() {
        return List.of();
    }

    /** Null if the catalog proves that the login sees every row of the table. It sends statements, but counts no rows. */
    @Nullable
    String whyRowsMayBeHidden();

    /** Whether the consumer itself has made it. */
    default boolean managed() {
        return false;
    }

    /** Whether the consumer has also chosen its columns and its role, and has not copied them from someone else's instance. */
    default boolean hasOwnSettings() {
        return false;
    }

    /** Tells this instance from an earlier one of the same name. */
    String identity();

    /** Whether it is the instance whose identity a checkpoint has saved. It may send statements. */
    default boolean isKnownAs(Fingerprint saved) {
        return saved.matches(identity());
    }

    /** The end of the first commit from which it holds every change. */
    Position lowWater();

    /** Whether cleanup has moved the low-water mark since the instance began. */
    boolean wasCleanedUp();

    /**
     * Whether this instance carries on where a checkpoint has left its table.
     *
     * @param saved the instance that the checkpoint names, which may be this one; null if that no longer exists
     * @param startsLater whether this one lacks changes that follow the checkpoint
     */
    Transition follow(@Nullable CaptureInstance saved, boolean startsLater);

    /** Its changes in a range, in order. It sends no statement yet. */
    ChunkReader<ChangeRow> changes(Position after, Position upTo);

    /** Begins a snapshot of its table, on one of the {@link SnapshotConnections}. An earlier snapshot on that cannot be read any further. */
    TableSnapshot snapshot(int connection);

    /** It holds every change after this position. */
    default Position completeAfter() {
        return lowWater().beforeCommit();
    }

    /** How a table gets from a checkpoint's instance to the present one. */
    sealed interface Transition {
        Transition NONE = new None();

        /** It is the same instance, with nothing missing. */
        record None() implements Transition {}

        /** A newer instance takes over, with nothing missing. The message is for the log. */
        record Switch(String message) implements Transition {}

        /** Changes are missing, for this reason. */
        record Gap(String cause) implements Transition {}
    }
}
