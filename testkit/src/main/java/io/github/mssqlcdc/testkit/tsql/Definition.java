package io.github.mssqlcdc.testkit.tsql;

import io.github.mssqlcdc.testkit.types.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that changes the catalog. */
public sealed interface Definition {
    record CreateSchema(String name) implements Definition {}

    record CreateType(ObjectName name, SqlType base, boolean nullable) implements Definition {}

    record CreateTable(
            ObjectName table, Elements elements, @Nullable String partitionColumn) implements Definition {}

    record DropTable(ObjectName table, boolean ifExists) implements Definition {}

    /** ALTER TABLE ADD, and CREATE INDEX. */
    record Add(ObjectName table, Elements elements) implements Definition {}

    record DropColumns(ObjectName table, List<String> columns) implements Definition {}

    record AlterColumn(ObjectName table, ColumnSpec column) implements Definition {}

    /** DROP INDEX, and ALTER TABLE DROP CONSTRAINT. */
    record DropIndex(ObjectName table, String name) implements Definition {}

    /** ALTER TABLE ENABLE or DISABLE CHANGE_TRACKING. */
    record TrackTable(ObjectName table, boolean enable) implements Definition {}

    /** ALTER DATABASE SET, with no name for CURRENT. */
    record AlterDatabase(@Nullable String database, Setting setting) implements Definition {}

    sealed interface Setting {}

    /** Turns Change Tracking on. The units are 1 for minutes, 2 for hours and 3 for days. */
    record Retention(int period, int units) implements Setting {}

    record TrackingOff() implements Setting {}

    record SnapshotIsolation() implements Setting {}

    record Elements(List<ColumnSpec> columns, List<IndexSpec> indexes) {}

    /** A column as declared. A computed one has its formula, and as yet no type. */
    record ColumnSpec(
            String name,
            SqlType type,
            boolean nullable,
            Generator generator,
            @Nullable AliasUse alias,
            Traits traits) {}

    /**
     * What else a column can be declared with.
     *
     * @param mask the function of its dynamic data mask
     * @param partitions whether the table is partitioned by it
     */
    record Traits(@Nullable String mask, boolean encrypted, boolean partitions) {
        public static final Traits NONE = new Traits(null, false, false);
    }

    /** A partition function or scheme. Rows are not stored by partition, so it is only accepted. */
    record Partitioning() implements Definition {}

    /** An alias type, whose nullability a column inherits unless it states its own. */
    record AliasUse(ObjectName name, boolean inheritsNullability) {}

    /** Where a column's value comes from when a statement gives none. */
    sealed interface Generator {}

    record DefaultValue(Expression value) implements Generator {
        public static final DefaultValue NULL = new DefaultValue(ExpressionParser.NULL);
    }

    record Identity(long seed, long step) implements Generator {}

    record Computed(Expression formula) implements Generator {}

    record IndexSpec(@Nullable String name, Role role, List<KeyPart> key, boolean filtered) {}

    record KeyPart(String column, boolean descending) {}

    enum Role {
        PRIMARY_KEY,
        UNIQUE_CONSTRAINT,
        UNIQUE_INDEX,
        INDEX
    }
}
