package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.ColumnType;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.Wording;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column's base type, from sys.columns: how to select it, and how to decode it exactly.
 *
 * @param masked whether a dynamic data mask hides its values from the login
 * @param codePage of its collation; otherwise 0
 */
public record SqlType(String name, int maxLength, int precision, int scale, boolean masked, int codePage, Role role) {
    /** Whether the login sees through every mask of the database. */
    public static final String UNMASKS = "HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'UNMASK')";

    // An alias type gives its base type. The CLR types share a system type id, and vector shares that of
    // varbinary. Before SQL Server 2022, a column has no right of its own to UNMASK, and that test is NULL.
    private static final String COLUMNS = """

              TYPE_NAME(CASE WHEN c.system_type_id = 240 OR c.user_type_id < 256 THEN c.user_type_id ELSE c.system_type_id END),
              c.max_length, c.precision, c.scale,
              CASE WHEN NOT %s THEN 0 WHEN %s = 1 THEN 0
                WHEN HAS_PERMS_BY_NAME(QUOTENAME(OBJECT_SCHEMA_NAME(c.object_id)) + N'.' + QUOTENAME(OBJECT_NAME(c.object_id)),
                  'OBJECT', 'UNMASK', c.name, 'COLUMN') = 1 THEN 0 ELSE 1 END,
              CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int)""";

    private static final int UNLIMITED = -1;

    private static final DateTimeFormatter OFFSET_TEXT = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendLiteral(' ')
            .appendOffset("+HH:MM", "+00:00")
            .toFormatter(Locale.ROOT);

    /** What the column is to its table. The text of a key must never be read so that it equals another's. */
    public enum Role {
        VALUE,
        KEY,
        /** A part of the key that has a binary collation. */
        BINARY_KEY
    }

    public interface Decoder {
        @Nullable
        Object read(ResultSet row, int index) throws SQLException;
    }

    /** Selects a type from sys.columns AS c, given the condition on which the column has a mask. */
    public static String columns(String hasMask) {
        return COLUMNS.formatted(hasMask, UNMASKS);
    }

    public static SqlType read(ResultSet row, int first) throws SQLException {
        return new SqlType(
                String.valueOf(row.getString(first)),
                row.getInt(first + 1),
                row.getInt(first + 2),
                row.getInt(first + 3),
                row.getInt(first + 4) == 1,
                row.getInt(first + 5),
                Role.VALUE);
    }

    SqlType as(Role other) {
        return new SqlType(name, maxLength, precision, scale, masked, codePage, other);
    }

    public static OffsetDateTime parseOffset(String text) {
        return OffsetDateTime.parse(text, OFFSET_TEXT);
    }

    /** The type as T-SQL declares it. */
    String declaration() {
        return switch (name) {
            case "char", "varchar", "binary", "varbinary" -> name + length(1);
            case "nchar", "nvarchar" -> name + length(2);
            case "decimal", "numeric" -> name + "(" + precision + "," + scale + ")";
            case "time", "datetime2", "datetimeoffset" -> name + "(" + scale + ")";
            case "timestamp" -> "rowversion";
            default -> name;
        };
    }

    /** Equal for types between which ALTER COLUMN keeps every value, or else fails. A checkpoint holds a hash of it. */
    String valueShape() {
        return switch (name) {
            case "tinyint", "smallint", "int", "bigint" -> "int";
            case "varchar", "text" -> "varchar";
            case "nvarchar", "ntext" -> "nvarchar";
            case "varbinary", "image" -> "varbinary";
            case "decimal", "numeric" -> "decimal " + scale;
            default -> declaration();
        };
    }

    ColumnType parts() {
        return switch (name) {
            case "char", "varchar", "binary", "varbinary" -> new ColumnType(name, maxLength, 0, 0);
            case "nchar", "nvarchar" ->
                new ColumnType(name, maxLength == UNLIMITED ? ColumnType.MAX : maxLength / 2, 0, 0);
            case "decimal", "numeric" -> new ColumnType(name, 0, precision, scale);
            case "time", "datetime2", "datetimeoffset" -> new ColumnType(name, 0, 0, scale);
            default -> new ColumnType(declaration(), 0, 0, 0);
        };
    }

    private String length(int bytesPerUnit) {
        return maxLength == UNLIMITED ? "(max)" : "(" + maxLength / bytesPerUnit + ")";
    }

    /** The expression that selects a column of this type. */
    public String select(String column) {
        if (masked) {
            // Any expression over a masked column gets the default mask, in place of the column's own.
            return isConverted() ? "CAST(" + column + " AS nvarchar(max))" : column;
        }
        return switch (name) {
            case "char", "varchar", "text" -> CodePages.select(this, column);
            case "nchar", "nvarchar" -> "CAST(" + column + " AS varbinary" + length(1) + ")";
            case "ntext" -> "CAST(CAST(" + column + " AS nvarchar(max)) AS varbinary(max))";
            case "vector" -> "CAST(" + column + " AS nvarchar(max))";
            // The driver takes this type through java.sql.Timestamp, which moves ten days of October 1582.
            case "datetimeoffset" -> "CAST(" + column + " AS varchar(34))";
            case "hierarchyid" -> column + ".ToString()";
            case "geometry" -> spatial(column, 0);
            case "geography" -> spatial(column, 4326);
            case "sql_variant" -> "CAST(" + Variants.select(column) + " AS varbinary(max))";
            default -> column;
        };
    }

    private static String spatial(String column, int defaultSrid) {
        return "CASE WHEN %1$s.STSrid = %2$s THEN N'' ELSE N'SRID=' + CAST(%1$s.STSrid AS nvarchar(11)) + N';' END + %1$s.AsTextZM()"
                .formatted(column, defaultSrid);
    }

    /** Whether the driver cannot read it as it is. */
    private boolean isConverted() {
        return Set.of("hierarchyid", "geometry", "geography", "sql_variant", "vector")
                .contains(name);
    }

    /** Null for a type that is not supported. The java.sql date classes are avoided: they pass through the JVM's zone. */
    public @Nullable Decoder decoder() {
        return switch (name) {
            case "bit" -> (row, i) -> row.getBoolean(i) ? true : unlessNull(false, row);
            case "tinyint", "smallint" -> (row, i) -> number(row.getShort(i), row);
            case "int" -> (row, i) -> number(row.getInt(i), row);
            case "bigint" -> (row, i) -> number(row.getLong(i), row);
            case "decimal", "numeric", "money", "smallmoney" -> ResultSet::getBigDecimal;
            case "real" -> (row, i) -> unlessNull(row.getFloat(i), row);
            case "float" -> (row, i) -> unlessNull(row.getDouble(i), row);
            case "char", "varchar", "text" -> CodePages.decoder(this, unicode(text -> text));
            case "xml", "json" -> ResultSet::getString;
            case "nchar", "nvarchar", "ntext" -> masked ? ResultSet::getString : unicode(text -> text);
            case "binary", "varbinary", "image", "timestamp" -> ResultSet::getBytes;
            case "date" -> (row, i) -> row.getObject(i, LocalDate.class);
            case "time" -> (row, i) -> row.getObject(i, LocalTime.class);
            case "datetime", "datetime2", "smalldatetime" -> (row, i) -> row.getObject(i, LocalDateTime.class);
            case "datetimeoffset" ->
                masked ? (row, i) -> row.getObject(i, OffsetDateTime.class) : text(SqlType::parseOffset);
            case "hierarchyid", "geometry", "geography", "vector" -> ResultSet::getString;
            case "sql_variant" -> masked ? ResultSet::getString : unicode(Variants::parse);
            case "uniqueidentifier" -> text(UUID::fromString);
            default -> null;
        };
    }

    private static @Nullable Object unlessNull(Object value, ResultSet row) throws SQLException {
        return row.wasNull() ? null : value;
    }

    /** The driver gives 0 for NULL. */
    private static @Nullable Object number(Number value, ResultSet row) throws SQLException {
        return value.longValue() != 0 ? value : unlessNull(value, row);
    }

    private static Decoder text(Function<String, Object> parser) {
        return (row, i) -> {
            String value = row.getString(i);
            return value == null ? null : parser.apply(value);
        };
    }

    private Decoder unicode(Function<String, Object> parser) {
        return (row, i) -> {
            byte[] bytes = row.getBytes(i);
            if (bytes != null && bytes.length % 2 == 1) {
                // The default mask of a binary value is one byte.
                throw new SetupException(
                        Wording.of(
                                "A text column has arrived masked, though the catalog did not say so. If a right was revoked, restart. If the column is computed from a masked column, grant UNMASK or add the column to {excludeColumns}."));
            }
            return bytes == null ? null : parser.apply(role == Role.VALUE ? Utf16.decode(bytes) : Utf16.exact(bytes));
        };
    }

    public boolean hasCodePage() {
        return name.equals("char") || name.equals("varchar") || name.equals("text");
    }

    /** The server stores no before-image of these types. */
    public boolean lacksBeforeImage() {
        return name.equals("text") || name.equals("ntext") || name.equals("image");
    }

    boolean isBinary() {
        return name.endsWith("binary") || name.equals("timestamp");
    }

    public boolean isUnbounded() {
        return maxLength == UNLIMITED || lacksBeforeImage();
    }
}
