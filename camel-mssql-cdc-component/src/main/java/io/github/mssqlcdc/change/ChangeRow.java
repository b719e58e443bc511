package io.github.mssqlcdc.change;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one row, as it was read.
 *
 * @param values the row after the change or, if the operation shows the old row, before it
 * @param before the old row of an update
 * @param mask the update mask of an update
 * @param followsDelete whether it is the insert of an update that is stored as a delete and an insert
 */
@SuppressWarnings(
        "ArrayRecordComponent") // Compared only with itself, and copies would cost a change most of its speed.
public record ChangeRow(
        TableSchema schema,
        Operation operation,
        Position position,
        Instant commitTime,
        @Nullable Object[] values,
        @Nullable ChangeRow before,
        byte @Nullable [] mask,
        boolean followsDelete) {

    /** A row that is no update. */
    public ChangeRow(
            TableSchema schema, Operation operation, Position position, Instant commitTime, @Nullable Object[] values) {
        this(schema, operation, position, commitTime, values, null, null, false);
    }

    public Row columns() {
        return schema.row(values);
    }

    public @Nullable Row columnsBefore() {
        return before == null ? null : before.columns();
    }

    public @Nullable List<String> changedColumns() {
        return mask == null ? null : schema.changedColumns(mask);
    }

    /** Null for a table without a key, and for a marker. */
    public @Nullable Row key() {
        return operation.isMarker() ? null : schema.key(values);
    }

    /** Null unless the endpoint partitions by columns of this table. */
    public @Nullable Row partition() {
        return operation.isMarker() ? null : schema.partition(values);
    }

    /** Null if it was read whole. */
    public @Nullable OversizedValue oversized() {
        OversizedValue own = OversizedValue.in(values);
        return own != null || before == null ? own : before.oversized();
    }

    /** Roughly the heap that it takes. */
    public long weight() {
        return TableSchema.weigh(values) + (before == null ? 0 : before.weight());
    }

    /** Says which change this is, and nothing of the row's values. */
    @Override
    public String toString() {
        String seqVal = position.seqVal();
        return operation + " of " + schema.table() + " at " + position.describe()
                + (seqVal == null ? "" : ", seqval " + seqVal);
    }
}
