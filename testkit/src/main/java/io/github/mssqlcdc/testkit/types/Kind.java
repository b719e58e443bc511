package io.github.mssqlcdc.testkit.types;

import java.util.Locale;
import java.util.stream.Stream;

/** The system types, in ascending order of data type precedence. */
public enum Kind {
    /** The literal NULL, which takes the type of whatever it meets. */
    NULL(0, Family.INTEGER, 4, 10, 0),
    BINARY(173, Family.BINARY),
    VARBINARY(165, Family.BINARY),
    CHAR(175, Family.TEXT),
    VARCHAR(167, Family.TEXT),
    NCHAR(239, Family.TEXT),
    NVARCHAR(231, Family.TEXT),
    UNIQUEIDENTIFIER(36, Family.GUID, 16, 0, 0),
    TIMESTAMP(189, Family.BINARY, 8, 0, 0),
    IMAGE(34, Family.BINARY, 16, 0, 0),
    TEXT(35, Family.TEXT, 16, 0, 0),
    NTEXT(99, Family.TEXT, 16, 0, 0),
    BIT(104, Family.INTEGER, 1, 1, 0),
    TINYINT(48, Family.INTEGER, 1, 3, 0),
    SMALLINT(52, Family.INTEGER, 2, 5, 0),
    INT(56, Family.INTEGER, 4, 10, 0),
    BIGINT(127, Family.INTEGER, 8, 19, 0),
    SMALLMONEY(122, Family.DECIMAL, 4, 10, 4),
    MONEY(60, Family.DECIMAL, 8, 19, 4),
    DECIMAL(106, Family.DECIMAL),
    NUMERIC(108, Family.DECIMAL),
    REAL(59, Family.FLOAT, 4, 24, 0),
    FLOAT(62, Family.FLOAT, 8, 53, 0),
    TIME(41, Family.TIME),
    DATE(40, Family.DATE_TIME, 3, 10, 0),
    SMALLDATETIME(58, Family.DATE_TIME, 4, 16, 0),
    DATETIME(61, Family.DATE_TIME, 8, 23, 3),
    DATETIME2(42, Family.DATE_TIME),
    DATETIMEOFFSET(43, Family.OFFSET_DATE_TIME),
    XML(241, Family.TEXT, -1, 0, 0),
    SQL_VARIANT(98, Family.ENCODED, 8016, 0, 0),
    HIERARCHYID(240, Family.ENCODED, 892, 0, 0),
    GEOMETRY(240, Family.ENCODED, -1, 0, 0),
    GEOGRAPHY(240, Family.ENCODED, -1, 0, 0),
    VECTOR(165, Family.ENCODED);

    private final int id;
    private final Family family;
    final int bytes;
    final int precision;
    final int scale;

    Kind(int id, Family family) {
        this(id, family, 0, 0, 0);
    }

    Kind(int id, Family family, int bytes, int precision, int scale) {
        this.id = id;
        this.family = family;
        this.bytes = bytes;
        this.precision = precision;
        this.scale = scale;
    }

    public static Stream<Kind> systemTypes() {
        return Stream.of(values()).filter(kind -> kind != NULL);
    }

    /** The {@code system_type_id}. */
    public int id() {
        return id;
    }

    public int userTypeId() {
        return switch (this) {
            case HIERARCHYID -> 128;
            case GEOMETRY -> 129;
            case GEOGRAPHY -> 130;
            case VECTOR -> 255;
            default -> id;
        };
    }

    public Family family() {
        return family;
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isUnicode() {
        return this == NCHAR || this == NVARCHAR || this == NTEXT || this == XML;
    }

    public boolean isLegacyLob() {
        return this == TEXT || this == NTEXT || this == IMAGE;
    }

    /** The greatest length short of (max). */
    public int lengthLimit() {
        return isUnicode() ? 4000 : 8000;
    }
}
