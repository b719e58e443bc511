package io.github.mssqlcdc.replica;

import org.jspecify.annotations.Nullable;

/**
 * A fact about a table or a column that the counts of a {@link Verification} do not show.
 *
 * @param reason what the remark says
 * @param table the table's name in the source. If only the replica has the table, this is the name in the replica
 * @param column the column's name in the source, or in the replica if only the replica has the column. It is null if
 *     the remark is about the whole table
 */
public record Remark(Reason reason, String table, @Nullable String column) {
    /** The lists of a verification. */
    enum Topic {
        NOT_COMPARED,
        ROUNDED,
        UNFINISHED
    }

    /** What the remark says. */
    public enum Reason {
        EXCLUDED(Topic.NOT_COMPARED, "excluded"),
        NOT_SELECTED(Topic.NOT_COMPARED, "not among the tables to verify"),
        NOT_CAPTURED(Topic.NOT_COMPARED, "not captured"),
        COMPUTED(Topic.NOT_COMPARED, "computed, and so not captured"),
        MASKED(Topic.NOT_COMPARED, "masked for the login"),
        /** The table could not be compared, for example because it has no key. The table's note gives the cause. */
        NOT_COMPARABLE(Topic.NOT_COMPARED, "could not be compared"),
        HIDDEN_ROWS(Topic.NOT_COMPARED, "rows that may be hidden from the login"),
        HISTORY(Topic.NOT_COMPARED, "the history"),
        FLAGGED_ROWS(Topic.NOT_COMPARED, "rows that are flagged as deleted"),
        ONLY_IN_REPLICA(Topic.NOT_COMPARED, "found only in the replica"),

        SEVENTH_DIGIT(Topic.ROUNDED, "the seventh digit of a second is cut off"),
        OFFSET(Topic.ROUNDED, "the instant is kept without its offset"),
        NUL(Topic.ROUNDED, "NUL becomes U+FFFD"),
        HALF_SURROGATE(Topic.ROUNDED, "U+FFFD may stand for half a surrogate pair"),
        PADDING(Topic.ROUNDED, "the padding is dropped"),
        HELD_AS_FLOAT(Topic.ROUNDED, "exact numbers are held as floats"),
        HELD_AS_TEXT(Topic.ROUNDED, "values are held as text, and sort as text"),

        NOT_CREATED(Topic.UNFINISHED, "not created yet"),
        NOT_RENAMED(Topic.UNFINISHED, "not renamed yet"),
        NEVER_COPIED(Topic.UNFINISHED, "never copied by a snapshot"),
        COPY_NEEDED(Topic.UNFINISHED, "waiting to be copied again"),
        COPY_RUNNING(Topic.UNFINISHED, "being copied"),
        LOST(Topic.UNFINISHED, "dropped or renamed by someone else");

        private final Topic topic;
        private final String description;

        Reason(Topic topic, String description) {
            this.topic = topic;
            this.description = description;
        }

        /** Returns the reason in a few words for a person. */
        public String description() {
            return description;
        }

        Topic topic() {
            return topic;
        }
    }
}
