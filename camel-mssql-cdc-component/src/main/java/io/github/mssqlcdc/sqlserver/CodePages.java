package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.SetupException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads char, varchar and text as the server's own cast to nvarchar gives them. The driver uses Java's code pages, which lack some
 * of Windows' characters. So the server converts the text, which doubles its bytes, unless the driver's result is known to be right.
 */
final class CodePages {
    private static final int LATIN = 1252;
    private static final int UTF_8 = 65001;
    private static final Set<Integer> MULTI_BYTE = Set.of(932, 936, 949, 950, UTF_8);
    private static final int LONGEST_NVARCHAR = 4000;
    private static final char REPLACEMENT = '\uFFFD';

    private CodePages() {}

    /** Any expression over a masked column would get the default mask, in place of the column's own. */
    static boolean isConvertedByServer(SqlType type) {
        return type.hasCodePage()
                && !type.masked()
                && type.codePage() != LATIN
                && (type.codePage() != UTF_8 || type.role() != SqlType.Role.VALUE);
    }

    /** Several bytes can be one character in Unicode. Only a binary collation holds such keys to be different. */
    private static boolean mayMerge(SqlType type) {
        return type.role() == SqlType.Role.BINARY_KEY && MULTI_BYTE.contains(type.codePage());
    }

    static String select(SqlType type, String column) {
        if (!isConvertedByServer(type)) {
            return column;
        }
        int length = type.maxLength();
        boolean large = type.isUnbounded() || length > LONGEST_NVARCHAR;
        String unicode = "CAST(" + column + " AS nvarchar(" + (large ? "max" : length) + "))";
        String bytes = "CAST(" + unicode + " AS varbinary(" + (large ? "max" : 2 * length) + "))";
        // No Unicode text has one byte.
        return mayMerge(type)
                ? "CASE WHEN CAST(CAST(%1$s AS varchar(%3$s)) AS varbinary(%3$s)) <> CAST(%2$s AS varbinary(%3$s)) THEN 0x00 ELSE %4$s END"
                        .formatted(unicode, column, length, bytes)
                : bytes;
    }

    /** @param unicode reads the bytes of Unicode text */
    static SqlType.Decoder decoder(SqlType type, SqlType.Decoder unicode) {
        if (!isConvertedByServer(type)) {
            return type.codePage() == LATIN ? CodePages::readLatin : ResultSet::getString;
        }
        return mayMerge(type) ? (row, index) -> readBinaryKey(type, row.getBytes(index)) : unicode;
    }

    /** Java's code page 1252 lacks five bytes. Windows maps each to the control character of the same number. */
    private static @Nullable String readLatin(ResultSet row, int index) throws SQLException {
        String text = row.getString(index);
        if (text == null || text.indexOf(REPLACEMENT) < 0) {
            return text;
        }
        byte[] bytes = row.getBytes(index);
        if (bytes.length != text.length()) {
            // The column has just been altered. The check that follows the read discards this row.
            return text;
        }
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (characters[i] == REPLACEMENT) {
                characters[i] = (char) Byte.toUnsignedInt(bytes[i]);
            }
        }
        return new String(characters);
    }

    private static @Nullable String readBinaryKey(SqlType type, byte @Nullable [] bytes) {
        if (bytes != null && bytes.length == 1) {
            throw new SetupException(
                    "A key has bytes that have no character of their own in code page " + type.codePage()
                            + ", so its row could be mistaken for another row. Correct the key in the source. If the key is in a captured change, also begin again from a snapshot. Or leave the table out.");
        }
        return bytes == null ? null : Utf16.exact(bytes);
    }
}
