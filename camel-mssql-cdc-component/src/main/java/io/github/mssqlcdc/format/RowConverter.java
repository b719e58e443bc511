package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.Row;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.apache.camel.Converter;

/** Lets endpoints that want text or bytes, such as file: and http:, take a row or a group as JSON in UTF-8. */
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
}
