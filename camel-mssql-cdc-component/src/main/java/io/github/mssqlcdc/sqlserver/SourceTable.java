package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.source.TableSnapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A source table with the columns that are delivered. Its snapshot decodes them as the stream does. */
public final class SourceTable {
    private static final String ESTIMATE =
            "SELECT SUM(rows) FROM sys.partitions WHERE object_id = ? AND index_id IN (0, 1)";

    private final Session session;
    private final TableSchema schema;
    private final List<CapturedColumn> columns;
    private final List<KeyPart> key;
    private final int[] keyIndexes;

    SourceTable(
            Session session, TableSchema schema, List<CapturedColumn> columns, List<KeyPart> key, int[] keyIndexes) {
        this.session = session;
        this.schema = schema;
        this.columns = columns;
        this.key = key;
        this.keyIndexes = keyIndexes.clone();
    }

    public TableSchema schema() {
        return schema;
    }

    public List<CapturedColumn> columns() {
        return columns;
    }

    /** Where the key's columns are among the others. */
    public int[] keyIndexes() {
        return keyIndexes.clone();
    }

    /** One expression for each column, of the table aliased as c. */
    public static String selectList(List<CapturedColumn> columns) {
        String list = columns.stream()
                .map(CapturedColumn::source)
                .map(column -> column == null ? "NULL" : column.type().select(reference(column)))
                .collect(Collectors.joining(", "));
        return list.isEmpty() ? "NULL" : list;
    }

    static String reference(TableColumn column) {
        return "c." + TableName.quote(column.name());
    }

    public TableSnapshot snapshot() {
        long estimate =
                session.list(ESTIMATE, row -> row.getLong(1), schema.objectId()).get(0);
        String from = selectList(columns) + "\nFROM " + schema.table().quoted() + " AS c";
        SqlType.Decoder[] decoders = columns.stream().map(SourceTable::decoder).toArray(SqlType.Decoder[]::new);
        Session.RowReader<@Nullable Object[]> reader = row -> {
            @Nullable Object[] values = new Object[decoders.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = decoders[i].read(row, i + 1);
            }
            return values;
        };
        List<KeysetSnapshot.Key> keys = IntStream.range(0, key.size())
                .mapToObj(i -> new KeysetSnapshot.Key(
                        keyIndexes[i],
                        Objects.requireNonNull(columns.get(keyIndexes[i]).source()),
                        key.get(i).descending()))
                .toList();
        // The server compares a masked key by its true value, which the cursor may not have.
        boolean masked =
                Arrays.stream(keyIndexes).anyMatch(index -> columns.get(index).masked());
        if (!keys.isEmpty() && !masked && keys.stream().allMatch(KeysetSnapshot.Key::canBeCursor)) {
            session.keep(null);
            return new KeysetSnapshot(session, from, reader, keys, new PageBudget(columns), estimate);
        }
        SpooledSnapshot spool = new SpooledSnapshot(session, "SELECT " + from, reader, estimate);
        session.keep(spool);
        return spool;
    }

    private static SqlType.Decoder decoder(CapturedColumn column) {
        TableColumn source = column.source();
        return source == null
                ? (row, index) -> TableSchema.ABSENT
                : Objects.requireNonNull(source.type().decoder());
    }
}
