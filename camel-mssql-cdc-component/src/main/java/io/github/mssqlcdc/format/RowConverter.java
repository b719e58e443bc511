package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.change.SetupException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.camel.Converter;
import org.apache.camel.Exchange;
import org.apache.camel.TypeConversionException;
import org.apache.camel.TypeConverter;
import org.apache.camel.spi.TypeConverterRegistry;
import org.jspecify.annotations.Nullable;

/** Lets endpoints that want text or bytes, such as file: and http:, take a row or a group as JSON in UTF-8; and beans a row as their own class. */
@Converter(generateLoader = true)
public final class RowConverter {
    private RowConverter() {}

    @Converter
    public static String toJson(Row row) {
        return Json.of(row);
    }

    @Converter
    public static String toJson(Group group) {
        return Json.of(group);
    }

    @Converter
    public static byte[] toBytes(Row row) {
        return toJson(row).getBytes(StandardCharsets.UTF_8);
    }

    @Converter
    public static byte[] toBytes(Group group) {
        return toJson(group).getBytes(StandardCharsets.UTF_8);
    }

    @Converter
    public static InputStream toInputStream(Row row) {
        return new ByteArrayInputStream(toBytes(row));
    }

    @Converter
    public static InputStream toInputStream(Group group) {
        return new ByteArrayInputStream(toBytes(group));
    }

    @Converter
    public static String toJson(DebeziumGroup group) {
        return group.stream().map(DebeziumRecord::value).collect(Collectors.joining(",", "[", "]"));
    }

    @Converter
    public static byte[] toBytes(DebeziumGroup group) {
        return toJson(group).getBytes(StandardCharsets.UTF_8);
    }

    @Converter
    public static byte[] toBytes(DebeziumRecord record) {
        return record.value().getBytes(StandardCharsets.UTF_8);
    }

    @Converter
    public static InputStream toInputStream(DebeziumGroup group) {
        return new ByteArrayInputStream(toBytes(group));
    }

    @Converter
    public static InputStream toInputStream(DebeziumRecord record) {
        return new ByteArrayInputStream(toBytes(record));
    }

    /** To a user's record or bean. Camel prefers a converter from Map that they have. */
    @Converter(fallback = true)
    public static <T> @Nullable Object toObject(
            Class<T> type, @Nullable Exchange exchange, Object value, TypeConverterRegistry registry) {
        if (!(value instanceof Row row) || !RowBinder.mayBind(type)) {
            return null;
        }
        try {
            // After null, Camel would not ask again for a row of another table.
            return Objects.requireNonNullElse(RowBinder.bind(row, type), TypeConverter.MISS_VALUE);
        } catch (SetupException e) {
            // Around any other exception Camel would put one that quotes the row.
            throw new TypeConversionException("(a row)", type, e);
        }
    }
}
