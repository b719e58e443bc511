package io.github.mssqlcdc.replica;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of comparing a replica with its source.
 *
 * @param tables the result for each table, in the order of the source's catalog
 * @param notCompared the tables, columns and rows that were left out
 * @param rounded the columns whose values the replica cannot hold exactly. These columns were compared after rounding
 * @param unfinished the tables and columns that the replica has not created, copied or renamed yet
 */
public record Verification(
        List<Table> tables, List<Remark> notCompared, List<Remark> rounded, List<Remark> unfinished) {
    /** What can be wrong with a row. */
    public enum Kind {
        /** The row is in the source, but not in the replica. */
        MISSING,
        /** The row is in the replica, but not in the source. */
        EXTRA,
        /** The row has different values in the source and in the replica. */
        DIFFERING,
        /** The row is not equal yet, but a change or a snapshot may still correct the row. */
        UNDECIDED
    }

    /**
     * A row that is not equal.
     *
     * @param kind what is wrong with the row
     * @param key the row's key columns, with their values as the replica prints them
     */
    public record Example(Kind kind, Map<String, String> key) {
        /** Returns only the kind, so that the values of a key do not reach a log. */
        @Override
        public String toString() {
            return kind.name();
        }
    }

    /**
     * The result for one table.
     *
     * @param rows the number of rows that the source table had
     * @param examples the first ten rows of each {@link Kind}
     * @param note the reason why the table is not equal, apart from its wrong rows. The note is null if there is no
     *     such reason
     */
    public record Table(
            String name,
            long rows,
            long missing,
            long extra,
            long differing,
            long undecided,
            List<Example> examples,
            @Nullable String note) {
        /** Returns whether at least one row is proven wrong. */
        public boolean differs() {
            return missing + extra + differing > 0;
        }

        /** Returns whether everything that was compared is proven equal, and the table has no note. */
        public boolean isEqual() {
            return !differs() && undecided == 0 && note == null;
        }
    }

    /** Returns whether at least one row is proven wrong. */
    public boolean differs() {
        return tables.stream().anyMatch(Table::differs);
    }

    /** Returns whether all {@link #tables()} are equal. The result does not cover {@link #notCompared()}. */
    public boolean isEqual() {
        return tables.stream().allMatch(Table::isEqual);
    }

    /** Returns whether nothing was left out, rounded or unfinished. */
    public boolean isComplete() {
        return notCompared.isEmpty() && rounded.isEmpty() && unfinished.isEmpty();
    }
}
