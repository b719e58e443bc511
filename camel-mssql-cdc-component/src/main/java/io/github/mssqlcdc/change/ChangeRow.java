package io.github.mssqlcdc.change;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one row, as the consumer read it from the server.
 *
 * @param values the row's values after the change. For DELETE and UPDATE_BEFORE, they are the values before the change
 * @param before the row before an update, or null
 * @param mask SQL Server's bit mask of the columns that an update changed, or null
 * @param followsDelete whether this change is the insert of an update that the server stores as a delete and an insert
 */
@SuppressWarnings({
    "ArrayRecordComponent", // Compared only with itself, and copies would cost a change most of its speed.
    "InvalidBlockTag" // Error Prone does not know Javadoc's hidden tag.
})
public record ChangeRow(
        TableSchema schema,
        Operation operation,
        Position position,
        Instant commitTime,
        @Nullable Object[] values,
        @Nullable ChangeRow before,
        byte @Nullable [] mask,
        boolean followsDelete) {

    /** Makes a change that is not an update. */
    public ChangeRow(
            TableSchema schema, Operation operation, Position position, Instant commitTime, @Nullable Object[] values) {
        this(schema, operation, position, commitTime, values, null, null, false);
    }

    /** Returns the row's values by column name. */
    public Row columns() {
        return schema.row(values);
    }

    public @Nullable Row columnsBefore() {
        return before == null ? null : before.columns();
    }

    public @Nullable List<String> changedColumns() {
        return mask == null ? null : schema.changedColumns(mask);
    }

    /** Returns the values of the key columns. The result is null for a marker, and for a table without a key. */
    public @Nullable Row key() {
        return operation.isMarker() ? null : schema.key(values);
    }

    /**
     * Returns the values of the {@code partitionBy} columns. The result is null if the option does not apply to this
     * table.
     */
    public @Nullable Row partition() {
        return operation.isMarker() ? null : schema.partition(values);
    }

    /**
     * Null if it was read whole.
     *
     * @hidden
     */
    public @Nullable OversizedValue oversized() {
        OversizedValue own = OversizedValue.in(values);
        return own != null || before == null ? own : before.oversized();
    }

    /**
     * Roughly the heap that it takes.
     *
     * @hidden
     */
    public long weight() {
        return TableSchema.weigh(values) + (before == null ? 0 : before.weight());
    }

    /** Identifies the change without showing the row's values. */
    @Override
    public String toString() {
        String seqVal = position.seqVal();
        return operation + " of " + schema.table() + " at " + position.describe()
                + (seqVal == null ? "" : ", seqval " + seqVal);
    }
}
