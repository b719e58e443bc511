package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Removes, at a snapshot's end, the rows that were not written since its beginning. They were deleted unseen. */
record Sweep(Sql sql, Names names, TableSchema source, Progress progress) {
    /**
     * A sweep that is under way.
     *
     * @param seenKeys the table of the keys that have been written. It has them as text, which outlasts a change of type
     * @param hasRows whether a row of the snapshot has arrived
     */
    record State(String seenKeys, boolean hasRows) {}

    /** Whether the replica has rows of this source. If not, a snapshot needs no sweep. */
    boolean isNeeded() {
        TableName table = names.replica(source.table());
        Dialect.Table present = sql.dialect().describe(sql, table.schema(), table.name());
        String database = names.options().getDatabaseColumn();
        if (present == null || database == null || present.primaryKey().size() <= source.keyIndexes().length) {
            return present != null && sql.exists("SELECT 1 FROM " + names.quoted(table));
        }
        return sql.exists(
                "SELECT 1 FROM " + names.quoted(table) + " WHERE " + Dialect.quote(names.column(database)) + " = ?",
                source.database());
    }

    /** Returns the table of seen keys. */
    String begin() {
        giveUp();
        State state = new State("seen_" + UUID.randomUUID().toString().replace("-", ""), false);
        int parts = source.keyIndexes().length + (names.options().getDatabaseColumn() == null ? 0 : 1);
        sql.update("CREATE TABLE " + names.own(state.seenKeys)
                + IntStream.range(0, parts)
                        .mapToObj(i -> "k" + i + " text")
                        .collect(Collectors.joining(", ", " (", ")")));
        progress.setSweep(state);
        return names.own(state.seenKeys);
    }

    void giveUp() {
        State state = progress.sweep();
        if (state != null) {
            sql.update("DROP TABLE IF EXISTS " + names.own(state.seenKeys));
            progress.setSweep(null);
        }
    }

    void note(List<Write> writes, boolean snapshot) {
        State state = progress.sweep();
        List<Write> upserts = state == null
                ? List.of()
                : writes.stream().filter(write -> !write.deletes()).toList();
        if (state != null && !upserts.isEmpty()) {
            Input<Write> input = new Input<>(sql.dialect(), upserts);
            IntStream.range(0, upserts.get(0).key().size())
                    .forEach(
                            i -> input.add(TargetType.TEXT, write -> write.key().get(i)));
            sql.update(
                    "INSERT INTO " + names.own(state.seenKeys) + " SELECT * FROM " + input.table(), input.parameters());
            progress.setSweep(new State(state.seenKeys, state.hasRows || snapshot));
        }
    }

    void end(TargetTable table, Instant time) {
        State state = progress.sweep();
        if (state == null) {
            return;
        }
        // Without its size, a planner may read it once for each row of the replica.
        sql.update("ANALYZE " + names.own(state.seenKeys));
        Object[] database = table.databaseColumn() == null ? new Object[0] : new Object[] {source.database()};
        if (table.history() != null) {
            sql.update(
                    "UPDATE " + table.history()
                            + " AS h SET is_current = false, valid_to = GREATEST(h.valid_from, CAST('"
                            + Values.text(time) + "' AS timestamptz)) WHERE h.is_current AND "
                            + unseen(table, state, "h"),
                    database);
        }
        sql.update(
                (names.options().isSoftDelete()
                                ? RowWriter.flagging(table) + " WHERE NOT r." + Names.DELETED + " AND "
                                : "DELETE FROM " + table.name() + " AS r WHERE ")
                        + unseen(table, state, "r"),
                database);
        giveUp();
    }

    private String unseen(TargetTable table, State state, String alias) {
        List<String> key = IntStream.range(0, table.key().size())
                .mapToObj(i ->
                        Input.cast(sql.dialect(), "s.k" + i, table.key().get(i).type()))
                .toList();
        TargetTable.Column database = table.databaseColumn();
        return (database == null
                        ? ""
                        : alias + "." + (alias.equals("h") ? database.inHistory() : database.name()) + " = ? AND ")
                + "NOT EXISTS (SELECT 1 FROM " + names.own(state.seenKeys) + " AS s WHERE " + table.hasKey(alias, key)
                + ")";
    }
}
