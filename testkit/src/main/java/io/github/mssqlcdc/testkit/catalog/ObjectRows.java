package io.github.mssqlcdc.testkit.catalog;

import io.github.mssqlcdc.testkit.tsql.Definition;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of the views that list objects of every type, which scripts ask before they create or drop one. */
record ObjectRows(Catalog catalog, Rights rights) {
    // The low bits of sysobjects.sysstat.
    private static final Map<String, Integer> SYSSTAT = Map.of("V", 2, "U", 3, "P", 4, "TR", 8);

    /** For no types, all. */
    Stream<@Nullable Object[]> objects(String... types) {
        Stream<@Nullable Object[]> tables = tables().flatMap(table -> Stream.<@Nullable Object[]>concat(
                Stream.<@Nullable Object[]>of(
                        object(table.objectId(), table.schema(), table.name(), "U", 0, table.shipped())),
                table.indexes().stream()
                        .filter(index -> index.isPrimaryKey() || index.role() == Definition.Role.UNIQUE_CONSTRAINT)
                        .map(index -> object(
                                table.idOf(index),
                                table.schema(),
                                index.name(),
                                index.isPrimaryKey() ? "PK" : "UQ",
                                table.objectId(),
                                false))));
        Stream<@Nullable Object[]> others = catalog.objects().stream()
                .filter(one -> rights.isOwner())
                .map(one -> object(one.id(), one.schema(), one.name(), one.type(), one.tableId(), false));
        return Stream.<@Nullable Object[]>concat(tables, others)
                .filter(row -> types.length == 0 || List.of(types).contains(row[3]));
    }

    private @Nullable Object[] object(int id, String schema, String name, String type, int parent, boolean shipped) {
        return new @Nullable Object[] {id, name, catalog.schemas().get(schema), type, parent, shipped};
    }

    Stream<@Nullable Object[]> sysobjects() {
        return objects().map(row ->
                new @Nullable Object[] {row[0], row[1], row[3], row[3], row[4], SYSSTAT.getOrDefault(row[3], 0)});
    }

    Stream<@Nullable Object[]> standardTables() {
        return tables().map(table ->
                new @Nullable Object[] {table.name(), table.schema(), catalog.databaseName(), "BASE TABLE"});
    }

    Stream<@Nullable Object[]> standardColumns() {
        return tables().flatMap(table -> table.columns().stream()
                .<@Nullable Object[]>map(column -> new @Nullable Object[] {
                    table.name(),
                    table.schema(),
                    column.name(),
                    table.position(column.id()) + 1,
                    column.type().kind().sqlName(),
                    column.nullable() ? "YES" : "NO"
                }));
    }

    Stream<@Nullable Object[]> identityColumns() {
        return tables().flatMap(table -> table.columns().stream()
                .filter(Column::isIdentity)
                .<@Nullable Object[]>map(column -> new @Nullable Object[] {table.objectId(), column.name()}));
    }

    private Stream<Table> tables() {
        return catalog.tables().stream().filter(rights::sees);
    }
}
