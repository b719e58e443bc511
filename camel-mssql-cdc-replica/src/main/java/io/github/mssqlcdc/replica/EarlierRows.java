package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.TableName;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lets a table that is new to the bookkeeping carry on from rows that were written before. */
record EarlierRows(Sql sql, Names names, TargetTable table, Progress progress) {
    /** After a rename, the new table gets the rows and the history of the old one, which stays as it is. */
    void copyFrom(TableName former) {
        copy(names.replica(former), names.replica(table.source().table()), true);
        if (table.history() != null) {
            copy(names.history(former), names.history(table.source().table()), false);
        }
    }

    private void copy(TableName from, TableName to, boolean rows) {
        Dialect dialect = sql.dialect();
        Dialect.Table old = dialect.describe(sql, from.schema(), from.name());
        if (old == null) {
            return;
        }
        Set<String> present = Objects.requireNonNull(dialect.describe(sql, to.schema(), to.name())).columns().stream()
                .map(column -> dialect.fold(column.name()))
                .collect(Collectors.toSet());
        List<Dialect.Column> shared = old.columns().stream()
                .filter(column -> present.contains(dialect.fold(column.name())))
                .toList();
        String columns =
                shared.stream().map(column -> Dialect.quote(column.name())).collect(Collectors.joining(", "));
        boolean dropsFlag = !table.hasFlag()
                && old.columns().stream().anyMatch(column -> column.name().equals(Names.DELETED));
        TargetTable.Column database = table.databaseColumn();
        sql.update(
                "INSERT INTO " + names.quoted(to) + " (" + columns + ") SELECT " + columns + " FROM "
                        + names.quoted(from) + " WHERE " + (dropsFlag ? "NOT " + Names.DELETED : "true")
                        + (database == null ? "" : " AND " + (rows ? database.name() : database.inHistory()) + " = ?")
                        + " ON CONFLICT DO NOTHING",
                database == null ? new Object[0] : new Object[] {table.source().database()});
    }

    /** The warehouse example kept each key's last event id in a guard table, and each snapshot's first in warehouse.snapshots. */
    void migrateGuardTable() {
        TableName source = table.source().table();
        TableName guard = new TableName(source.schema() + "_guard", source.name());
        if (!names.replica(source).equals(source)
                || table.databaseColumn() != null
                || sql.dialect().describe(sql, guard.schema(), guard.name()) == null) {
            return;
        }
        String from = " FROM " + names.quoted(guard) + " AS g";
        progress.advance(
                sql.texts(
                                "SELECT COALESCE(MAX(event_id), '')" + from + " WHERE event_id LIKE ?",
                                progress.epoch() + "-%")
                        .get(0),
                "");
        List<String> key =
                table.key().stream().map(column -> "g." + column.name()).toList();
        List<String> begun = sql.dialect().describe(sql, "warehouse", "snapshots") == null
                ? List.of()
                : sql.texts(
                        "SELECT begin_id FROM " + sql.dialect().table("warehouse", "snapshots")
                                + " WHERE source_schema = ? AND source_table = ?",
                        source.schema(),
                        source.name());
        if (!begun.isEmpty()
                && progress.seenKeys() == null
                && sql.exists(
                        "SELECT 1" + from + " JOIN " + table.name() + " AS r ON " + table.hasKey("r", key)
                                + " WHERE g.event_id < ?",
                        begun.get(0))) {
            // That snapshot has not ended.
            String texts = IntStream.range(0, key.size())
                    .mapToObj(i -> table.key().get(i).type().kind() == TargetType.Kind.BINARY
                            ? "encode(" + key.get(i) + ", 'hex')"
                            : "CAST(" + key.get(i) + " AS text)")
                    .collect(Collectors.joining(", "));
            sql.update(
                    "INSERT INTO " + new Sweep(sql, names, table.source(), progress).begin() + " SELECT " + texts + from
                            + " WHERE g.event_id >= ?",
                    begun.get(0));
        }
    }
}
