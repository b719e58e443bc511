package io.github.mssqlcdc.change;

import java.text.Normalizer;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Pattern;

/** Folds the text of a key, for a message group or a partition that must get all spellings of one row's key. */
public final class KeyText {
    private static final Pattern OFFSET_TIME =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]{5,18}(Z|[+-]\\d\\d:\\d\\d)");
    private static final String STROKED = "æœøðđłħıς";
    private static final String PLAIN = "aooddlhiσ";

    // Collations ignore some characters, and equate others in too many ways to list. So only ASCII stays, and the basic
    // Greek, Cyrillic, Korean and Chinese letters.
    private static final Pattern IN_DOUBT = Pattern.compile("[^ -~α-ωа-я\\u1100-\\u11F9\\u4E00-\\u9FA5]");
    private static final Pattern DIGRAPH = Pattern.compile("(?<=[aou])e+|(?<=a)a+");

    private KeyText() {}

    /**
     * Drops case, accents, width and trailing spaces, and writes a datetimeoffset in UTC. Different keys may share a result.
     *
     * @param text a value of a key column
     * @return what it shares with the values that SQL Server may hold equal to it
     */
    public static String fold(String text) {
        if (OFFSET_TIME.matcher(text).matches()) {
            try {
                return OffsetDateTime.parse(text).toInstant().toString();
            } catch (DateTimeParseException merelyText) {
                // It is folded as such.
            }
        }
        String letters = Normalizer.normalize(text, Normalizer.Form.NFKD)
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT)
                .replace("þ", "th");
        for (int i = 0; i < STROKED.length(); i++) {
            letters = letters.replace(STROKED.charAt(i), PLAIN.charAt(i));
        }
        return DIGRAPH.matcher(IN_DOUBT.matcher(letters).replaceAll(""))
                .replaceAll("")
                .stripTrailing();
    }
}
