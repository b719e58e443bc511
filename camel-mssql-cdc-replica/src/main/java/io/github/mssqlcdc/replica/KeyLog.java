package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.TableSchema;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each key's last event id and spelling, for the two cases that need them. In lanes, changes overtake each other, so no single mark
 * tells what has been written. And Change Tracking reports a key that was respelled, as from abc to ABC, without its old spelling.
 */
final class KeyLog {
    private static final TargetType ID = TargetType.of(TargetType.Kind.UUID);
    private static final Pattern ACCENTS = Pattern.compile("[\\u0300-\\u036F]");

    private final Sql sql;
    private final Names names;
    private final TargetTable table;

    /** @param spelling the key's parts in Base64; null once its row is deleted */
    private record Entry(
            String id, String eventId, @Nullable String spelling) {}

    KeyLog(Sql sql, Names names, TargetTable table) {
        this.sql = sql;
        this.names = names;
        this.table = table;
    }

    static void createTable(Sql sql, Names names) {
        sql.update("CREATE TABLE IF NOT EXISTS " + names.own("keys")
                + " (id uuid PRIMARY KEY, event_id text NOT NULL, spelling text)");
    }

    /** Leaves out what has been written, and adds the deletes of former spellings. */
    List<Write> apply(List<Write> writes, boolean ordered) {
        boolean respells =
                table.source().captureInstance() == null && table.key().stream().anyMatch(TargetTable.Column::isText);
        if ((ordered && !respells) || writes.isEmpty()) {
            return writes;
        }
        List<String> ids =
                writes.stream().map(write -> idOf(write.key(), respells)).toList();
        Map<String, Entry> entries = read(ids);
        List<Write> due = new ArrayList<>();
        for (int i = 0; i < writes.size(); i++) {
            Write write = writes.get(i);
            String eventId = write.change().id();
            Entry last = entries.get(ids.get(i));
            if (!ordered
                    && last != null
                    && eventId.compareTo(last.eventId) <= 0
                    && Progress.epochOf(eventId).equals(Progress.epochOf(last.eventId))) {
                continue;
            }
            String spelling = respells ? encode(write.key()) : null;
            if (last != null && last.spelling != null && !last.spelling.equals(spelling)) {
                due.add(write.deleting(decode(last.spelling)));
            }
            due.add(write);
            entries.put(ids.get(i), new Entry(ids.get(i), eventId, write.deletes() ? null : spelling));
        }
        write(List.copyOf(entries.values()));
        return due;
    }

    private Map<String, Entry> read(List<String> ids) {
        Input<String> input = new Input<>(sql.dialect(), ids);
        String id = input.add(ID, text -> text);
        Map<String, Entry> entries = new HashMap<>();
        sql.list(
                        "SELECT k.id, k.event_id, k.spelling FROM " + input.table() + " JOIN " + names.own("keys")
                                + " AS k ON k.id = " + id,
                        row -> new Entry(row.getString(1), row.getString(2), row.getString(3)),
                        input.parameters())
                .forEach(entry -> entries.put(entry.id, entry));
        return entries;
    }

    private void write(List<Entry> entries) {
        Input<Entry> input = new Input<>(sql.dialect(), entries);
        input.add(ID, Entry::id);
        input.add(TargetType.TEXT, Entry::eventId);
        input.add(TargetType.TEXT, Entry::spelling);
        sql.update(
                "INSERT INTO " + names.own("keys") + " SELECT * FROM " + input.table()
                        + " ON CONFLICT (id) DO UPDATE SET event_id = excluded.event_id, spelling = excluded.spelling",
                input.parameters());
    }

    /** By the table's object id, which outlasts a rename. */
    private String idOf(List<String> key, boolean folds) {
        TableSchema source = table.source();
        List<String> parts = new ArrayList<>(List.of(
                source.database(),
                String.valueOf(source.objectId()),
                String.valueOf(names.options().getSchema())));
        for (int i = 0; i < key.size(); i++) {
            TargetTable.Column column = table.key().get(i);
            String collation = folds && column.isText()
                    ? source.fields().get(column.index()).collation()
                    : null;
            parts.add(collation == null ? key.get(i) : fold(key.get(i), collation.toUpperCase(Locale.ROOT)));
        }
        return UUID.nameUUIDFromBytes(encode(parts).getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    /** Folds only what the collation is sure to hold equal, because two rows must never become one. */
    private static String fold(String text, String collation) {
        String folded = text.replaceFirst(" +$", "");
        if (collation.contains("_CI")) {
            String dotted = collation.matches(".*(TURKISH|AZERI|CP1254).*")
                    ? folded.replace('I', 'ı').replace('İ', 'i')
                    : folded;
            folded = dotted.codePoints()
                    .map(c -> c == 'İ' ? c : Character.toLowerCase(c))
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
        }
        if (collation.contains("_AI") && collation.contains("LATIN1_GENERAL")) {
            folded = Normalizer.normalize(folded, Normalizer.Form.NFD).replaceAll("(?<=[a-zA-Z])" + ACCENTS + "+", "");
        }
        return folded;
    }

    private static String encode(List<String> parts) {
        return parts.stream()
                .map(part -> Base64.getEncoder().encodeToString(part.getBytes(StandardCharsets.UTF_8)))
                .collect(Collectors.joining(","));
    }

    private static List<String> decode(String spelling) {
        return Stream.of(spelling.split(",", -1))
                .map(part -> new String(Base64.getDecoder().decode(part), StandardCharsets.UTF_8))
                .toList();
    }
}
