package io.github.mssqlcdc.sqlserver.cdc;

import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A log sequence number: ten bytes, ordered as one unsigned big-endian number. */
final class Lsn implements Comparable<Lsn> {
    static final Lsn ZERO = new Lsn(0, 0);
    static final Lsn MAX = new Lsn(-1, 0xFFFF);

    private static final int BYTES = 10;
    private static final HexFormat HEX = HexFormat.of();

    private final long high;
    private final int low;

    // The changes of a transaction share one instance, so its text is made once.
    private @Nullable String text;

    private Lsn(long high, int low) {
        this.high = high;
        this.low = low;
    }

    static Lsn of(byte[] bytes) {
        if (bytes.length != BYTES) {
            throw new IllegalArgumentException("An LSN has 10 bytes, not " + bytes.length);
        }
        return read(ByteBuffer.wrap(bytes));
    }

    static Lsn read(ByteBuffer buffer) {
        return new Lsn(buffer.getLong(), Short.toUnsignedInt(buffer.getShort()));
    }

    /** Reads 20 hex digits. */
    static Lsn parse(String hex) {
        return of(HEX.parseHex(hex));
    }

    /** Null for NULL. */
    static @Nullable Lsn read(ResultSet row, int index) throws SQLException {
        byte[] bytes = row.getBytes(index);
        return bytes == null ? null : of(bytes);
    }

    byte[] bytes() {
        return ByteBuffer.allocate(BYTES).putLong(high).putShort((short) low).array();
    }

    Lsn next() {
        return low == 0xFFFF ? new Lsn(high + 1, 0) : new Lsn(high, low + 1);
    }

    /** The number before this one; zero has none, and stays zero. */
    Lsn previous() {
        if (equals(ZERO)) {
            return this;
        }
        return low == 0 ? new Lsn(high - 1, 0xFFFF) : new Lsn(high, low - 1);
    }

    boolean isAfter(Lsn other) {
        return compareTo(other) > 0;
    }

    Lsn max(Lsn other) {
        return isAfter(other) ? this : other;
    }

    @Override
    public int compareTo(Lsn other) {
        return high == other.high ? Integer.compare(low, other.low) : Long.compareUnsigned(high, other.high);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Lsn lsn && high == lsn.high && low == lsn.low;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(high) * 31 + low;
    }

    /** 20 lower-case hex digits. */
    @Override
    public String toString() {
        String known = text;
        if (known == null) {
            known = HEX.toHexDigits(high) + HEX.toHexDigits((short) low);
            text = known;
        }
        return known;
    }
}
