package io.github.mssqlcdc.testkit.tds;

import io.github.mssqlcdc.testkit.error.SqlError;
import io.github.mssqlcdc.testkit.types.Datum;
import io.github.mssqlcdc.testkit.types.Family;
import io.github.mssqlcdc.testkit.types.Guids;
import io.github.mssqlcdc.testkit.types.Kind;
import io.github.mssqlcdc.testkit.types.SqlType;
import io.github.mssqlcdc.testkit.types.Temporals;
import io.github.mssqlcdc.testkit.types.TextBytes;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Decodes the parameters of a remote procedure call. */
record ValueReader(Message in) {
    private static final Datum NULL = new Datum(SqlType.NULL, null);
    private static final SqlType VARCHAR = SqlType.sized(Kind.VARCHAR, SqlType.MAX);
    private static final SqlType VARBINARY = SqlType.sized(Kind.VARBINARY, SqlType.MAX);

    /** Reads TYPE_INFO and a value. The type is only wide enough: the declaration gives the true one. */
    Datum read() {
        int code = in.u8();
        return switch (code) {
            case WireTypes.NVARCHAR, WireTypes.NCHAR -> string(SqlType.NVARCHAR_MAX);
            case WireTypes.VARCHAR, WireTypes.CHAR -> string(VARCHAR);
            case WireTypes.VARBINARY, WireTypes.BINARY -> string(VARBINARY);
            case WireTypes.NTEXT -> legacyLob(SqlType.NVARCHAR_MAX);
            case WireTypes.TEXT -> legacyLob(VARCHAR);
            case WireTypes.IMAGE -> legacyLob(VARBINARY);
            case WireTypes.DECIMAL, WireTypes.NUMERIC -> decimal();
            case WireTypes.DATE -> in.u8() == 0 ? NULL : new Datum(SqlType.of(Kind.DATE), date().atStartOfDay());
            case WireTypes.TIME, WireTypes.DATETIME2, WireTypes.DATETIMEOFFSET -> scaled(code, in.u8());
            case WireTypes.INT, WireTypes.BIT, WireTypes.FLOAT, WireTypes.MONEY, WireTypes.DATETIME, WireTypes.GUID -> {
                in.u8();
                int length = in.u8();
                yield length == 0 ? NULL : fixed(code, length);
            }
            default -> throw SqlError.unsupported("a parameter of TDS type 0x" + Integer.toHexString(code));
        };
    }

    private Datum fixed(int code, int length) {
        return switch (code) {
            case WireTypes.GUID -> new Datum(SqlType.of(Kind.UNIQUEIDENTIFIER), Guids.fromWire(in.bytes(length)));
            case WireTypes.FLOAT ->
                new Datum(
                        SqlType.of(Kind.FLOAT),
                        length == 4 ? in.body().getFloat() : in.body().getDouble());
            case WireTypes.MONEY ->
                new Datum(
                        SqlType.of(Kind.MONEY),
                        BigDecimal.valueOf(length == 4 ? signed(4) : (signed(4) << Integer.SIZE) | in.unsigned(4), 4));
            case WireTypes.DATETIME ->
                new Datum(
                        SqlType.DATETIME,
                        length == 4
                                ? Temporals.BASE_DATE
                                        .plusDays(in.u16())
                                        .atStartOfDay()
                                        .plusMinutes(in.u16())
                                : Temporals.atTicks(Temporals.BASE_DATE.plusDays(signed(4)), in.unsigned(4)));
            default -> new Datum(SqlType.BIGINT, length == 1 ? in.unsigned(1) : signed(length));
        };
    }

    private long signed(int length) {
        int unused = Long.SIZE - Byte.SIZE * length;
        return (in.unsigned(length) << unused) >> unused;
    }

    private Datum decimal() {
        in.bytes(2);
        int scale = in.u8();
        int length = in.u8();
        if (length == 0) {
            return NULL;
        }
        int sign = in.u8() == 0 ? -1 : 1;
        byte[] magnitude = new byte[length - 1];
        for (int i = magnitude.length - 1; i >= 0; i--) {
            magnitude[i] = in.body().get();
        }
        return new Datum(
                SqlType.decimal(Kind.DECIMAL, SqlType.MAX_PRECISION, scale),
                new BigDecimal(new BigInteger(sign, magnitude), scale));
    }

    private Datum scaled(int code, int scale) {
        if (in.u8() == 0) {
            return NULL;
        }
        SqlType timeType = SqlType.temporal(Kind.TIME, scale);
        LocalTime time = LocalTime.ofNanoOfDay(in.unsigned(timeType.length()) * Temporals.unit(scale));
        if (code == WireTypes.TIME) {
            return new Datum(timeType, time);
        }
        LocalDateTime local = date().atTime(time);
        if (code == WireTypes.DATETIME2) {
            return new Datum(SqlType.DATETIME2, local);
        }
        ZoneOffset offset = ZoneOffset.ofTotalSeconds(in.body().getShort() * 60);
        return new Datum(SqlType.DATETIMEOFFSET, local.atOffset(ZoneOffset.UTC).withOffsetSameInstant(offset));
    }

    private LocalDate date() {
        return WireTypes.FIRST_DATE.plusDays(in.unsigned(3));
    }

    private Datum string(SqlType type) {
        boolean max = in.u16() == WireTypes.NO_LENGTH;
        skipCollation(type);
        if (max) {
            return in.body().getLong() == -1 ? NULL : decode(type, chunks());
        }
        int length = in.u16();
        return length == WireTypes.NO_LENGTH ? NULL : decode(type, in.bytes(length));
    }

    private Datum legacyLob(SqlType type) {
        in.bytes(4);
        skipCollation(type);
        int length = in.body().getInt();
        return length == -1 ? NULL : decode(type, in.bytes(length));
    }

    private byte[] chunks() {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        for (int length = in.body().getInt(); length != 0; length = in.body().getInt()) {
            whole.writeBytes(in.bytes(length));
        }
        return whole.toByteArray();
    }

    private void skipCollation(SqlType type) {
        if (type.family() == Family.TEXT) {
            in.bytes(WireTypes.COLLATION_BYTES);
        }
    }

    private static Datum decode(SqlType type, byte[] bytes) {
        return new Datum(type, type.family() == Family.TEXT ? TextBytes.decode(bytes, type) : bytes);
    }
}
