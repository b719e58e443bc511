package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.TableSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a change does to one key.
 *
 * @param key as text
 * @param afterDelete whether the key's row was removed earlier in the batch, so that an absent value has no old one
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Write(Change change, List<String> key, @Nullable Object[] values, boolean deletes, boolean afterDelete) {
    /** An update that respells its key also removes the row of the old spelling. */
    static List<Write> allOf(TargetTable table, List<Event> events) {
        List<Write> writes = new ArrayList<>(events.size());
        for (Event event : events) {
            ChangeRow row = event.change().row();
            ChangeRow before = row.before();
            if (row.operation() == Operation.UPDATE_BEFORE) {
                continue;
            }
            Write write = new Write(
                    event.change(),
                    table.keyOf(event.values()),
                    event.values(),
                    row.operation() == Operation.DELETE,
                    false);
            if (before != null
                    && !row.schema().sameKey(before.values(), row.values())
                    && !table.keyOf(before.values()).equals(write.key)) {
                writes.add(write.deleting(table.keyOf(before.values())));
            }
            writes.add(write);
        }
        return writes;
    }

    Write deleting(List<String> otherKey) {
        return new Write(change, otherKey, values, true, false);
    }

    /** The writes of each key in order, each with the absent values that an earlier one has supplied. */
    static Collection<List<Write>> byKey(List<Write> writes, boolean softDelete) {
        Map<List<String>, List<Write>> byKey = new LinkedHashMap<>(writes.size() * 2);
        for (Write write : writes) {
            List<Write> earlier = byKey.computeIfAbsent(write.key, key -> new ArrayList<>(2));
            earlier.add(earlier.isEmpty() || write.deletes ? write : write.following(earlier, softDelete));
        }
        return byKey.values();
    }

    private Write following(List<Write> earlier, boolean softDelete) {
        if (!softDelete && earlier.get(earlier.size() - 1).deletes) {
            return new Write(change, key, values, false, true);
        }
        Write last = lastUpsert(earlier);
        if (last == null) {
            return this;
        }
        @Nullable Object[] filled = values.clone();
        for (int i = 0; i < filled.length; i++) {
            filled[i] = TableSchema.ABSENT.equals(filled[i]) ? last.values[i] : filled[i];
        }
        return new Write(change, key, filled, false, last.afterDelete);
    }

    static @Nullable Write lastUpsert(List<Write> writes) {
        for (int i = writes.size() - 1; i >= 0; i--) {
            if (!writes.get(i).deletes) {
                return writes.get(i);
            }
        }
        return null;
    }
}
