package io.github.mssqlcdc.sqlserver.changetracking;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.source.Chunk;
import io.github.mssqlcdc.source.ChunkReader;
import io.github.mssqlcdc.sqlserver.RowDecoder;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.Spool;
import io.github.mssqlcdc.sqlserver.SqlType;
import io.github.mssqlcdc.sqlserver.TableColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads one tracked table's changed keys, each joined to its present row. The server has no index to page them by, so one
 * statement reads the whole range into a spool.
 *
 * <p>It needs no snapshot isolation. A row that is newer than its version, or gone, has a later version still to come.
 */
final class TrackedTable {
    // No column gets an alias, so none can clash with a column of the table.
    private static final String CHANGES = """
            SELECT %sct.SYS_CHANGE_VERSION, %s%s
            FROM CHANGETABLE(CHANGES %s, ?) AS ct
            LEFT JOIN %4$s AS c ON %s
            WHERE ct.SYS_CHANGE_VERSION <= ?%s
            ORDER BY 1, 2""";
    private static final int FIRST_KEY = 5;
    // A spooled row is the values, then the version, the hash and the operation.
    private static final int EXTRAS = 3;

    private final Session session;
    private final SourceTable table;
    private final TableSchema schema;
    private final int[] key;
    private final List<TableColumn> keys;

    TrackedTable(Session session, SourceTable table) {
        this.session = session;
        this.table = table;
        this.schema = table.schema();
        this.key = table.keyIndexes();
        this.keys = Arrays.stream(key)
                .mapToObj(i -> Objects.requireNonNull(table.columns().get(i).source()))
                .toList();
    }

    private String each(Function<TableColumn, String> expression, String separator) {
        return keys.stream().map(expression).collect(Collectors.joining(separator));
    }

    private String isGone() {
        return keys.get(0).reference("c") + " IS NULL";
    }

    /**
     * Orders the keys of one version. Of a text key that was respelled, the server returns any spelling, so the hash must not
     * depend on that: it is of the row's own key or, after a delete, of what all spellings share. A checkpoint may hold
     * a plain hash of a spelling. These hashes sort after that, so such a version is delivered again in whole.
     */
    private String hash() {
        if (keys.stream().allMatch(column -> column.collation() == null)) {
            return hash(column -> digest(column.reference("ct")), 10);
        }
        return "CASE WHEN " + isGone() + " THEN 0xFFFF + " + hash(TrackedTable::checksum, 3) + " + "
                + hash(TrackedTable::folded, 5) + " ELSE " + "0xFFFE + "
                + hash(column -> digest(column.reference("c")), 8) + " END";
    }

    private String hash(Function<TableColumn, String> digest, int bytes) {
        return "CAST(HASHBYTES('SHA2_256', " + each(digest, " + ") + ") AS binary(" + bytes + "))";
    }

    private static String digest(String value) {
        return "HASHBYTES('SHA2_256', CAST(" + value + " AS varbinary(8000)))";
    }

    /** It is the same for all texts that the collation holds equal, but too short to tell keys apart. */
    private static String checksum(TableColumn column) {
        return digest(column.collation() == null ? column.reference("ct") : "CHECKSUM(" + column.reference("ct") + ")");
    }

    private static String folded(TableColumn column) {
        String value = column.reference("ct");
        String collation = column.collation();
        if (collation == null) {
            return digest(value);
        }
        return digest(collation.contains("_CI_") ? "UPPER(RTRIM(" + value + "))" : "RTRIM(" + value + ")");
    }

    private String changes(String top, String more, String condition) {
        return CHANGES.formatted(top, hash(), more, schema.table().quoted(), sameKey(), condition);
    }

    /** The condition that joins the table, as c, to its changes, as ct. */
    String sameKey() {
        return each(column -> column.reference("c") + " = " + column.reference("ct"), " AND ");
    }

    String quotedName() {
        return schema.table().quoted();
    }

    ChunkReader<ChangeRow> read(TrackingPosition after, long upTo) {
        return new Reader(after, upTo);
    }

    private final class Reader implements ChunkReader<ChangeRow> {
        private final TrackingPosition after;
        private final long since;
        private final long upTo;
        private @Nullable Spool spool;
        private Instant readAt = Instant.EPOCH;
        private boolean sawNoRow;

        Reader(TrackingPosition after, long upTo) {
            this.after = after;
            // Inside a version, the tables with lower ids are done, and those with higher ones have not begun.
            this.since = after.tableId() > schema.objectId() ? after.commit() : after.commit() - 1;
            this.upTo = upTo;
        }

        @Override
        public boolean isSpooled() {
            return true;
        }

        @Override
        public Chunk<ChangeRow> next(int maxRows, long maxBytes) {
            if (spool == null) {
                RowDecoder values = RowDecoder.ofSourceTable(table.columns());
                SqlType.Decoder[] keyValues = keys.stream()
                        .map(column -> Objects.requireNonNull(column.type().decoder()))
                        .toArray(SqlType.Decoder[]::new);
                String more = ", ct.SYS_CHANGE_OPERATION, CASE WHEN " + isGone() + " THEN 1 ELSE 0 END, "
                        + each(column -> column.type().select(column.reference("ct")), ", ") + ", "
                        + values.selectList();
                spool = new Spool(session, changes("", more, ""), row -> read(row, keyValues, values), since, upTo);
                readAt = Instant.now();
            }
            Chunk<@Nullable Object[]> chunk = spool.next(maxRows, maxBytes);
            if (sawNoRow) {
                sawNoRow = false;
                requireNoHiddenRows();
            }
            return new Chunk<>(chunk.rows().stream().map(this::change).toList(), chunk.bytes(), chunk.last());
        }

        private TrackingPosition position(ResultSet row) throws SQLException {
            return new TrackingPosition(
                    row.getLong(1), schema.objectId(), HexFormat.of().formatHex(row.getBytes(2)), false);
        }

        private @Nullable Object @Nullable [] read(ResultSet row, SqlType.Decoder[] keyValues, RowDecoder decoder)
                throws SQLException {
            TrackingPosition position = position(row);
            String code = row.getString(3);
            // The table decides what exists: some old servers record the insert of a moved row before its delete.
            boolean gone = row.getInt(4) == 1;
            if (gone && !code.equals("D")) {
                sawNoRow = true;
                return null;
            }
            if (!position.isAfter(after)) {
                return null;
            }
            @Nullable Object[] values = gone ? schema.absentRow() : decoder.read(row, FIRST_KEY + key.length);
            for (int i = 0; gone && i < key.length; i++) {
                values[key[i]] = keyValues[i].read(row, FIRST_KEY + i);
            }
            @Nullable Object[] spooled = Arrays.copyOf(values, values.length + EXTRAS);
            spooled[values.length] = position.commit();
            spooled[values.length + 1] = position.keyHash();
            spooled[values.length + 2] =
                    gone ? Operation.DELETE : code.equals("I") ? Operation.INSERT : Operation.UPDATE;
            return spooled;
        }

        private ChangeRow change(@Nullable Object[] spooled) {
            int width = spooled.length - EXTRAS;
            Position position = new TrackingPosition(
                    (Long) Objects.requireNonNull(spooled[width]),
                    schema.objectId(),
                    (String) Objects.requireNonNull(spooled[width + 1]),
                    false);
            return new ChangeRow(
                    schema,
                    (Operation) Objects.requireNonNull(spooled[width + 2]),
                    position,
                    readAt,
                    Arrays.copyOf(spooled, width));
        }

        /** A row that was deleted during the read has moved to a later version since. One that stays without a row is hidden. */
        private void requireNoHiddenRows() {
            String sql = changes("TOP (1) ", "", " AND ct.SYS_CHANGE_OPERATION <> N'D' AND " + isGone());
            TrackingPosition first = session.first(sql, this::position, since, upTo);
            while (first != null) {
                TrackingPosition again = session.first(sql, this::position, since, upTo);
                if (first.equals(again)) {
                    throw new HaltException("A row of " + schema.table() + " was written at " + first.describe()
                            + ", but the login cannot see it. " + table.hiddenRowsRemedy());
                }
                first = again;
            }
        }
    }
}
