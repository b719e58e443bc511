package io.github.mssqlcdc.change;

import java.text.Normalizer;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Gives different spellings of a key the same text, because a collation can treat them as equal. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's hidden tag.
public final class KeyText {
    private static final Pattern OFFSET_TIME =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]{5,18}(Z|[+-]\\d\\d:\\d\\d)");
    private static final String STROKED = "æœøðđłħıς";
    private static final String PLAIN = "aooddlhiσ";

    // Collations ignore some characters, and equate others in too many ways to list. So only ASCII stays, and the basic
    // Greek, Cyrillic, Korean and Chinese letters.
    private static final Pattern IN_DOUBT = Pattern.compile("[^ -~α-ωа-я\\u1100-\\u11F9\\u4E00-\\u9FA5]");
    private static final Pattern DIGRAPH = Pattern.compile("(?<=[aou])e+|(?<=a)a+");
    private static final Pattern TURKIC = Pattern.compile("TURKISH|AZERI|CP1254");
    private static final Pattern LATIN_ACCENTS = Pattern.compile("(?<=[a-zA-Z])[\\u0300-\\u036F]+");
    // Collations equate letters with accents and ligatures to vowels and to s, and some equate v to w.
    private static final String HASHED = "0123456789bcdfghjklmnpqrtxz";
    private static final String FOLDS_TO_UNHASHED = "ßæÆøØœŒı";

    private KeyText() {}

    /**
     * Returns the same text for all spellings of a key value. Use the result for a message group or a partition.
     *
     * <p>The method removes differences of case, accents, width and trailing spaces, and writes a datetimeoffset in
     * UTC. Different keys may have the same result.
     *
     * @param text a value of a key column
     * @return the same text for all values that SQL Server may treat as equal to this value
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

    /**
     * Folds only what a collation is sure to hold equal, for a replica, where two rows must never become one. Replicas
     * store hashes of the result.
     *
     * @param text a value of a key column
     * @param collation the column's collation
     * @return what it shares only with values that the collation holds equal to it
     * @hidden
     */
    public static String foldExactly(String text, String collation) {
        String name = collation.toUpperCase(Locale.ROOT);
        String folded = withoutPadding(text);
        if (name.contains("_CI")) {
            String dotted =
                    TURKIC.matcher(name).find() ? folded.replace('I', 'ı').replace('İ', 'i') : folded;
            folded = dotted.codePoints()
                    .map(c -> c == 'İ' ? c : Character.toLowerCase(c))
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
        }
        if (name.contains("_AI") && name.contains("LATIN1_GENERAL")) {
            folded = LATIN_ACCENTS
                    .matcher(Normalizer.normalize(folded, Normalizer.Form.NFD))
                    .replaceAll("");
        }
        return folded;
    }

    /**
     * Drops the trailing spaces, which SQL Server ignores under every collation.
     *
     * @param text any text
     * @return the text up to its last character that is no space
     * @hidden
     */
    public static String withoutPadding(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /**
     * Hashes only what no collation ignores, for lanes, where two spellings of a key must never overtake each other.
     *
     * @param text a value of a key column
     * @return empty if the text has a character that some collation may hold equal to a hashed character
     * @hidden
     */
    public static OptionalInt hash(String text) {
        String decomposed = Normalizer.normalize(text, Normalizer.Form.NFD);
        int hash = 0;
        for (int i = 0; i < decomposed.length(); i++) {
            char c = decomposed.charAt(i);
            boolean accent = c >= 0x300 && c <= 0x36F;
            if (c > 0x7F && !accent && FOLDS_TO_UNHASHED.indexOf(c) < 0) {
                return OptionalInt.empty();
            }
            if (HASHED.indexOf(Character.toLowerCase(c)) >= 0) {
                hash = hash * 31 + Character.toLowerCase(c);
            }
        }
        return OptionalInt.of(hash);
    }
}
