package io.github.mssqlcdc.replica;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each change a version, and closes the one before it. A key's last version has its greatest event id, and its periods never run
 * backwards, even where commit times do. It runs before the replica's rows change, because absent values come from those.
 */
final class HistoryWriter {
    private final Sql sql;
    private final TargetTable table;
    private final String history;
    private final List<Version> closed = new ArrayList<>();
    private final List<Version> added = new ArrayList<>();

    /**
     * A key's last version in the table.
     *
     * @param time when it began or, if it is not current, ended
     * @param sameValues whether it has those of the batch's snapshot row
     */
    private record Last(int key, String id, boolean current, Instant time, boolean sameValues) {}

    /** @param to null for the current one */
    private record Version(
            Write write, String id, Instant from, @Nullable Instant to) {}

    HistoryWriter(Sql sql, TargetTable table, String history) {
        this.sql = sql;
        this.table = table;
        this.history = history;
    }

    /** A snapshot row that comes again has a new id, so it makes a version only if it differs. */
    void write(Collection<List<Write>> byKey, boolean snapshot) {
        List<List<Write>> keys = List.copyOf(byKey);
        List<Integer> indexes = IntStream.range(0, keys.size()).boxed().toList();
        @Nullable Last[] lasts = new Last[keys.size()];
        Map<List<TargetTable.Column>, List<Integer>> lookups =
                snapshot ? table.bySupplied(indexes, i -> keys.get(i).get(0)) : Map.of(List.of(), indexes);
        lookups.forEach((compared, some) -> lookUp(keys, some, compared).forEach(last -> lasts[last.key] = last));
        for (int i = 0; i < lasts.length; i++) {
            Last last = lasts[i];
            if (!snapshot || last == null || !last.current || !last.sameValues) {
                plan(keys.get(i), last);
            }
        }
        if (!closed.isEmpty()) {
            close();
        }
        table.bySupplied(added, Version::write).forEach(this::insert);
    }

    private List<Last> lookUp(List<List<Write>> keys, List<Integer> indexes, List<TargetTable.Column> compared) {
        Input<Integer> input = new Input<>(sql.dialect(), indexes);
        String index = input.add(TargetType.INTEGER, String::valueOf);
        String sameKey =
                table.hasKey("h", table.addKey(input, i -> keys.get(i).get(0).key()));
        String same = compared.stream()
                .map(column -> " AND h." + column.inHistory() + " IS NOT DISTINCT FROM "
                        + input.add(
                                column.type(),
                                i -> table.text(column, keys.get(i).get(0).values())))
                .collect(Collectors.joining());
        return sql.list(
                "SELECT " + index + ", h.event_id, h.is_current, COALESCE(h.valid_to, h.valid_from), true" + same
                        + " FROM " + input.table() + sql.dialect().lastVersions(history, sameKey, index),
                row -> new Last(
                        row.getInt(1),
                        row.getString(2),
                        row.getBoolean(3),
                        row.getObject(4, OffsetDateTime.class).toInstant(),
                        row.getBoolean(5)),
                input.parameters());
    }

    private void plan(List<Write> writes, @Nullable Last last) {
        Instant time = last == null ? Instant.MIN : last.time;
        Version open = last != null && last.current ? new Version(writes.get(0), last.id, time, null) : null;
        List<Version> home = closed;
        for (Write write : writes) {
            String id = last == null
                    ? write.change().id()
                    : idAfter(last.id, write.change().id());
            if (id == null) {
                continue;
            }
            time = Collections.max(List.of(time, write.change().row().commitTime()));
            if (open != null) {
                home.add(new Version(open.write, open.id, open.from, time));
            }
            open = write.deletes() ? null : new Version(write, id, time, null);
            home = added;
        }
        if (open != null && (last == null || !open.id.equals(last.id))) {
            added.add(open);
        }
    }

    /**
     * The id of a change's version; null if the history has the change already. An epoch sorts before an earlier one only if a clock was wrong,
     * or an old checkpoint was put back. Its ids then go under the history's epoch.
     */
    private static @Nullable String idAfter(String last, String id) {
        String epoch = Progress.epochOf(last);
        String own = Progress.epochOf(id).compareTo(epoch) < 0 ? epoch + "~" + id : id;
        return own.compareTo(last) > 0 ? own : null;
    }

    private void close() {
        Input<Version> input = new Input<>(sql.dialect(), closed);
        String sameKey = table.hasKey("h", table.addKey(input, version -> version.write.key()));
        String id = input.add(TargetType.TEXT, Version::id);
        String to = input.add(TargetType.INSTANT, HistoryWriter::end);
        sql.update(
                "UPDATE " + history + " AS h SET valid_to = " + to + ", is_current = false FROM " + input.table()
                        + " WHERE " + sameKey + " AND h.event_id = " + id,
                input.parameters());
    }

    private static @Nullable String end(Version version) {
        return version.to == null ? null : Values.text(version.to);
    }

    private void insert(List<TargetTable.Column> supplied, List<Version> versions) {
        Input<Version> input = new Input<>(sql.dialect(), versions);
        List<String> key = table.addKey(input, version -> version.write.key());
        Map<String, String> values = new LinkedHashMap<>();
        IntStream.range(0, key.size())
                .forEach(i -> values.put(table.key().get(i).inHistory(), key.get(i)));
        Stream.concat(table.values().stream(), table.former().stream())
                .forEach(column -> values.put(column.inHistory(), "r." + column.name()));
        supplied.forEach(column -> values.put(
                column.inHistory(), input.add(column.type(), version -> table.text(column, version.write.values()))));
        String to = input.add(TargetType.INSTANT, HistoryWriter::end);
        values.put("event_id", input.add(TargetType.TEXT, Version::id));
        values.put("valid_from", input.add(TargetType.INSTANT, version -> Values.text(version.from)));
        values.put("valid_to", to);
        values.put("is_current", to + " IS NULL");
        String old = supplied.size() == table.values().size() + table.former().size()
                ? ""
                : " LEFT JOIN " + table.name() + " AS r ON " + table.hasKey("r", key) + " AND "
                        + input.add(TargetType.BOOLEAN, version -> version.write.afterDelete() ? "0" : "1");
        sql.update(
                "INSERT INTO " + history + " (" + String.join(", ", values.keySet()) + ") SELECT "
                        + String.join(", ", values.values()) + " FROM " + input.table() + old,
                input.parameters());
    }
}
