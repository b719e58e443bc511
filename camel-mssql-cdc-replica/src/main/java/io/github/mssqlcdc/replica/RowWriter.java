package io.github.mssqlcdc.replica;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Gives each key of a batch its last state: all deletes in one statement, and then the upserts in another. */
record RowWriter(Sql sql, TargetTable table, boolean softDelete) {
    private record Upsert(Write write, boolean flagged) {}

    /** @param snapshot whether the rows may well be there already, and so are worth comparing */
    void write(Collection<List<Write>> byKey, boolean snapshot) {
        List<List<String>> deletes = new ArrayList<>();
        List<Upsert> upserts = new ArrayList<>(byKey.size());
        for (List<Write> writes : byKey) {
            Write last = writes.get(writes.size() - 1);
            Write row = softDelete || !last.deletes() ? Write.lastUpsert(writes) : null;
            if (row == null || row.afterDelete()) {
                deletes.add(last.key());
            }
            if (row != null) {
                upserts.add(new Upsert(row, last.deletes()));
            }
        }
        if (!deletes.isEmpty()) {
            delete(deletes);
        }
        table.bySupplied(upserts, Upsert::write).forEach((supplied, rows) -> upsert(supplied, rows, snapshot));
    }

    private void delete(List<List<String>> keys) {
        Input<List<String>> input = new Input<>(sql.dialect(), keys);
        String sameKey = table.hasKey("r", table.addKey(input, key -> key));
        sql.update(
                (softDelete ? flagging(table) + " FROM " : "DELETE FROM " + table.name() + " AS r USING ")
                        + input.table() + " WHERE " + sameKey,
                input.parameters());
    }

    static String flagging(TargetTable table) {
        return "UPDATE " + table.name() + " AS r SET " + Names.DELETED + " = true";
    }

    private void upsert(List<TargetTable.Column> supplied, List<Upsert> rows, boolean onlyIfDifferent) {
        Input<Upsert> input = new Input<>(sql.dialect(), rows);
        List<String> values = new ArrayList<>(table.addKey(input, row -> row.write.key()));
        List<String> set = new ArrayList<>();
        for (TargetTable.Column column : supplied) {
            values.add(input.add(column.type(), row -> table.text(column, row.write.values())));
            set.add(column.name());
        }
        if (table.hasFlag()) {
            values.add(input.add(TargetType.BOOLEAN, row -> row.flagged ? "1" : "0"));
            set.add(Names.DELETED);
        }
        String key = table.key().stream().map(TargetTable.Column::name).collect(Collectors.joining(", "));
        String update = set.isEmpty()
                ? "NOTHING"
                : "UPDATE SET " + each(set, "%1$s = excluded.%1$s", ", ")
                        + (onlyIfDifferent
                                ? " WHERE " + each(set, "r.%1$s IS DISTINCT FROM excluded.%1$s", " OR ")
                                : "");
        sql.update(
                "INSERT INTO " + table.name() + " AS r (" + key + each(set, ", %s", "") + ") SELECT "
                        + String.join(", ", values) + " FROM " + input.table() + " ON CONFLICT (" + key + ") DO "
                        + update,
                input.parameters());
    }

    private static String each(List<String> columns, String format, String separator) {
        return columns.stream().map(format::formatted).collect(Collectors.joining(separator));
    }
}
