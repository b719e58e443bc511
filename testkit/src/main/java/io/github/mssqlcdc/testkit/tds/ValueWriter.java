package io.github.mssqlcdc.testkit.tds;

import io.github.mssqlcdc.testkit.types.Collation;
import io.github.mssqlcdc.testkit.types.Family;
import io.github.mssqlcdc.testkit.types.Guids;
import io.github.mssqlcdc.testkit.types.Kind;
import io.github.mssqlcdc.testkit.types.SqlType;
import io.github.mssqlcdc.testkit.types.Temporals;
import io.github.mssqlcdc.testkit.types.TextBytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Encodes the types and values of result columns. */
record ValueWriter(PacketWriter out) {
    private static final int ROWVERSION_USER_TYPE = 80;
    private static final int NULLABLE = 0x01;
    private static final int TEXT_POINTER_BYTES = 16;
    private static final int TEXT_TIMESTAMP_BYTES = 8;

    /** The user type, the flags and TYPE_INFO. */
    void type(SqlType type) {
        out.integer(type.kind() == Kind.TIMESTAMP ? ROWVERSION_USER_TYPE : 0, 4);
        out.u16(NULLABLE);
        out.u8(WireTypes.code(type.kind()));
        switch (type.kind()) {
            case DATE -> {}
            case XML -> out.u8(0);
            case TIME, DATETIME2, DATETIMEOFFSET -> out.u8(type.scale());
            case DECIMAL, NUMERIC -> {
                out.u8(type.length());
                out.u8(type.precision());
                out.u8(type.scale());
            }
            case TEXT, NTEXT, IMAGE -> {
                out.integer(Integer.MAX_VALUE - (type.kind().isUnicode() ? 1 : 0), 4);
                collation(type);
                // The name of the column's table: one part, left empty.
                out.u8(1);
                out.text("", 2);
            }
            case CHAR, VARCHAR, NCHAR, NVARCHAR, BINARY, VARBINARY, TIMESTAMP -> {
                out.u16(type.isMax() ? WireTypes.NO_LENGTH : type.maxBytes());
                collation(type);
            }
            default -> out.u8(type.length());
        }
    }

    void value(SqlType type, @Nullable Object value) {
        if (type.family() == Family.TEXT || type.family() == Family.BINARY) {
            string(type, value instanceof String text ? TextBytes.encode(text, type) : (byte[]) value);
        } else if (value == null) {
            out.u8(0);
        } else {
            out.u8(type.length());
            fixed(type, value);
        }
    }

    private void collation(SqlType type) {
        if (type.family() == Family.TEXT) {
            WireTypes.writeCollation(out, Objects.requireNonNullElse(type.collation(), Collation.DEFAULT));
        }
    }

    private void string(SqlType type, byte @Nullable [] bytes) {
        if (bytes == null) {
            out.integer(type.kind().isLegacyLob() ? 0 : -1, type.kind().isLegacyLob() ? 1 : type.isMax() ? 8 : 2);
        } else if (type.kind().isLegacyLob()) {
            out.u8(TEXT_POINTER_BYTES);
            out.bytes(new byte[TEXT_POINTER_BYTES + TEXT_TIMESTAMP_BYTES]);
            prefixed(bytes, 4);
        } else if (type.isMax()) {
            // The total length, then chunks up to an empty one.
            out.integer(bytes.length, 8);
            if (bytes.length > 0) {
                prefixed(bytes, 4);
            }
            out.integer(0, 4);
        } else {
            prefixed(bytes, 2);
        }
    }

    private void prefixed(byte[] bytes, int lengthBytes) {
        out.integer(bytes.length, lengthBytes);
        out.bytes(bytes);
    }

    private void fixed(SqlType type, Object value) {
        switch (type.kind()) {
            case REAL -> out.integer(Float.floatToIntBits(((Double) value).floatValue()), 4);
            case FLOAT -> out.integer(Double.doubleToLongBits((Double) value), 8);
            case SMALLMONEY -> out.integer(unscaled(value, type).longValue(), 4);
            case MONEY -> {
                long units = unscaled(value, type).longValue();
                out.integer(units >> Integer.SIZE, 4);
                out.integer(units, 4);
            }
            case DECIMAL, NUMERIC -> decimal(unscaled(value, type), type.length() - 1);
            case UNIQUEIDENTIFIER -> out.bytes(Guids.toWire((byte[]) value));
            case DATE, TIME, SMALLDATETIME, DATETIME, DATETIME2, DATETIMEOFFSET ->
                temporal(type, Temporals.widen(value));
            default -> out.integer((Long) value, type.length());
        }
    }

    private static BigInteger unscaled(Object value, SqlType type) {
        return ((BigDecimal) value).setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue();
    }

    private void decimal(BigInteger unscaled, int length) {
        out.u8(unscaled.signum() < 0 ? 0 : 1);
        byte[] magnitude = unscaled.abs().toByteArray();
        for (int i = 1; i <= length; i++) {
            out.u8(i <= magnitude.length ? magnitude[magnitude.length - i] : 0);
        }
    }

    private void temporal(SqlType type, OffsetDateTime moment) {
        LocalDateTime utc =
                moment.toLocalDateTime().minusSeconds(moment.getOffset().getTotalSeconds());
        Kind kind = type.kind();
        if (kind == Kind.DATETIME || kind == Kind.SMALLDATETIME) {
            int half = type.length() / 2;
            out.integer(ChronoUnit.DAYS.between(Temporals.BASE_DATE, utc), half);
            out.integer(
                    kind == Kind.DATETIME
                            ? Temporals.ticks(utc.toLocalTime())
                            : utc.toLocalTime().toSecondOfDay() / 60,
                    half);
            return;
        }
        if (kind != Kind.DATE) {
            out.integer(
                    utc.toLocalTime().toNanoOfDay() / Temporals.unit(type.scale()),
                    SqlType.temporal(Kind.TIME, type.scale()).length());
        }
        if (kind != Kind.TIME) {
            out.integer(ChronoUnit.DAYS.between(WireTypes.FIRST_DATE, utc), 3);
        }
        if (kind == Kind.DATETIMEOFFSET) {
            out.u16(moment.getOffset().getTotalSeconds() / 60);
        }
    }
}
