package io.github.mssqlcdc.replica.jdbc;

import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.replica.spi.ReplicaTable;
import io.github.mssqlcdc.replica.spi.TargetType;
import java.util.Optional;

/** A row of PostgreSQL must fit in one page. Long values can leave the page, but numbers and times cannot. */
final class PostgresRowSize {
    /** For the default page of 8 kB. */
    static final int LIMIT = 8160;

    private static final int ROW_HEADER = 24;
    private static final int POINTER_TO_LONG_VALUE = 18;
    private static final int NUMERIC_HEADER = 3;

    private PostgresRowSize() {}

    /** It is no refusal, because NULLs and small numbers take less room, and the rows of a wide table are often mostly those. */
    static Optional<Wording> warning(ReplicaTable table) {
        int fullest = ROW_HEADER
                + table.columns().stream()
                        .mapToInt(column -> mostBytes(column.type()))
                        .sum();
        return fullest <= LIMIT
                ? Optional.empty()
                : Optional.of(Wording.of(
                        "A full row of %s needs about %s bytes in the replica, and would stop the stream. %s",
                        table.source().table(), fullest, remedy(table)));
    }

    static Wording tooWide(ReplicaTable table) {
        return Wording.of("A row is too big. %s", remedy(table));
    }

    private static Wording remedy(ReplicaTable table) {
        return Wording.of(
                "PostgreSQL holds at most %s bytes in a row, and the table has %s columns. Put some columns into {excludeColumns}.",
                LIMIT, table.columns().size());
    }

    /** A numeric takes two bytes for every four digits, on each side of its point. */
    private static int mostBytes(TargetType type) {
        return switch (type.kind()) {
            case BOOLEAN -> 1;
            case INTEGER -> type.equals(TargetType.SMALLINT) ? 2 : type.equals(TargetType.INTEGER) ? 4 : 8;
            case DECIMAL -> NUMERIC_HEADER + 2 * ((type.size() - type.scale() + 3) / 4 + (type.scale() + 3) / 4);
            case REAL, DATE -> 4;
            case DOUBLE, TIME, TIMESTAMP, TIMESTAMPTZ -> 8;
            case UUID -> 16;
            case TEXT, BINARY -> POINTER_TO_LONG_VALUE;
        };
    }
}
