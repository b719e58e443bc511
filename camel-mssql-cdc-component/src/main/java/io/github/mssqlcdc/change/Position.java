package io.github.mssqlcdc.change;

import org.jspecify.annotations.Nullable;

/**
 * A place in a database's stream of changes. Each method of capture has its own kind, and only those of one kind can be
 * compared. {@code toString()} is the text in event ids and checkpoints: it has a fixed width, and sorts as positions do.
 */
public interface Position extends Comparable<Position> {
    /** After every change of this position's commit. */
    Position endOfCommit();

    /** Before every change of this position's commit, which is the end of the one before. */
    Position beforeCommit();

    boolean endsCommit();

    boolean isInCommitOf(Position other);

    /** Its commit, for people: such as "LSN 0000002d000005880003" or "version 7". */
    String describe();

    /** What a snapshot row shows as its position, if it is read when the stream is here. */
    default Position forSnapshot() {
        return this;
    }

    /** The commit's LSN, if the method of capture has LSNs. */
    default @Nullable String lsn() {
        return null;
    }

    /** The sequence value in the transaction, if the method of capture has those. */
    default @Nullable String seqVal() {
        return null;
    }

    /** The commit's version, if the method of capture has versions. */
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
