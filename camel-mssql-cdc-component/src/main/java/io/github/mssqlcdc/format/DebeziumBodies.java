package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.Wording;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Changes as Debezium 3.4's SQL Server connector and Kafka's JsonConverter write them. Any thread may use it. */
public final class DebeziumBodies implements Bodies {
    private static final Pattern NOT_IN_TOPIC = Pattern.compile("[^a-zA-Z0-9._-]");
    // Whose format this is.
    private static final String VERSION = "3.4.0.Final";
    private static final Row.Layout VALUE =
            new Row.Layout(List.of("before", "after", "source", "transaction", "op", "ts_ms", "ts_us", "ts_ns"));
    private static final Row.Layout SOURCE = new Row.Layout(List.of(
            "version",
            "connector",
            "name",
            "ts_ms",
            "snapshot",
            "db",
            "sequence",
            "ts_us",
            "ts_ns",
            "schema",
            "table",
            "change_lsn",
            "commit_lsn",
            "event_serial_no"));

    private final boolean withSchema;
    private final String prefix;
    private final DecimalHandlingMode decimals;
    private final TimePrecisionMode times;
    private final Map<String, DebeziumTable> byTopic = new ConcurrentHashMap<>();
    private final Map<TableName, DebeziumTable> byName = new ConcurrentHashMap<>();

    public DebeziumBodies(
            boolean withSchema, String topicPrefix, DecimalHandlingMode decimals, TimePrecisionMode times) {
        this.withSchema = withSchema;
        this.prefix = topicPrefix.strip();
        this.decimals = decimals;
        this.times = times;
        if (prefix.isEmpty() || NOT_IN_TOPIC.matcher(prefix).find()) {
            throw new SetupException(
                    Wording.of("{topicPrefix} must be made of ASCII letters, digits, dots, hyphens and underscores."));
        }
    }

    @Override
    public String of(Change change) {
        ChangeRow row = change.row();
        DebeziumTable table = table(row.schema());
        boolean deletes = row.operation() == Operation.DELETE;
        ChangeRow before = deletes ? row : row.before();
        DebeziumTable.Shape shape = table.shape(before == null ? null : before.values(), deletes ? null : row.values());
        Instant now = Instant.now();
        String payload = Json.of(VALUE.of(new @Nullable Object[] {
            before == null ? null : table.image(before.values(), shape),
            deletes ? null : table.image(row.values(), shape),
            source(row),
            null,
            switch (row.operation()) {
                case INSERT -> "c";
                case DELETE -> "d";
                case SNAPSHOT -> "r";
                default -> "u";
            },
            now.toEpochMilli(),
            nanos(now) / 1000,
            nanos(now)
        }));
        return withSchema ? wrap(table.valueSchema(shape), payload) : payload;
    }

    @Override
    public DebeziumGroup of(List<Change> group) {
        return new DebeziumGroup(group.stream()
                .map(change -> new DebeziumRecord(
                        change.id(),
                        topic(change),
                        key(change),
                        of(change),
                        change.row().operation() == Operation.DELETE))
                .toList());
    }

    public String topic(Change change) {
        return table(change.row().schema()).topic();
    }

    /** Null for a table without a key. */
    public @Nullable String key(Change change) {
        DebeziumTable table = table(change.row().schema());
        Row key = table.key(change.row().values());
        return key == null ? null : withSchema ? wrap(table.keySchema(), Json.of(key)) : Json.of(key);
    }

    private static String wrap(String schema, String payload) {
        return "{\"schema\":" + schema + ",\"payload\":" + payload + "}";
    }

    private Row source(ChangeRow row) {
        boolean snapshot = row.operation() == Operation.SNAPSHOT;
        TableSchema schema = row.schema();
        String seqVal = snapshot ? null : row.position().seqVal();
        return SOURCE.of(new @Nullable Object[] {
            VERSION,
            "sqlserver",
            prefix,
            row.commitTime().toEpochMilli(),
            String.valueOf(snapshot),
            schema.database(),
            null,
            nanos(row.commitTime()) / 1000,
            nanos(row.commitTime()),
            schema.table().schema(),
            schema.table().name(),
            withColons(seqVal),
            withColons(row.position().lsn()),
            seqVal == null ? null : Integer.valueOf(row.operation() == Operation.UPDATE || row.followsDelete() ? 2 : 1)
        });
    }

    private static long nanos(Instant time) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, time);
    }

    private static @Nullable String withColons(@Nullable String lsn) {
        return lsn == null ? null : lsn.substring(0, 8) + ":" + lsn.substring(8, 16) + ":" + lsn.substring(16);
    }

    private DebeziumTable table(TableSchema schema) {
        DebeziumTable known = byName.get(schema.table());
        if (known != null && known.source().equals(schema)) {
            return known;
        }
        String topic = NOT_IN_TOPIC
                .matcher(String.join(
                        ".",
                        prefix,
                        schema.database(),
                        schema.table().schema(),
                        schema.table().name()))
                .replaceAll("_");
        DebeziumTable table = new DebeziumTable(schema, topic, decimals, times);
        TableSchema owner = byTopic.computeIfAbsent(topic, unused -> table).source();
        if (!owner.table().equals(schema.table()) && owner.objectId() != schema.objectId()) {
            throw new SetupException(Wording.of(
                    "%s and %s would share the topic %s, and their rows would merge. Read one of the two tables with an endpoint that has another {topicPrefix}.",
                    owner.table(), schema.table(), topic));
        }
        byName.put(schema.table(), table);
        return table;
    }
}
