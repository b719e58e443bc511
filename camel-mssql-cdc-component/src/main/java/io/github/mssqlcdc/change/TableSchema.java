package io.github.mssqlcdc.change;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Describes a table as the consumer delivers it: the table's name, its columns and their types.
 *
 * <p>A row's array of values is in the order of {@link #columns()}. When the table's name or columns change, the
 * consumer makes a new TableSchema. So two rows with the same TableSchema object have the same shape.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's hidden tag.
public final class TableSchema {
    /** The placeholder in a row's array for a value that the server does not supply. */
    public static final Object ABSENT = Absent.VALUE;

    // An enum, so that it is still itself after a spool.
    private enum Absent {
        VALUE
    }

    private static final int ROW_BYTES = 200;
    private static final int VALUE_BYTES = 32;

    private final String database;
    private final TableName table;
    private final int objectId;
    private final @Nullable String captureInstance;
    private final boolean respellsUnseen;
    private final List<Column> columns;
    private final List<ColumnType> types;
    private final List<Field> fields;
    private final List<OmittedColumn> omitted;
    private final String[] names;
    private final int[] ordinals;
    private final int[] key;
    private final int[] partition;
    private final Row.Layout rowLayout;
    private final Row.Layout keyLayout;
    private final Row.Layout partitionLayout;

    /**
     * A column, its type, and its collation if it has one.
     *
     * @param ordinal its bit in an update mask, from 1
     * @param id its column id in the source table, which survives a rename; 0 if the table has lost the column
     * @hidden
     */
    public record Field(
            Column column, ColumnType type, @Nullable String collation, int ordinal, int id) {}

    /**
     * Makes the schema of a table.
     *
     * @param key the indexes of the key columns. The array is empty for a table without a key
     * @param partition the indexes of the columns that the endpoint partitions by
     * @hidden
     */
    public TableSchema(
            String database,
            TableName table,
            int objectId,
            @Nullable String captureInstance,
            boolean respellsUnseen,
            List<Field> fields,
            List<OmittedColumn> omitted,
            int[] key,
            int[] partition) {
        this.database = database;
        this.table = table;
        this.objectId = objectId;
        this.captureInstance = captureInstance;
        this.respellsUnseen = respellsUnseen;
        this.columns = fields.stream().map(Field::column).toList();
        this.types = fields.stream().map(Field::type).toList();
        this.fields = List.copyOf(fields);
        this.omitted = List.copyOf(omitted);
        this.names = columns.stream().map(Column::name).toArray(String[]::new);
        this.ordinals = fields.stream().mapToInt(Field::ordinal).toArray();
        this.key = key.clone();
        this.partition = partition.clone();
        this.rowLayout = new Row.Layout(List.of(names));
        this.keyLayout = new Row.Layout(List.of(names), key);
        this.partitionLayout = new Row.Layout(List.of(names), partition);
    }

    public String database() {
        return database;
    }

    public TableName table() {
        return table;
    }

    /** Returns the table's object id, which stays the same when the table is renamed. */
    public int objectId() {
        return objectId;
    }

    /** Returns the name of the capture instance, or null if the capture method has no capture instances. */
    public @Nullable String captureInstance() {
        return captureInstance;
    }

    /**
     * Whether a key can change its case or its trailing spaces, and the change come without the old spelling.
     *
     * @hidden
     */
    public boolean respellsUnseen() {
        return respellsUnseen;
    }

    public List<Column> columns() {
        return columns;
    }

    /** Returns the types of the columns, in the order of {@link #columns()}. */
    public List<ColumnType> types() {
        return types;
    }

    /**
     * Returns the details of the columns, in the order of {@link #columns()}.
     *
     * @hidden
     */
    public List<Field> fields() {
        return fields;
    }

    /**
     * The source table's other columns.
     *
     * @hidden
     */
    public List<OmittedColumn> omitted() {
        return omitted;
    }

    /** Returns the indexes of the key columns in {@link #columns()}. The array is empty for a table without a key. */
    public int[] keyIndexes() {
        return key.clone();
    }

    /** Returns the indexes of the {@code partitionBy} columns in {@link #columns()}. */
    public int[] partitionIndexes() {
        return partition.clone();
    }

    /**
     * A new row in which no value is supplied.
     *
     * @hidden
     */
    public @Nullable Object[] absentRow() {
        return Collections.nCopies(names.length, ABSENT).toArray();
    }

    Row row(@Nullable Object[] values) {
        return rowLayout.of(values);
    }

    @Nullable
    Row key(@Nullable Object[] values) {
        return keyLayout.isEmpty() ? null : keyLayout.of(values);
    }

    @Nullable
    Row partition(@Nullable Object[] values) {
        return partitionLayout.isEmpty() ? null : partitionLayout.of(values);
    }

    /**
     * Roughly the heap that a row takes.
     *
     * @hidden
     */
    public static long weigh(@Nullable Object[] values) {
        long bytes = ROW_BYTES + (long) VALUE_BYTES * values.length;
        for (Object value : values) {
            if (value instanceof String text) {
                bytes += 2L * text.length();
            } else if (value instanceof byte[] binary) {
                bytes += binary.length;
            }
        }
        return bytes;
    }

    /**
     * Whether two rows have exactly the same key.
     *
     * @hidden
     */
    public boolean sameKey(@Nullable Object[] one, @Nullable Object[] other) {
        for (int i : key) {
            if (!Objects.deepEquals(one[i], other[i])) {
                return false;
            }
        }
        return true;
    }

    /**
     * The mask is one big-endian number, and may have a spare leading byte.
     *
     * @hidden
     */
    public boolean changed(byte[] mask, int column) {
        int bit = ordinals[column] - 1;
        int at = mask.length - 1 - bit / 8;
        return at >= 0 && (mask[at] & (1 << (bit % 8))) != 0;
    }

    List<String> changedColumns(byte[] mask) {
        List<String> changed = new ArrayList<>();
        for (int i = 0; i < names.length; i++) {
            if (changed(mask, i)) {
                changed.add(names[i]);
            }
        }
        return changed;
    }
}
