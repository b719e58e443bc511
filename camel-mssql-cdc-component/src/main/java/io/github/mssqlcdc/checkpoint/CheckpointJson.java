package io.github.mssqlcdc.checkpoint;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The checkpoint as one line of JSON that ends in its own checksum. docs/checkpoint-format.md describes it. */
final class CheckpointJson {
    static final int FORMAT = 3;

    // ASCII survives any connection's and any editor's character set.
    private static final JsonMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    private static final String CHECKSUM = ",\"crc32\":\"";

    private CheckpointJson() {}

    /** A checkpoint, and the run that wrote it if that has not handed it back. */
    record Stored(Checkpoint checkpoint, @Nullable String owner) {}

    static String write(Checkpoint checkpoint, @Nullable String owner) {
        DatabaseIdentity identity = checkpoint.identity();
        ObjectNode json = JSON.createObjectNode()
                .put("format", FORMAT)
                .put("epoch", checkpoint.epoch().text())
                .put("method", identity.method());
        put(json, "database", identity.database());
        put(json, "family", identity.family());
        put(json, "fork", identity.fork());
        json.put("position", checkpoint.position().toString());
        LastCommit commit = checkpoint.lastCommit();
        if (commit != null) {
            json.put("lastCommitLsn", commit.lsn())
                    .put("lastCommitTime", commit.time().toString());
        }
        json.put("snapshotRun", checkpoint.snapshotRun());
        SnapshotCursor cursor = checkpoint.cursor();
        if (cursor != null) {
            json.put("cursorTable", cursor.table()).put("cursorRows", cursor.rows());
            cursor.key().forEach(json.putArray("cursorKey")::add);
        }
        ArrayNode tables = json.putArray("tables");
        checkpoint.tables().forEach(table -> put(tables.addObject(), table));
        if (!checkpoint.excludedTables().isEmpty()) {
            ArrayNode excluded = json.putArray("excludedTables");
            checkpoint.excludedTables().forEach(table -> put(excluded.addObject(), table));
        }
        if (checkpoint.replicas() != null) {
            checkpoint.replicas().forEach(json.putArray("replicas")::add);
        }
        if (owner != null) {
            json.put("owner", owner);
        }
        try {
            String text = JSON.writeValueAsString(json);
            return sealed(text.substring(0, text.length() - 1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void put(ObjectNode json, TableState table) {
        json.put("id", table.id());
        put(json, "name", table.name());
        json.put("membership", table.membership().name());
        put(json, "instance", table.instance());
        if (table.ownSettings()) {
            json.put("ownSettings", true);
        }
        put(json, "joinedAt", table.joinedAt());
        json.put("copy", table.snapshot().name());
        DeliveredColumns columns = table.columns();
        if (columns != null) {
            put(json, "columns", columns.present());
            if (!columns.former().isEmpty()) {
                json.put("formerColumns", columns.former());
            }
        }
        if (!table.excluded().isEmpty()) {
            ArrayNode excluded = json.putArray("excluded");
            table.excluded().forEach(column -> put(excluded.addObject(), column));
        }
    }

    private static void put(ObjectNode json, ExcludedColumn column) {
        put(json.put("id", column.id()), "name", column.name());
        put(json, "renamedTo", column.renamedTo());
        if (column.dropped()) {
            json.put("dropped", true);
        }
    }

    private static void put(ObjectNode json, ExcludedTable table) {
        put(json.put("id", table.id()), "name", table.name());
        put(json, "renamedTo", table.renamedTo());
        json.put("state", table.state().name());
    }

    /** Only a replica's copy of a checkpoint that is spelled out in keys has a fact without its text. */
    private static void put(ObjectNode json, String field, @Nullable Fingerprint fact) {
        if (fact != null && fact.text() == null) {
            json.put(field, fact.hash());
        } else if (fact != null) {
            json.put(field, fact.text());
        }
    }

    private static String sealed(String unclosed) {
        return unclosed + CHECKSUM + Checksum.hex(unclosed) + "\"}";
    }

    static Stored read(String text, String place, CaptureMethods methods) {
        try {
            JsonNode json = JSON.readTree(text);
            if (json.required("format").asLong() > FORMAT) {
                throw CheckpointErrors.newer(place, json.get("format").asLong());
            }
            if (!text.equals(sealed(text.substring(0, Math.max(0, text.lastIndexOf(CHECKSUM)))))) {
                throw CheckpointErrors.damaged(place, "its checksum is wrong");
            }
            return new Stored(checkpoint(json, methods), json.path("owner").textValue());
        } catch (IOException | IllegalArgumentException | DateTimeException e) {
            // The parser's message would quote the record, which can hold a row's key.
            throw CheckpointErrors.damaged(place, "it is not a whole checkpoint record");
        }
    }

    private static Checkpoint checkpoint(JsonNode json, CaptureMethods methods) {
        String method = text(json, "method");
        return new Checkpoint(
                new Epoch(text(json, "epoch")),
                new DatabaseIdentity(method, requiredFact(json, "database"), fact(json, "family"), fact(json, "fork")),
                methods.parse(method, text(json, "position")),
                json.has("lastCommitLsn")
                        ? new LastCommit(text(json, "lastCommitLsn"), LocalDateTime.parse(text(json, "lastCommitTime")))
                        : null,
                items(json, "tables").map(CheckpointJson::table).toList(),
                json.has("excludedTables")
                        ? items(json, "excludedTables")
                                .map(CheckpointJson::excludedTable)
                                .toList()
                        : List.of(),
                json.required("snapshotRun").asInt(),
                json.has("cursorTable")
                        ? new SnapshotCursor(
                                json.get("cursorTable").asInt(),
                                json.required("cursorRows").asLong(),
                                items(json, "cursorKey").map(JsonNode::asText).toList())
                        : null,
                json.has("replicas")
                        ? items(json, "replicas").map(JsonNode::asText).toList()
                        : null);
    }

    private static TableState table(JsonNode json) {
        return new TableState(
                json.required("id").asInt(),
                requiredFact(json, "name"),
                TableState.Membership.valueOf(text(json, "membership")),
                requiredFact(json, "instance"),
                json.path("ownSettings").asBoolean(),
                fact(json, "joinedAt"),
                TableState.PendingSnapshot.valueOf(text(json, "copy")),
                json.has("excluded")
                        ? items(json, "excluded")
                                .map(CheckpointJson::excludedColumn)
                                .toList()
                        : List.of(),
                json.has("columns")
                        ? new DeliveredColumns(
                                requiredFact(json, "columns"),
                                json.path("formerColumns").asText())
                        : null);
    }

    private static ExcludedColumn excludedColumn(JsonNode json) {
        return new ExcludedColumn(
                json.required("id").asInt(),
                requiredFact(json, "name"),
                fact(json, "renamedTo"),
                json.path("dropped").asBoolean());
    }

    private static ExcludedTable excludedTable(JsonNode json) {
        return new ExcludedTable(
                json.required("id").asInt(),
                requiredFact(json, "name"),
                fact(json, "renamedTo"),
                ExcludedTable.State.valueOf(text(json, "state")));
    }

    private static String text(JsonNode json, String field) {
        return json.required(field).asText();
    }

    private static Stream<JsonNode> items(JsonNode json, String field) {
        return StreamSupport.stream(json.required(field).spliterator(), false);
    }

    private static @Nullable Fingerprint fact(JsonNode json, String field) {
        return json.has(field) ? requiredFact(json, field) : null;
    }

    private static Fingerprint requiredFact(JsonNode json, String field) {
        JsonNode value = json.required(field);
        return value.isInt() ? new Fingerprint(value.asInt(), null) : Fingerprint.of(value.asText());
    }
}
