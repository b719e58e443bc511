package io.github.mssqlcdc.sqlserver.rowversion;

import io.github.mssqlcdc.change.Position;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place among a database's rowversions. The table tells apart the rows that SELECT INTO has copied with theirs. */
record RowversionPosition(long value, int tableId) implements Position {
    private static final int ALL_TABLES = Integer.MAX_VALUE;
    private static final HexFormat HEX = HexFormat.of();
    private static final Pattern TEXT = Pattern.compile("0000(\\p{XDigit}{16})-(\\p{XDigit}{8})-f{20}-[49]");
    private static final Comparator<RowversionPosition> ORDER =
            Comparator.comparingLong(RowversionPosition::value).thenComparingInt(RowversionPosition::tableId);

    static RowversionPosition endOf(long value) {
        return new RowversionPosition(value, ALL_TABLES);
    }

    static long valueOf(Position position) {
        return ((RowversionPosition) position).value;
    }

    static long valueOf(byte[] rowversion) {
        return ByteBuffer.wrap(rowversion).getLong();
    }

    static byte[] bytes(long value) {
        return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
    }

    static RowversionPosition parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a position among rowversions");
        }
        return new RowversionPosition(
                HexFormat.fromHexDigitsToLong(parts.group(1)), HexFormat.fromHexDigits(parts.group(2)) - 1);
    }

    /** The greatest rowversion that is done for a table. */
    long doneFor(int table) {
        return tableId >= table ? value : value - 1;
    }

    @Override
    public Position endOfCommit() {
        return endOf(value);
    }

    @Override
    public Position beforeCommit() {
        return endOf(Math.max(0, value - 1));
    }

    @Override
    public boolean endsCommit() {
        return tableId == ALL_TABLES;
    }

    @Override
    public boolean isInCommitOf(Position other) {
        return value == valueOf(other);
    }

    @Override
    public Long version() {
        return value;
    }

    @Override
    public String describe() {
        return "rowversion 0x" + HEX.toHexDigits(value);
    }

    @Override
    public int compareTo(Position other) {
        return ORDER.compare(this, (RowversionPosition) other);
    }

    @Override
    public String toString() {
        return "0000" + HEX.toHexDigits(value) + "-" + HEX.toHexDigits(tableId + 1) + "-" + "f".repeat(20)
                + (endsCommit() ? "-9" : "-4");
    }
}
