package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A column's base type, from sys.columns: how to select it, and how to decode it exactly. */
public record SqlType(String name, int maxLength, int precision, int scale) {
    /** Selects a type from sys.columns AS c. An alias type gives its base type; the CLR types share one system type id. */
    public static final String COLUMNS =
            "TYPE_NAME(CASE WHEN c.system_type_id = 240 THEN c.user_type_id ELSE c.system_type_id END),\n"
                    + "  c.max_length, c.precision, c.scale";

    private static final int UNLIMITED = -1;

    private static final DateTimeFormatter OFFSET_TEXT = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendLiteral(' ')
            .appendOffset("+HH:MM", "+00:00")
            .toFormatter(Locale.ROOT);

    public interface Decoder {
        @Nullable
        Object read(ResultSet row, int index) throws SQLException;
    }

    public static SqlType read(ResultSet row, int first) throws SQLException {
        return new SqlType(
                String.valueOf(row.getString(first)),
                row.getInt(first + 1),
                row.getInt(first + 2),
                row.getInt(first + 3));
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
        return switch (name) {
            // The driver takes this type through java.sql.Timestamp, which moves ten days of October 1582.
            case "datetimeoffset" -> "CAST(" + column + " AS varchar(34))";
            case "hierarchyid" -> column + ".ToString()";
            case "geometry", "geography" -> column + ".AsTextZM()";
            case "sql_variant" -> Variants.select(column);
            default -> column;
        };
    }

    /** Null for a type that is not supported. The java.sql date classes are avoided: they pass through the JVM's zone. */
    @Nullable
    Decoder decoder() {
        return switch (name) {
            case "bit" -> (row, i) -> unlessNull(row.getBoolean(i), row);
            case "tinyint", "smallint" -> (row, i) -> unlessNull(row.getShort(i), row);
            case "int" -> (row, i) -> unlessNull(row.getInt(i), row);
            case "bigint" -> (row, i) -> unlessNull(row.getLong(i), row);
            case "decimal", "numeric", "money", "smallmoney" -> ResultSet::getBigDecimal;
            case "real" -> (row, i) -> unlessNull(row.getFloat(i), row);
            case "float" -> (row, i) -> unlessNull(row.getDouble(i), row);
            case "char", "varchar", "text", "nchar", "nvarchar", "ntext", "xml", "json" -> ResultSet::getString;
            case "binary", "varbinary", "image", "timestamp" -> ResultSet::getBytes;
            case "date" -> (row, i) -> row.getObject(i, LocalDate.class);
            case "time" -> (row, i) -> row.getObject(i, LocalTime.class);
            case "datetime", "datetime2", "smalldatetime" -> (row, i) -> row.getObject(i, LocalDateTime.class);
            case "datetimeoffset" -> text(SqlType::parseOffset);
            case "hierarchyid", "geometry", "geography" -> ResultSet::getString;
            case "sql_variant" -> text(Variants::parse);
            case "uniqueidentifier" -> text(UUID::fromString);
            default -> null;
        };
    }

    private static @Nullable Object unlessNull(Object value, ResultSet row) throws SQLException {
        return row.wasNull() ? null : value;
    }

    private static Decoder text(Function<String, Object> parser) {
        return (row, i) -> {
            String value = row.getString(i);
            return value == null ? null : parser.apply(value);
        };
    }

    /** The server stores no before-image of these types. */
    public boolean lacksBeforeImage() {
        return name.equals("text") || name.equals("ntext") || name.equals("image");
    }

    boolean isBinary() {
        return name.endsWith("binary") || name.equals("timestamp");
    }

    boolean isUnbounded() {
        return maxLength == UNLIMITED || lacksBeforeImage();
    }
}
