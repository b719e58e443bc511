package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.ColumnType;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column's type in the replica.
 *
 * @param size the digits of an exact number, or the characters of a text; 0 for no limit
 * @param scale the digits after the point, of a decimal or of a time's seconds
 */
record TargetType(Kind kind, int size, int scale) {
    /** No target has more digits of a second. */
    static final int FINEST = 6;

    static final TargetType TEXT = of(Kind.TEXT);
    static final TargetType BOOLEAN = new TargetType(Kind.BOOLEAN, 1, 0);
    static final TargetType SMALLINT = new TargetType(Kind.INTEGER, 5, 0);
    static final TargetType INTEGER = new TargetType(Kind.INTEGER, 10, 0);
    static final TargetType BIGINT = new TargetType(Kind.INTEGER, 19, 0);
    static final TargetType INSTANT = new TargetType(Kind.TIMESTAMPTZ, 0, FINEST);

    private static final int DIGITS_OF_DOUBLE = 15;
    private static final Pattern PARAMETERS = Pattern.compile("\\((\\d+)(?:, ?(\\d+))?\\)");

    /** In each family of kinds, a later one holds the values of an earlier one. */
    enum Kind {
        BOOLEAN,
        INTEGER,
        DECIMAL,
        REAL,
        DOUBLE,
        DATE,
        TIMESTAMP,
        TIMESTAMPTZ,
        TIME,
        UUID,
        BINARY,
        TEXT;

        boolean isExactNumber() {
            return compareTo(DECIMAL) <= 0;
        }

        boolean isNumber() {
            return compareTo(DOUBLE) <= 0;
        }

        boolean hasDate() {
            return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
        }
    }

    static TargetType of(Kind kind) {
        return new TargetType(kind, 0, 0);
    }

    static TargetType of(ColumnType source) {
        int scale = Math.min(source.scale(), FINEST);
        return switch (source.name()) {
            case "bit" -> BOOLEAN;
            case "tinyint", "smallint" -> SMALLINT;
            case "int" -> INTEGER;
            case "bigint" -> BIGINT;
            case "decimal", "numeric" -> new TargetType(Kind.DECIMAL, source.precision(), source.scale());
            case "money" -> new TargetType(Kind.DECIMAL, 19, 4);
            case "smallmoney" -> new TargetType(Kind.DECIMAL, 10, 4);
            case "real" -> of(Kind.REAL);
            case "float" -> of(Kind.DOUBLE);
            case "char", "varchar", "nchar", "nvarchar" -> new TargetType(Kind.TEXT, Math.max(0, source.length()), 0);
            case "binary", "varbinary", "image", "rowversion" -> of(Kind.BINARY);
            case "date" -> of(Kind.DATE);
            case "time" -> new TargetType(Kind.TIME, 0, scale);
            case "smalldatetime" -> of(Kind.TIMESTAMP);
            case "datetime" -> new TargetType(Kind.TIMESTAMP, 0, 3);
            case "datetime2" -> new TargetType(Kind.TIMESTAMP, 0, scale);
            case "datetimeoffset" -> new TargetType(Kind.TIMESTAMPTZ, 0, scale);
            case "uniqueidentifier" -> of(Kind.UUID);
            default -> TEXT;
        };
    }

    /** Reads a type as a database's catalog spells it. Null for one that the replica does not write. */
    static @Nullable TargetType parse(String declared) {
        Matcher parameters = PARAMETERS.matcher(declared);
        boolean any = parameters.find();
        int first = any ? Integer.parseInt(parameters.group(1)) : 0;
        int second = any && parameters.group(2) != null ? Integer.parseInt(parameters.group(2)) : 0;
        int scale = any ? first : FINEST;
        return switch (parameters.replaceFirst("").toLowerCase(Locale.ROOT).replace(" without time zone", "")) {
            case "boolean" -> BOOLEAN;
            case "smallint" -> SMALLINT;
            case "integer" -> INTEGER;
            case "bigint" -> BIGINT;
            case "numeric", "decimal" -> new TargetType(Kind.DECIMAL, first, second);
            case "real", "float" -> of(Kind.REAL);
            case "double", "double precision" -> of(Kind.DOUBLE);
            case "text", "varchar", "character varying" -> new TargetType(Kind.TEXT, first, 0);
            case "bytea", "blob" -> of(Kind.BINARY);
            case "date" -> of(Kind.DATE);
            case "time" -> new TargetType(Kind.TIME, 0, scale);
            case "timestamp" -> new TargetType(Kind.TIMESTAMP, 0, scale);
            case "timestamp with time zone" -> new TargetType(Kind.TIMESTAMPTZ, 0, scale);
            case "uuid" -> of(Kind.UUID);
            default -> null;
        };
    }

    /** In standard SQL. */
    String declaration() {
        return switch (kind) {
            case INTEGER -> equals(SMALLINT) ? "smallint" : equals(INTEGER) ? "integer" : "bigint";
            case DECIMAL -> size == 0 ? "numeric" : "numeric(" + size + "," + scale + ")";
            case DOUBLE -> "double precision";
            case TEXT -> size == 0 ? "text" : "varchar(" + size + ")";
            case BINARY -> "bytea";
            case TIME, TIMESTAMP, TIMESTAMPTZ ->
                kind.name().toLowerCase(Locale.ROOT) + (scale == FINEST ? "" : "(" + scale + ")");
            default -> kind.name().toLowerCase(Locale.ROOT);
        };
    }

    /** The narrowest type that holds every value of both. */
    TargetType widenFor(TargetType other) {
        TargetType low = kind.compareTo(other.kind) <= 0 ? this : other;
        TargetType high = kind.compareTo(other.kind) <= 0 ? other : this;
        int finer = Math.max(scale, other.scale);
        boolean unlimited = size == 0 || other.size == 0;
        if (high.kind == Kind.DECIMAL) {
            return unlimited
                    ? of(Kind.DECIMAL)
                    : new TargetType(Kind.DECIMAL, Math.max(size - scale, other.size - other.scale) + finer, finer);
        }
        if (kind == other.kind || high.kind == Kind.INTEGER || (low.kind.hasDate() && high.kind.hasDate())) {
            return new TargetType(high.kind, unlimited ? 0 : Math.max(size, other.size), finer);
        }
        if (high.kind.isNumber()) {
            return of(
                    low.kind.isExactNumber() && (low.size == 0 || low.size > DIGITS_OF_DOUBLE)
                            ? Kind.DECIMAL
                            : Kind.DOUBLE);
        }
        return TEXT;
    }
}
