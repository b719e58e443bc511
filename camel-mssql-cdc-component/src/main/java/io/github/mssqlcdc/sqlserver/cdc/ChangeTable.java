package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.source.Chunk;
import io.github.mssqlcdc.source.ChunkReader;
import io.github.mssqlcdc.sqlserver.CapturedColumn;
import io.github.mssqlcdc.sqlserver.PageBudget;
import io.github.mssqlcdc.sqlserver.RowDecoder;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.TableColumn;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads one change table in keyset pages. The generated functions are no use for this: they hide the command id, without
 * which the deletes and inserts of a key update come out in an order that loses rows.
 */
final class ChangeTable {
    // The driver's cost is by column, so the position and the mask come as one.
    private static final String PAGE = """
            SELECT TOP (?) c.[__$start_lsn] + CAST(ISNULL(c.[__$command_id], -1) AS binary(4)) + c.[__$seqval]
              + CAST(c.[__$operation] AS binary(4)) + ISNULL(c.[__$update_mask], 0x00),
              m.tran_end_time, %s
            FROM %s AS c
            LEFT JOIN cdc.lsn_time_mapping AS m ON m.start_lsn = c.[__$start_lsn]
            WHERE %s
            ORDER BY c.[__$start_lsn], c.[__$command_id], c.[__$seqval], c.[__$operation]""";
    private static final int FIRST_VALUE = 3;
    private static final int ROWS_PER_REREAD = 10;

    // One predicate for both the rest of a commit and the later ones would scan a large transaction from its
    // start for every page. Apart, each is a seek. The driver sends bytes as varbinary(8000), so each LSN is
    // cast to the column's type.
    private static final String LATER_COMMITS =
            "c.[__$start_lsn] > CAST(? AS binary(10)) AND c.[__$start_lsn] <= CAST(? AS binary(10))";
    private static final String SAME_COMMIT = "c.[__$start_lsn] = CAST(? AS binary(10)) AND ";
    private static final String LATER_ROW =
            "c.[__$seqval] > CAST(? AS binary(10)) OR (c.[__$seqval] = CAST(? AS binary(10)) AND c.[__$operation] > ?)";
    private static final String REST_OF_COMMIT =
            SAME_COMMIT + "c.[__$command_id] >= ? AND (c.[__$command_id] > ? OR " + LATER_ROW + ")";
    private static final String REST_WITHOUT_COMMAND =
            SAME_COMMIT + "(c.[__$command_id] IS NOT NULL OR " + LATER_ROW + ")";

    private static final String HIGHEST_SEQUENCE =
            "SELECT MAX(c.[__$seqval]) FROM %s AS c WHERE " + SAME_COMMIT + "c.[__$command_id] <= ?";

    private final Session session;
    private final TimeMapping mapping;
    private final String name;
    private final TableSchema schema;
    private final List<CapturedColumn> columns;
    private final RowDecoder decoder;
    private final PageBudget budget;

    ChangeTable(Session session, TimeMapping mapping, String instance, SourceTable table) {
        this.session = session;
        this.mapping = mapping;
        this.name = nameOf(instance);
        this.schema = table.schema();
        this.columns = table.columns();
        this.decoder = RowDecoder.ofChangeTable(columns);
        this.budget = new PageBudget(table.columns());
    }

    static String nameOf(String instance) {
        return "cdc." + TableName.quote(instance + "_CT");
    }

    /** A scalar query for its first commit between @from and @to. Without that bound it would wait for the capture job's open transaction. */
    String firstCommit() {
        return "SELECT MIN([__$start_lsn]) FROM " + name + " WHERE [__$start_lsn] >= @from AND [__$start_lsn] <= @to";
    }

    ChunkReader<ChangeRow> read(CdcPosition after, Lsn upTo) {
        return new Reader(after, upTo);
    }

    private String page(String predicate) {
        return PAGE.formatted(decoder.selectList(), name, predicate);
    }

    /** Reads on from where its last page ended. It decodes a commit's LSN and time once. */
    private final class Reader implements ChunkReader<ChangeRow> {
        private final Lsn upTo;
        private final UpdatePairs updates = new UpdatePairs();
        private CdcPosition after;

        private Lsn commit = Lsn.ZERO;
        private Instant time = Instant.EPOCH;
        // Of the commit so far. The inserts of a key update repeat those of its deletes.
        private @Nullable Lsn highestSequence;

        Reader(CdcPosition from, Lsn upTo) {
            this.upTo = upTo;
            // After a stop between the halves of a split update, the second half needs the first again.
            this.after = from.operation() == CdcPosition.BEFORE_UPDATE
                    ? new CdcPosition(from.commit(), from.commandId(), from.sequence(), CdcPosition.INSERT)
                    : from;
        }

        @Override
        public Chunk<ChangeRow> next(int maxRows, long maxBytes) {
            ServerClock clock = mapping.clock();
            ZoneId zone = clock.zone();
            PageBudget.Page page = budget.page(maxRows, maxBytes);
            List<ChangeRow> rows = new ArrayList<>();
            Session.RowReader<Boolean> fill = results -> page.fill(results, row -> read(row, zone, rows));
            byte[] lsn = after.commit().bytes();
            byte[] seqVal = after.sequence().bytes();
            int command = after.commandId();
            if (highestSequence == null && after.operation() == CdcPosition.INSERT) {
                highestSequence =
                        session.first(HIGHEST_SEQUENCE.formatted(name), row -> Lsn.read(row, 1), lsn, command);
            }
            boolean last = true;
            if (command == CdcPosition.NO_COMMAND) {
                last = session.query(
                        page(REST_WITHOUT_COMMAND), fill, page.room(), lsn, seqVal, seqVal, after.operation());
            } else if (!after.endsCommit()) {
                last = session.query(
                        page(REST_OF_COMMIT),
                        fill,
                        page.room(),
                        lsn,
                        command,
                        command,
                        seqVal,
                        seqVal,
                        after.operation());
            }
            if (last) {
                last = session.query(page(LATER_COMMITS), fill, page.room(), lsn, upTo.bytes());
            }
            if (!last) {
                endAtACommit(rows);
            }
            clock.correctRepeatedHour(rows);
            return new Chunk<>(updates.pair(rows), page.bytes(), last);
        }

        /** Leaves a few rows of the last commit to the next page, which then takes one statement and not two. */
        private void endAtACommit(List<ChangeRow> rows) {
            int fewest = rows.size() - rows.size() / ROWS_PER_REREAD;
            for (int kept = rows.size() - 1; kept >= Math.max(1, fewest); kept--) {
                Position previous = rows.get(kept - 1).position();
                if (!previous.isInCommitOf(after)) {
                    rows.subList(kept, rows.size()).clear();
                    after = (CdcPosition) previous.endOfCommit();
                    return;
                }
            }
        }

        private @Nullable Object[] read(ResultSet row, ZoneId zone, List<ChangeRow> rows) throws SQLException {
            ByteBuffer header = ByteBuffer.wrap(row.getBytes(1));
            Lsn lsn = Lsn.read(header);
            int command = header.getInt();
            Lsn seqVal = Lsn.read(header);
            int code = header.getInt();
            byte[] mask = code >= CdcPosition.BEFORE_UPDATE
                    ? Arrays.copyOfRange(header.array(), header.position(), header.limit())
                    : null;
            if (!lsn.equals(commit)) {
                commit = lsn;
                LocalDateTime local = row.getObject(2, LocalDateTime.class);
                time = local == null ? Instant.now() : local.atZone(zone).toInstant();
            }
            Operation operation = switch (code) {
                case CdcPosition.DELETE -> Operation.DELETE;
                case CdcPosition.INSERT -> Operation.INSERT;
                case CdcPosition.BEFORE_UPDATE -> Operation.UPDATE_BEFORE;
                default -> Operation.UPDATE;
            };
            @Nullable
            Object[] values = values(row, operation.showsOldRow(), code == CdcPosition.BEFORE_UPDATE ? mask : null);
            Lsn highest = commit.equals(after.commit())
                    ? Objects.requireNonNullElse(highestSequence, after.sequence())
                    : Lsn.ZERO;
            highestSequence = highest.max(seqVal);
            after = new CdcPosition(commit, command, seqVal, code);
            rows.add(new ChangeRow(
                    schema,
                    operation,
                    after,
                    time,
                    values,
                    null,
                    mask,
                    code == CdcPosition.INSERT && !seqVal.isAfter(highest)));
            return values;
        }
    }

    /**
     * A NULL that the table cannot have held is a value that the server did not supply.
     *
     * @param mask of the old row of an update, whose unchanged columns are filled in from the new one later
     */
    private @Nullable Object[] values(ResultSet results, boolean oldRow, byte @Nullable [] mask) throws SQLException {
        @Nullable Object[] values = decoder.read(results, FIRST_VALUE);
        for (int i = 0; i < values.length; i++) {
            if (values[i] == null) {
                CapturedColumn column = columns.get(i);
                TableColumn source = column.source();
                boolean absent = source == null
                        || (oldRow && column.type().lacksBeforeImage())
                        || (!source.nullable() && (mask == null || schema.changed(mask, i)));
                values[i] = absent ? TableSchema.ABSENT : null;
            }
        }
        return values;
    }
}
