package io.github.mssqlcdc.format;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.ValueText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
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
    private static final int TYPICAL_LENGTH = 768;

    // A schema is replaced when its table is altered.
    private final Map<Integer, Table> tables = new ConcurrentHashMap<>();
    private volatile Commit commit = new Commit(Instant.EPOCH, "");

    /** @param fields each column's name, with its quotes and its colon */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Table(TableSchema schema, String place, String[] fields, int[] all, int[] key, int[] partition) {
        static Table of(TableSchema schema) {
            return new Table(
                    schema,
                    "\",\"database\":" + Json.of(schema.database()) + ",\"schema\":"
                            + Json.of(schema.table().schema()) + ",\"table\":"
                            + Json.of(schema.table().name()) + ",\"lsn\":",
                    schema.columns().stream()
                            .map(column -> Json.of(column.name()) + ":")
                            .toArray(String[]::new),
                    IntStream.range(0, schema.columns().size()).toArray(),
                    schema.keyIndexes(),
                    schema.partitionIndexes());
        }
    }

    private record Commit(Instant time, String text) {}

    @Override
    public String of(Change change) {
        return append(new StringBuilder(TYPICAL_LENGTH), change).toString();
    }

    @Override
    public String of(List<Change> group) {
        StringBuilder json = new StringBuilder().append('[');
        for (Change change : group) {
            append(json.length() > 1 ? json.append(',') : json, change);
        }
        return json.append(']').toString();
    }

    private StringBuilder append(StringBuilder json, Change change) {
        ChangeRow row = change.row();
        Table table = table(row.schema());
        Position position = row.position();
        json.append("{\"id\":\"")
                .append(change.id())
                .append("\",\"operation\":\"")
                .append(row.operation().name())
                .append(table.place);
        plain(json, position.lsn());
        plain(json.append(",\"seqVal\":"), position.seqVal());
        if (position.version() != null) {
            json.append(",\"version\":").append(position.version());
        }
        json.append(commitTime(row.commitTime())).append(change.lastInTransaction());
        boolean isRow = !row.operation().isMarker();
        object(json.append(",\"key\":"), table, table.key, isRow && table.key.length > 0 ? row.values() : null);
        if (isRow && table.partition.length > 0) {
            object(json.append(",\"partition\":"), table, table.partition, row.values());
        }
        boolean oldRow = row.operation().showsOldRow();
        ChangeRow before = oldRow ? row : row.before();
        object(json.append(",\"before\":"), table, table.all, before == null ? null : before.values());
        object(json.append(",\"after\":"), table, table.all, oldRow ? null : row.values());
        changedColumns(json.append(",\"changedColumns\":"), table, row.mask());
        return json.append('}');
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
            last = new Commit(time, ",\"commitTime\":\"" + time + "\",\"lastInTransaction\":");
            commit = last;
        }
        return last.text;
    }

    private static void changedColumns(StringBuilder json, Table table, byte @Nullable [] mask) {
        if (mask == null) {
            json.append("null");
            return;
        }
        int start = json.append('[').length();
        for (int i = 0; i < table.fields.length; i++) {
            if (table.schema.changed(mask, i)) {
                (json.length() > start ? json.append(',') : json)
                        .append(table.fields[i])
                        .setLength(json.length() - 1);
            }
        }
        json.append(']');
    }

    private static void object(StringBuilder json, Table table, int[] columns, @Nullable Object @Nullable [] values) {
        if (values == null) {
            json.append("null");
            return;
        }
        int start = json.append('{').length();
        for (int column : columns) {
            if (!TableSchema.ABSENT.equals(values[column])) {
                value((json.length() > start ? json.append(',') : json).append(table.fields[column]), values[column]);
            }
        }
        json.append('}');
    }

    private static void value(StringBuilder json, @Nullable Object value) {
        if (value instanceof String text) {
            text(json, text);
        } else if (value instanceof Integer number) {
            json.append(number.intValue());
        } else if (value instanceof BigDecimal number) {
            json.append(number.toPlainString());
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            json.append(value);
        } else if (value instanceof LocalDateTime time) {
            ValueText.append(json.append('"'), time).append('"');
        } else {
            plain(
                    json,
                    value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : ValueText.of(value));
        }
    }

    private static void text(StringBuilder json, String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c == '"' || c == '\\') {
                JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
                json.append('"');
                return;
            }
        }
        plain(json, text);
    }

    /** Text that needs no escape. */
    private static void plain(StringBuilder json, @Nullable String text) {
        if (text == null) {
            json.append("null");
        } else {
            json.append('"').append(text).append('"');
        }
    }
}
