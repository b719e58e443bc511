package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.ColumnType;
import io.github.mssqlcdc.change.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How Debezium declares and encodes one type.
 *
 * @param name the logical name; null if it has none
 * @param encoder throws ArithmeticException for a value that the encoding cannot hold
 */
record DebeziumType(String type, @Nullable String name, Map<String, String> parameters, UnaryOperator<Object> encoder) {
    private static final String TIME = "io.debezium.time.";
    private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

    static DebeziumType of(ColumnType column, DecimalHandlingMode decimals, TimePrecisionMode times) {
        return switch (column.name()) {
            case "bit" -> plain("boolean");
            case "tinyint", "smallint" -> plain("int16");
            case "int" -> plain("int32");
            case "bigint" -> plain("int64");
            case "real" -> plain("float");
            case "float" -> plain("double");
            case "decimal", "numeric" -> decimal(column.precision(), column.scale(), decimals);
            case "money" -> decimal(19, 4, decimals);
            case "smallmoney" -> decimal(10, 4, decimals);
            case "binary", "varbinary", "image", "rowversion" -> plain("bytes");
            case "uniqueidentifier" -> text(null, value -> value.toString().toUpperCase(Locale.ROOT));
            case "date" ->
                times == TimePrecisionMode.ADAPTIVE
                        ? new DebeziumType("int32", TIME + "Date", Map.of(), day -> ((LocalDate) day).toEpochDay())
                        : iso("Date", times);
            case "time" ->
                times == TimePrecisionMode.ADAPTIVE
                        ? count("Time", column.scale(), LocalTime.MIDNIGHT)
                        : iso("Time", times);
            case "smalldatetime", "datetime", "datetime2" ->
                times == TimePrecisionMode.ADAPTIVE
                        ? count("Timestamp", column.scale(), EPOCH)
                        : iso("Timestamp", times);
            case "datetimeoffset" ->
                text(
                        TIME + "ZonedTimestamp",
                        time -> times == TimePrecisionMode.ISO_LOCAL
                                ? ((OffsetDateTime) time).withOffsetSameInstant(ZoneOffset.UTC)
                                : time);
            // Text, and a sql_variant of any type.
            default -> text(null, value -> value instanceof byte[] ? value : ValueText.of(value));
        };
    }

    private static DebeziumType plain(String type) {
        return new DebeziumType(type, null, Map.of(), value -> value);
    }

    private static DebeziumType text(@Nullable String name, UnaryOperator<Object> encoder) {
        return new DebeziumType("string", name, Map.of(), encoder);
    }

    private static DebeziumType decimal(int precision, int scale, DecimalHandlingMode mode) {
        return mode == DecimalHandlingMode.STRING
                ? text(null, ValueText::of)
                : new DebeziumType(
                        "bytes",
                        "org.apache.kafka.connect.data.Decimal",
                        new TreeMap<>(Map.of(
                                        "scale",
                                        String.valueOf(scale),
                                        "connect.decimal.precision",
                                        String.valueOf(precision)))
                                .descendingMap(),
                        number -> ((BigDecimal) number)
                                .setScale(scale, RoundingMode.HALF_UP)
                                .unscaledValue()
                                .toByteArray());
    }

    private static DebeziumType iso(String kind, TimePrecisionMode mode) {
        return mode == TimePrecisionMode.ISOSTRING
                ? text(TIME + "Iso" + kind, time -> ValueText.of(time) + "Z")
                : text(null, ValueText::of);
    }

    private static DebeziumType count(String kind, int scale, Temporal origin) {
        long nanosPerUnit = scale <= 3 ? 1_000_000 : scale <= 6 ? 1000 : 1;
        return new DebeziumType(
                scale <= 3 && kind.equals("Time") ? "int32" : "int64",
                TIME + (scale <= 3 ? "" : scale <= 6 ? "Micro" : "Nano") + kind,
                Map.of(),
                time -> {
                    Duration since = Duration.between(origin, (Temporal) time);
                    return Math.addExact(
                            Math.multiplyExact(since.getSeconds(), 1_000_000_000 / nanosPerUnit),
                            since.getNano() / nanosPerUnit);
                });
    }

    Map<String, Object> schema(boolean optional) {
        Map<String, Object> schema = new LinkedHashMap<>();
        schema.put("type", type);
        schema.put("optional", optional);
        if (name != null) {
            schema.put("name", name);
            schema.put("version", 1);
        }
        if (!parameters.isEmpty()) {
            schema.put("parameters", parameters);
        }
        return schema;
    }
}
