package io.github.mssqlcdc.testkit.cdc;

import io.github.mssqlcdc.testkit.catalog.CaptureInstance;
import io.github.mssqlcdc.testkit.catalog.Catalog;
import io.github.mssqlcdc.testkit.catalog.Column;
import io.github.mssqlcdc.testkit.catalog.Index;
import io.github.mssqlcdc.testkit.catalog.Table;
import io.github.mssqlcdc.testkit.tsql.Definition;
import io.github.mssqlcdc.testkit.tsql.Definition.DefaultValue;
import io.github.mssqlcdc.testkit.types.Collation;
import io.github.mssqlcdc.testkit.types.Datum;
import io.github.mssqlcdc.testkit.types.Kind;
import io.github.mssqlcdc.testkit.types.SqlType;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The shape of a change table, and the rows that a change leaves in it. */
final class ChangeTable {
    private static final String LEADING = """
      [__$start_lsn] binary(10) NOT NULL, [__$end_lsn] binary(10), [__$seqval] binary(10) NOT NULL,
      [__$operation] int NOT NULL, [__$update_mask] varbinary(128)""";

    private static final long DELETE = 1;
    private static final long INSERT = 2;
    private static final long BEFORE_UPDATE = 3;
    private static final long AFTER_UPDATE = 4;

    private final Table target;
    private final Table source;

    /** For each captured column its place in a source row, or -1 where it is always NULL. */
    private final int[] places;

    private final byte[] fullMask;

    /** @param source the version of the source table in which the changes were made */
    ChangeTable(CaptureInstance instance, Table target, Table source) {
        this.target = target;
        this.source = source;
        places = instance.columns().stream()
                .mapToInt(column -> column.isComputed() ? -1 : source.position(column.id()))
                .toArray();
        BitSet all = new BitSet();
        all.set(0, places.length);
        fullMask = mask(all);
    }

    static Table define(int objectId, String instance, List<Column> captured, Collation collation, LocalDateTime now) {
        List<Column> columns = new ArrayList<>(Column.parse(LEADING, collation));
        for (Column column : captured) {
            SqlType type = column.isRowVersion() ? SqlType.sized(Kind.BINARY, 8) : column.type();
            columns.add(new Column(
                    columns.size() + 1,
                    column.name(),
                    type,
                    true,
                    DefaultValue.NULL,
                    column.alias(),
                    new Definition.Traits(
                            column.traits().mask(), column.traits().encrypted(), false)));
        }
        int commandId = columns.size() + 1;
        columns.add(new Column(commandId, "__$command_id", SqlType.INT, true, DefaultValue.NULL));
        Index index = Index.clustered(instance + "_CT_clustered_idx", Definition.Role.UNIQUE_INDEX, 1, commandId, 3, 4);
        return Table.shipped(objectId, Catalog.CDC_SCHEMA, instance + "_CT", columns, List.of(index), now);
    }

    static Table withoutCommandId(Table table, Collation collation, LocalDateTime now) {
        List<Column> columns = new ArrayList<>(table.columns());
        columns.remove(table.column("__$command_id", collation));
        Index index = Index.clustered(table.indexes().get(0).name(), Definition.Role.UNIQUE_INDEX, 1, 3, 4);
        return table.reshape(columns, List.of(index), now);
    }

    Table table() {
        return target;
    }

    /** No rows for an update that changed no captured column. */
    List<@Nullable Object[]> rows(RowChange change, byte[] commitLsn, byte[] seqval, long commandId) {
        Position position = new Position(commitLsn, seqval, commandId);
        if (change.isInsert()) {
            return Collections.singletonList(row(position, INSERT, fullMask, change.after(), new BitSet()));
        } else if (change.isDelete()) {
            return Collections.singletonList(row(position, DELETE, fullMask, change.before(), new BitSet()));
        }
        BitSet changed = new BitSet();
        for (int i = 0; i < places.length; i++) {
            changed.set(
                    i, places[i] >= 0 && !Objects.deepEquals(change.before()[places[i]], change.after()[places[i]]));
        }
        if (changed.isEmpty()) {
            return List.of();
        }
        byte[] mask = mask(changed);
        return List.of(
                row(position, BEFORE_UPDATE, mask, change.before(), changed),
                row(position, AFTER_UPDATE, mask, change.after(), changed));
    }

    private record Position(Object commitLsn, Object seqval, long commandId) {}

    private @Nullable Object[] row(
            Position position, long operation, byte[] mask, @Nullable Object[] image, BitSet changed) {
        @Nullable Object[] row = new Object[target.columns().size()];
        row[0] = position.commitLsn();
        row[2] = position.seqval();
        row[3] = operation;
        row[4] = mask;
        if (row.length > CaptureInstance.LEADING_COLUMNS + places.length) {
            row[row.length - 1] = position.commandId();
        }
        for (int i = 0; i < places.length; i++) {
            if (places[i] >= 0) {
                SqlType type = source.columns().get(places[i]).type();
                int column = CaptureInstance.LEADING_COLUMNS + i;
                if (isLogged(type, operation, changed.get(i))) {
                    row[column] =
                            target.columns().get(column).accept(throughAVariable(new Datum(type, image[places[i]])));
                }
            }
        }
        return row;
    }

    /** The log lacks the old value of a text, ntext or image, and of a (max) value that stayed the same. */
    private static boolean isLogged(SqlType type, long operation, boolean changed) {
        if (type.kind().isLegacyLob()) {
            return operation == INSERT || operation == AFTER_UPDATE;
        }
        return !type.isMax() || operation != BEFORE_UPDATE || changed;
    }

    /** One big-endian number, in which the first captured column is the lowest bit. */
    private byte[] mask(BitSet columns) {
        byte[] mask = new byte[(places.length + Byte.SIZE - 1) / Byte.SIZE];
        columns.stream().forEach(bit -> mask[mask.length - 1 - bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE)));
        return mask;
    }

    /** Capture holds each value in a variable, which has the database's code page whatever the column's is. */
    private static Datum throughAVariable(Datum value) {
        SqlType type = value.type();
        return type.collation() == null || type.collation().codePage() == Collation.DEFAULT.codePage()
                ? value
                : value.cast(type.collate(Collation.DEFAULT));
    }
}
