package io.github.mssqlcdc.sqlserver.rowversion;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.source.Chunk;
import io.github.mssqlcdc.source.ChunkReader;
import io.github.mssqlcdc.sqlserver.PageBudget;
import io.github.mssqlcdc.sqlserver.RowDecoder;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.TableColumn;
import io.github.mssqlcdc.sqlserver.TableInstance;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one table along the index on its rowversion column. A row that is written meanwhile moves above the bound, and is read later. */
record VersionedTable(
        Session session,
        String identity,
        SourceTable table,
        TableColumn column,
        PageBudget budget,
        SeenRowversions seen)
        implements TableInstance {
    /** Nothing is ever cleaned up. */
    @Override
    public Position lowWater() {
        return RowversionPosition.endOf(1);
    }

    @Override
    public boolean wasCleanedUp() {
        return false;
    }

    /** A new rowversion column gives every row a new value, so no row is passed. */
    @Override
    public Transition follow(@Nullable CaptureInstance saved, boolean startsLater) {
        return Transition.NONE;
    }

    /** A scalar query over the variables {@code @after} and {@code @to}. */
    String firstRowversion() {
        return "SELECT TOP (1) " + column.reference("c") + between("@after", "@to");
    }

    private String from() {
        return " FROM " + schema().table().quoted() + " AS c WHERE " + column.reference("c");
    }

    private String between(String after, String upTo) {
        return from() + " > " + after + " AND " + column.reference("c") + " <= " + upTo + " ORDER BY "
                + column.reference("c");
    }

    @Override
    public ChunkReader<ChangeRow> changes(Position after, Position upTo) {
        return new Reader(
                this, ((RowversionPosition) after).doneFor(schema().objectId()), RowversionPosition.valueOf(upTo));
    }

    private static final class Reader implements ChunkReader<ChangeRow> {
        private static final String VALUE = "CAST(? AS binary(8))";

        private final VersionedTable source;
        private final RowDecoder decoder;
        private final long upTo;
        private long after;

        Reader(VersionedTable source, long after, long upTo) {
            this.source = source;
            this.decoder = RowDecoder.ofSourceTable(source.table.columns());
            this.after = after;
            this.upTo = upTo;
        }

        @Override
        public Chunk<ChangeRow> next(int maxRows, long maxBytes) {
            PageBudget.Page page = source.budget.page(maxRows, maxBytes);
            List<ChangeRow> rows = new ArrayList<>();
            Instant readAt = Instant.now();
            boolean last = source.session.query(
                    "SELECT TOP (?) " + source.column.reference("c") + ", " + decoder.selectList()
                            + source.between(VALUE, VALUE),
                    results -> page.fill(results, row -> read(row, readAt, rows)),
                    page.room(),
                    RowversionPosition.bytes(after),
                    RowversionPosition.bytes(upTo));
            if (!last && isShared(after)) {
                throw shared();
            }
            return new Chunk<>(rows, page.bytes(), last);
        }

        private boolean isShared(long value) {
            String sql = "SELECT TOP (2) " + source.column.reference("c") + source.from() + " = " + VALUE;
            return source.session
                            .list(sql, row -> true, (Object) RowversionPosition.bytes(value))
                            .size()
                    > 1;
        }

        private @Nullable Object[] read(ResultSet row, Instant readAt, List<ChangeRow> rows) throws SQLException {
            long value = RowversionPosition.valueOf(row.getBytes(1));
            if (value == after) {
                throw shared();
            }
            after = value;
            source.seen.add(value);
            @Nullable Object[] values = decoder.read(row, 2);
            rows.add(new ChangeRow(
                    source.schema(),
                    Operation.UPDATE,
                    new RowversionPosition(value, source.schema().objectId()),
                    readAt,
                    values));
            return values;
        }

        /** A position could not tell such rows apart. */
        private SetupException shared() {
            return new SetupException(Wording.of(
                    "Several rows have %s, as after a SELECT INTO. Update those rows, or use {startFrom=snapshot}.",
                    RowversionPosition.endOf(after).describe()));
        }
    }
}
