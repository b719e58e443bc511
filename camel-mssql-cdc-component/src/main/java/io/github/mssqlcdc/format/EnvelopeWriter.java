package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.ValueText;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the JSON of {@link Envelope} straight from a change's arrays, with what a table's or a commit's changes share encoded once.
 * Any thread may use it.
 */
public final class EnvelopeWriter implements Bodies {
    // A schema is replaced when its table is altered.
    private final Map<Integer, Table> tables = new ConcurrentHashMap<>();
    private volatile Commit commit = new Commit(Instant.EPOCH, "");

    /** @param names each column's, in its quotes */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Table(TableSchema schema, String place, String[] names, int[] all, int[] key, int[] partition) {
        static Table of(TableSchema schema) {
            return new Table(
                    schema,
                    "\",\"database\":" + Json.of(schema.database()) + ",\"schema\":"
                            + Json.of(schema.table().schema()) + ",\"table\":"
                            + Json.of(schema.table().name()) + ",\"lsn\":",
                    schema.columns().stream()
                            .map(column -> Json.of(column.name()))
                            .toArray(String[]::new),
                    IntStream.range(0, schema.columns().size()).toArray(),
                    schema.keyIndexes(),
                    schema.partitionIndexes());
        }
    }

    private record Commit(Instant time, String text) {}

    @Override
    public String of(Change change) {
        return append(new JsonText(), change).toString();
    }

    @Override
    public String of(List<Change> group) {
        JsonText json = new JsonText().raw('[');
        for (Change change : group) {
            append(json, change).raw(',');
        }
        return json.close(']').toString();
    }

    private JsonText append(JsonText json, Change change) {
        ChangeRow row = change.row();
        Table table = table(row.schema());
        Position position = row.position();
        json.raw("{\"id\":\"")
                .raw(change.id())
                .raw("\",\"operation\":\"")
                .raw(row.operation().name());
        json.raw(table.place).quoted(position.lsn()).raw(",\"seqVal\":").quoted(position.seqVal());
        if (position.version() != null) {
            json.raw(",\"version\":").number(position.version());
        }
        json.raw(commitTime(row.commitTime())).raw(change.lastInTransaction() ? "true" : "false");
        boolean isRow = !row.operation().isMarker();
        object(json.raw(",\"key\":"), table, table.key, isRow && table.key.length > 0 ? row.values() : null);
        if (isRow && table.partition.length > 0) {
            object(json.raw(",\"partition\":"), table, table.partition, row.values());
        }
        boolean oldRow = row.operation().showsOldRow();
        ChangeRow before = oldRow ? row : row.before();
        object(json.raw(",\"before\":"), table, table.all, before == null ? null : before.values());
        object(json.raw(",\"after\":"), table, table.all, oldRow ? null : row.values());
        changedColumns(json.raw(",\"changedColumns\":"), table, row.mask());
        return json.raw('}');
    }

    private Table table(TableSchema schema) {
        Table known = tables.get(schema.objectId());
        if (known == null || !known.schema.equals(schema)) {
            known = Table.of(schema);
            tables.put(schema.objectId(), known);
        }
        return known;
    }

    private String commitTime(Instant time) {
        Commit last = commit;
        if (!last.time.equals(time) || last.text.isEmpty()) {
            last = new Commit(time, ",\"commitTime\":\"" + ValueText.ofCommitTime(time) + "\",\"lastInTransaction\":");
            commit = last;
        }
        return last.text;
    }

    private static void changedColumns(JsonText json, Table table, byte @Nullable [] mask) {
        if (mask == null) {
            json.raw("null");
            return;
        }
        json.raw('[');
        for (int i = 0; i < table.names.length; i++) {
            if (table.schema.changed(mask, i)) {
                json.raw(table.names[i]).raw(',');
            }
        }
        json.close(']');
    }

    private static void object(JsonText json, Table table, int[] columns, @Nullable Object @Nullable [] values) {
        if (values == null) {
            json.raw("null");
            return;
        }
        json.raw('{');
        for (int column : columns) {
            if (!TableSchema.ABSENT.equals(values[column])) {
                value(json.raw(table.names[column]).raw(':'), values[column]).raw(',');
            }
        }
        json.close('}');
    }

    private static JsonText value(JsonText json, @Nullable Object value) {
        if (value == null) {
            return json.raw("null");
        }
        if (value instanceof Integer || value instanceof Long) {
            return json.number(((Number) value).longValue());
        }
        if (value instanceof String text) {
            return json.string(text);
        }
        String text = value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : ValueText.of(value);
        return value instanceof Number || value instanceof Boolean ? json.raw(text) : json.quoted(text);
    }
}
