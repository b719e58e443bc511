package io.github.mssqlcdc.sqlserver.changetracking;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.source.Chunk;
import io.github.mssqlcdc.source.ChunkReader;
import io.github.mssqlcdc.sqlserver.CapturedColumn;
import io.github.mssqlcdc.sqlserver.PageBudget;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads one tracked table's changed keys in pages, each joined to its present row.
 *
 *  <p>It needs no snapshot isolation. A row that is newer than its version, or gone, has a later version still to come.
 */
final class TrackedTable {
    private static final String PAGE = """
            SELECT k.[__$version], k.[__$operation], k.[__$hash], %1$s, %2$s
            FROM (SELECT TOP (?) * FROM (
                SELECT ct.SYS_CHANGE_VERSION AS [__$version], ct.SYS_CHANGE_OPERATION AS [__$operation],
                  CAST(HASHBYTES('SHA2_256', %3$s) AS binary(10)) AS [__$hash], %4$s
                FROM CHANGETABLE(CHANGES %5$s, ?) AS ct) AS h
              WHERE h.[__$version] <= ? AND (h.[__$version] > ? OR h.[__$hash] > ?)
              ORDER BY h.[__$version], h.[__$hash]) AS k
            LEFT JOIN %5$s AS c ON %6$s
            ORDER BY k.[__$version], k.[__$hash]""";
    private static final int FIRST_KEY = 4;

    private final Session session;
    private final TableSchema schema;
    private final int[] key;
    private final SqlType.Decoder[] decoders;
    private final PageBudget budget;
    private final String page;

    TrackedTable(Session session, SourceTable table) {
        List<CapturedColumn> columns = table.columns();
        this.session = session;
        this.schema = table.schema();
        this.key = table.keyIndexes();
        this.decoders = CapturedColumn.decoders(columns);
        this.budget = new PageBudget(columns);
        List<CapturedColumn> keys = Arrays.stream(key).mapToObj(columns::get).toList();
        this.page = PAGE.formatted(
                keys.stream()
                        .map(column -> column.type().select("k." + TableName.quote(column.name())))
                        .collect(Collectors.joining(", ")),
                SourceTable.selectList(columns),
                each(keys, "HASHBYTES('SHA2_256', CAST(ct.%s AS varbinary(8000)))", " + "),
                each(keys, "ct.%s", ", "),
                schema.table().quoted(),
                each(keys, "c.%1$s = k.%1$s", " AND "));
    }

    private static String each(List<CapturedColumn> columns, String template, String separator) {
        return columns.stream()
                .map(column -> template.formatted(TableName.quote(column.name())))
                .collect(Collectors.joining(separator));
    }

    ChunkReader<ChangeRow> read(TrackingPosition from, long upTo) {
        return new ChunkReader<>() {
            private TrackingPosition after = from;

            @Override
            public Chunk<ChangeRow> next(int maxRows, long maxBytes) {
                Chunk<ChangeRow> chunk = read(after, upTo, budget.page(maxRows, maxBytes));
                chunk.rows().forEach(row -> after = (TrackingPosition) row.position());
                return chunk;
            }
        };
    }

    private Chunk<ChangeRow> read(TrackingPosition after, long upTo, PageBudget.Page fitting) {
        long version = after.commit();
        // Inside a version, the tables with lower ids are done, and those with higher ones have not begun.
        long since = after.tableId() > schema.objectId() ? version : version - 1;
        long partlyDone = after.tableId() == schema.objectId() ? version : since;
        List<ChangeRow> rows = new ArrayList<>();
        Instant now = Instant.now();
        boolean last = session.query(
                page,
                results -> fitting.fill(results, row -> read(row, now, rows)),
                fitting.room(),
                since,
                upTo,
                partlyDone,
                HexFormat.of().parseHex(after.keyHash()));
        return new Chunk<>(rows, fitting.bytes(), last);
    }

    private @Nullable Object[] read(ResultSet row, Instant now, List<ChangeRow> rows) throws SQLException {
        long version = row.getLong(1);
        String code = row.getString(2);
        Position position =
                new TrackingPosition(version, schema.objectId(), HexFormat.of().formatHex(row.getBytes(3)), false);
        @Nullable Object[] keyOnly = schema.absentRow();
        for (int i = 0; i < key.length; i++) {
            keyOnly[key[i]] = decoders[key[i]].read(row, FIRST_KEY + i);
        }
        @Nullable Object[] values = new Object[decoders.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = decoders[i].read(row, FIRST_KEY + key.length + i);
        }
        // The table decides: some old servers record the insert of a moved row before its delete.
        boolean deleted = values[key[0]] == null;
        Operation operation = deleted ? Operation.DELETE : code.equals("I") ? Operation.INSERT : Operation.UPDATE;
        rows.add(new ChangeRow(schema, operation, position, now, deleted ? keyOnly : values));
        return values;
    }
}
