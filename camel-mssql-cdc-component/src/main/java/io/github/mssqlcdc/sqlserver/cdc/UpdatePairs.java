package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.TableSchema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one update of its two rows in a change table, which a page may have parted. */
final class UpdatePairs {
    private @Nullable ChangeRow before;

    List<ChangeRow> pair(List<ChangeRow> rows) {
        List<ChangeRow> paired = new ArrayList<>(rows.size());
        for (ChangeRow row : rows) {
            ChangeRow old = before;
            before = row.operation() == Operation.UPDATE_BEFORE ? row : null;
            if (old != null && row.operation() == Operation.UPDATE && row.mask() != null) {
                addUpdate(old, row, row.mask(), paired);
            } else if (before == null) {
                paired.add(row);
            }
        }
        return paired;
    }

    private static void addUpdate(ChangeRow old, ChangeRow row, byte[] mask, List<ChangeRow> paired) {
        TableSchema schema = row.schema();
        @Nullable Object[] oldValues = old.values();
        // The server leaves an unchanged (max) column out of the before-image.
        for (int i = 0; i < oldValues.length; i++) {
            if (oldValues[i] == null && !schema.changed(mask, i)) {
                oldValues[i] = row.values()[i];
            }
        }
        if (schema.sameKey(oldValues, row.values()) || old.oversized() != null || row.oversized() != null) {
            paired.add(new ChangeRow(
                    schema, Operation.UPDATE, row.position(), row.commitTime(), row.values(), old, mask, false));
        } else {
            // Most key updates are stored as a delete and an insert. One that is not would leave the old key in a sink.
            paired.add(new ChangeRow(schema, Operation.DELETE, old.position(), old.commitTime(), oldValues));
            paired.add(new ChangeRow(
                    schema, Operation.INSERT, row.position(), row.commitTime(), row.values(), null, null, true));
        }
    }
}
