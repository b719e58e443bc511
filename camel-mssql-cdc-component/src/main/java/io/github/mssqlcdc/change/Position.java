package io.github.mssqlcdc.change;

import org.jspecify.annotations.Nullable;

/**
 * A place in a database's stream of changes. Each capture method has its own kind of position, and only positions of
 * the same kind can be compared.
 *
 * <p>{@code toString()} returns the text that event ids and checkpoints contain. The text has a fixed width, and sorts
 * in the same order as the positions.
 */
public interface Position extends Comparable<Position> {
    /** Returns the position after all changes of this position's commit. */
    Position endOfCommit();

    /** Returns the position before all changes of this position's commit. The previous commit ends there. */
    Position beforeCommit();

    boolean endsCommit();

    boolean isInCommitOf(Position other);

    /** Describes the commit for a person, such as "LSN 0000002d000005880003" or "version 7". */
    String describe();

    /** Returns the position that a snapshot row gets if the row is read while the stream is at this position. */
    default Position forSnapshot() {
        return this;
    }

    /** Returns the commit's LSN, or null if the capture method has no LSNs. */
    default @Nullable String lsn() {
        return null;
    }

    /** Returns the change's sequence value in its transaction, or null if the capture method has no sequence values. */
    default @Nullable String seqVal() {
        return null;
    }

    /** Returns the commit's version, or null if the capture method has no versions. */
    default @Nullable Long version() {
        return null;
    }

    default boolean isAfter(Position other) {
        return compareTo(other) > 0;
    }

    default Position min(Position other) {
        return isAfter(other) ? other : this;
    }

    default Position max(Position other) {
        return isAfter(other) ? this : other;
    }
}
