package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.TableSchema;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row as its key and a hash of its values. The replica's database hashes both sides, the source's after the casts of a write. */
final class RowDigests {

    private final Definitions definitions;
    private final TargetTable table;
    private final List<TargetTable.Column> values;

    /** @param sample a row of the source, which lacks the columns that have been dropped */
    RowDigests(Definitions definitions, @Nullable Object @Nullable [] sample) {

        this.definitions = definitions;
        this.table = definitions.preview();
        this.values = table.values().stream()
                .filter(column -> sample == null || !TableSchema.ABSENT.equals(sample[column.index()]))
                .toList();
    }

    TargetTable table() {
        return table;
    }

    boolean isWhole(@Nullable Object[] row) {
        return values.stream().noneMatch(column -> TableSchema.ABSENT.equals(row[column.index()]));
    }

    /** Adds the values of whole rows to an input, and returns the expression of their hash. */
    <T> String ofSource(Input<T> input, Function<T, @Nullable Object @Nullable []> row) {
        return digest(column -> input.add(column.type(), item -> {
            @Nullable Object[] whole = row.apply(item);
            return whole == null ? null : table.text(column, whole);
        }));
    }

    /** A query of the replica's rows as k0, k1 and so on, and digest; null if it has no such table. */
    @Nullable
    String ofReplica() {
        Predicate<String> has = definitions.presentColumns();
        if (has == null) {
            return null;
        }
        Function<TargetTable.Column, String> value =
                column -> asWritten(has.test(column.name()) ? "r." + column.name() : "NULL", column.type());
        TargetTable.Column database = table.databaseColumn();
        return IntStream.range(0, table.key().size())
                        .mapToObj(i -> value.apply(table.key().get(i)) + " AS k" + i + ", ")
                        .collect(Collectors.joining("", "SELECT ", ""))
                + digest(value) + " AS digest FROM " + table.name() + " AS r WHERE "
                + (has.test(Dialect.quote(Names.DELETED)) ? "r." + Names.DELETED + " IS NOT TRUE" : "true")
                + (database == null ? "" : " AND r." + database.name() + " = ?");
    }

    /** Those of {@link #ofReplica()}. */
    Object[] parameters() {
        return table.databaseColumn() == null
                ? new Object[0]
                : new Object[] {table.source().database()};
    }

    /** A column that the replica will get with its next write; null if it has all. */
    @Nullable
    String lackingColumn() {
        Predicate<String> has = definitions.presentColumns();
        return values.stream()
                .map(TargetTable.Column::name)
                .filter(name -> has != null && !has.test(name))
                .findFirst()
                .orElse(null);
    }

    /** A column is widened only at the next write. */
    private static String asWritten(String column, TargetType type) {
        return "CAST(" + column + " AS " + (type.kind() == TargetType.Kind.TEXT ? "text" : type.declaration()) + ")";
    }

    private String digest(Function<TargetTable.Column, String> expression) {
        StringJoiner texts = new StringJoiner(", ", "md5(CAST(ARRAY[", "] AS text))").add("''");
        for (TargetTable.Column column : values) {
            String value = expression.apply(column);
            // A numeric without a scale keeps the zeros that each value came with.
            texts.add("CAST("
                    + (column.type().equals(TargetType.of(TargetType.Kind.DECIMAL))
                            ? "trim_scale(" + value + ")"
                            : value)
                    + " AS text)");
        }
        return texts.toString();
    }
}
