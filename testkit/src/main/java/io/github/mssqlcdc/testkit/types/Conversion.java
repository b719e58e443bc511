package io.github.mssqlcdc.testkit.types;

import io.github.mssqlcdc.testkit.error.SqlError;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Converts values between types, with SQL Server's rounding, padding and range checks. */
public final class Conversion {
    private Conversion() {}

    /** Converts as CAST does, which cuts a string that is too long. */
    public static @Nullable Object cast(@Nullable Object value, SqlType from, SqlType to) {
        if (value == null) {
            return null;
        }
        boolean clrBytes = to.family() == Family.BINARY && from.kind() != Kind.SQL_VARIANT;
        if (from.family() == Family.ENCODED && from.kind() != to.kind() && !clrBytes) {
            return Encoded.decode((byte[]) value, from, to);
        }
        try {
            return switch (to.family()) {
                case ENCODED -> from.kind() == to.kind() ? value : Encoded.encode(value, from, to);
                case INTEGER -> toInteger(value, from, to);
                case DECIMAL -> toDecimal(value, from, to);
                case FLOAT -> toFloat(value, from, to);
                case TEXT -> fit(toText(value, from, to), to);
                case BINARY -> fit(toBinary(value, from, to), to);
                case GUID -> toGuid(value, from, to);
                case TIME, DATE_TIME, OFFSET_DATE_TIME -> toTemporal(value, from, to);
            };
        } catch (NumberFormatException e) {
            throw new SqlError(
                    to.family() == Family.INTEGER ? 245 : 8114,
                    "Conversion failed when converting the value '%s' to data type %s."
                            .formatted(value, to.kind().sqlName()),
                    e);
        } catch (ArithmeticException e) {
            throw overflow(to);
        }
    }

    /** Converts as storing in a column does, which refuses a string that is too long. */
    public static @Nullable Object assign(@Nullable Object value, SqlType from, SqlType to) {
        if (value instanceof String && to.family() == Family.BINARY) {
            throw new SqlError(
                    257,
                    "Implicit conversion from data type %s to %s is not allowed."
                            .formatted(from.kind().sqlName(), to.kind().sqlName()));
        }
        if (from.family() == to.family()
                && to.family() != Family.ENCODED
                && !to.isMax()
                && length(value) > to.length()) {
            throw new SqlError(2628, "String or binary data would be truncated.");
        }
        return cast(value, from, to);
    }

    public static SqlError overflow(SqlType to) {
        return new SqlError(
                8115,
                "Arithmetic overflow error converting expression to data type "
                        + to.kind().sqlName() + ".");
    }

    private static int length(@Nullable Object value) {
        if (value instanceof String text) {
            return text.stripTrailing().length();
        }
        return value instanceof byte[] bytes ? bytes.length : 0;
    }

    private static Long toInteger(Object value, SqlType from, SqlType to) {
        if (to.kind() == Kind.BIT) {
            if (value instanceof String text && text.matches("(?i)true|false")) {
                return Boolean.parseBoolean(text) ? 1L : 0L;
            }
            return number(value, from, to).signum() == 0 ? 0L : 1L;
        }
        long integer;
        if (value instanceof Long same) {
            integer = same;
        } else if (value instanceof String text) {
            integer = text.isBlank() ? 0 : Long.parseLong(text.strip());
        } else {
            integer = number(value, from, to).setScale(0, RoundingMode.DOWN).longValueExact();
        }
        boolean fits = switch (to.kind()) {
            case TINYINT -> integer >= 0 && integer <= 255;
            case SMALLINT -> integer == (short) integer;
            case INT -> integer == (int) integer;
            default -> true;
        };
        if (!fits) {
            throw overflow(to);
        }
        return integer;
    }

    private static BigDecimal toDecimal(Object value, SqlType from, SqlType to) {
        BigDecimal decimal = number(value, from, to).setScale(to.scale(), RoundingMode.HALF_UP);
        boolean fits = switch (to.kind()) {
            case MONEY, SMALLMONEY -> decimal.unscaledValue().bitLength() < to.length() * Byte.SIZE;
            default -> decimal.precision() <= to.precision();
        };
        if (!fits) {
            throw overflow(to);
        }
        return decimal;
    }

    private static Double toFloat(Object value, SqlType from, SqlType to) {
        double wide =
                value instanceof Double same ? same : number(value, from, to).doubleValue();
        double result = to.kind() == Kind.REAL ? (float) wide : wide;
        if (!Double.isFinite(result)) {
            throw overflow(to);
        }
        return result;
    }

    private static BigDecimal number(Object value, SqlType from, SqlType to) {
        return switch (from.family()) {
            case INTEGER -> BigDecimal.valueOf((Long) value);
            case DECIMAL -> (BigDecimal) value;
            case FLOAT -> BigDecimal.valueOf((Double) value);
            case TEXT -> new BigDecimal(((String) value).strip());
            case BINARY -> new BigDecimal(new BigInteger(1, (byte[]) value));
            default -> throw notAllowed(from, to);
        };
    }

    private static String toText(Object value, SqlType from, SqlType to) {
        return switch (from.family()) {
            case TEXT ->
                to.kind().isUnicode() ? (String) value : TextBytes.narrow((String) value, TextBytes.codePage(to));
            case INTEGER, FLOAT -> value.toString();
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case BINARY -> TextBytes.decode((byte[]) value, to);
            case GUID -> Guids.format((byte[]) value);
            case ENCODED -> throw notAllowed(from, to);
            case TIME, DATE_TIME, OFFSET_DATE_TIME -> Temporals.format(value, from);
        };
    }

    private static String fit(String text, SqlType to) {
        if (to.isMax()) {
            return text;
        } else if (text.length() >= to.length()) {
            return text.substring(0, to.length());
        }
        boolean padded = to.kind() == Kind.CHAR || to.kind() == Kind.NCHAR;
        return padded ? text + " ".repeat(to.length() - text.length()) : text;
    }

    private static byte[] toBinary(Object value, SqlType from, SqlType to) {
        return switch (from.family()) {
            case BINARY, ENCODED -> (byte[]) value;
            case TEXT -> TextBytes.encode((String) value, from);
            case GUID -> Guids.toWire((byte[]) value);
            case INTEGER -> bigEndian((Long) value, to.kind() == Kind.BINARY ? to.length() : from.length());
            // Not SQL Server's bytes, but they tell values apart.
            case DECIMAL, FLOAT, TIME, DATE_TIME, OFFSET_DATE_TIME ->
                value.toString().getBytes(StandardCharsets.US_ASCII);
        };
    }

    private static byte[] bigEndian(long value, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < Math.min(length, Long.BYTES); i++) {
            bytes[length - 1 - i] = (byte) (value >> (Byte.SIZE * i));
        }
        return bytes;
    }

    private static byte[] fit(byte[] bytes, SqlType to) {
        boolean fits = to.isMax()
                || bytes.length == to.length()
                || (to.kind() == Kind.VARBINARY && bytes.length < to.length());
        return fits ? bytes : Arrays.copyOf(bytes, to.length());
    }

    private static byte[] toGuid(Object value, SqlType from, SqlType to) {
        return switch (from.family()) {
            case GUID -> (byte[]) value;
            case TEXT -> Guids.parse((String) value);
            case BINARY -> Guids.fromWire(Arrays.copyOf((byte[]) value, to.length()));
            default -> throw notAllowed(from, to);
        };
    }

    private static Object toTemporal(Object value, SqlType from, SqlType to) {
        if (!from.family().isTemporal() && from.family() != Family.TEXT) {
            throw notAllowed(from, to);
        }
        return Temporals.convert(value, from, to);
    }

    static SqlError notAllowed(SqlType from, SqlType to) {
        return new SqlError(
                529,
                "Explicit conversion from data type %s to %s is not allowed."
                        .formatted(from.kind().sqlName(), to.kind().sqlName()));
    }
}
