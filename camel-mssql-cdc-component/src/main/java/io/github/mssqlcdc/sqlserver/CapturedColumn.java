package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.Column;
import io.github.mssqlcdc.change.TableSchema;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column that a method of capture supplies.
 *
 * @param ordinal its bit in an update mask, from 1
 * @param type as the changes are stored, which follows a change of the source's type only once capture gets there
 * @param source null if the source table has lost it
 */
public record CapturedColumn(
        String name, int ordinal, SqlType type, @Nullable TableColumn source, boolean masked) {
    public static SqlType.Decoder[] decoders(List<CapturedColumn> columns) {
        return columns.stream()
                .map(column -> Objects.requireNonNull(column.type.decoder()))
                .toArray(SqlType.Decoder[]::new);
    }

    public boolean dropped() {
        return source == null;
    }

    TableSchema.Field describe() {
        SqlType declared = source == null ? type : source.type();
        return new TableSchema.Field(
                new Column(name, declared.declaration(), source == null || source.nullable()),
                declared.parts(),
                ordinal);
    }
}
