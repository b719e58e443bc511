package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.Column;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.checkpoint.DeliveredColumns;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column that a method of capture supplies.
 *
 * @param ordinal its bit in an update mask, from 1
 * @param type as the changes are stored, which follows a change of the source's type only once capture gets there
 * @param sourceId its column id in the source table, which may have lost it; 0 if the server does not say
 * @param source null if the source table has lost it
 */
public record CapturedColumn(
        String name,
        int ordinal,
        SqlType type,
        int sourceId,
        @Nullable TableColumn source) {
    /** For a method of capture that reads the source table itself. */
    public static CapturedColumn of(TableColumn column) {
        return new CapturedColumn(column.name(), column.id(), column.type(), column.id(), column);
    }

    /** The same column, to be read as a part of its table's key. */
    CapturedColumn inKey() {
        TableColumn key = Objects.requireNonNull(source).inKey();
        return new CapturedColumn(name, ordinal, type.as(key.type().role()), sourceId, key);
    }

    /** Changes when the old rows' values may, as far as the changes have got. */
    String code() {
        return code(type.hasCodePage() ? " " + type.codePage() : "");
    }

    /** The code that a checkpoint of format 2 has. */
    String codeWithoutCodePage() {
        return code("");
    }

    private String code(String codePage) {
        return DeliveredColumns.code(name, Objects.requireNonNull(source).id() + " " + type.valueShape() + codePage);
    }

    public boolean dropped() {
        return source == null;
    }

    /** Whether the source's text has left its code page, and the change table's has yet to. */
    boolean awaitsUnicode() {
        return source != null && type.hasCodePage() && !source.type().hasCodePage();
    }

    boolean masked() {
        return type.masked() || (source != null && source.type().masked());
    }

    TableSchema.Field describe() {
        SqlType declared = source == null ? type : source.type();
        return new TableSchema.Field(
                new Column(name, declared.declaration(), source == null || source.nullable(), masked()),
                declared.parts(),
                source == null ? null : source.collation(),
                ordinal,
                source == null ? 0 : source.id());
    }
}
