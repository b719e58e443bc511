package io.github.mssqlcdc.support;

import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps messages short, however long the input that they are about. */
public final class Texts {
    private static final int LONGEST_QUOTE = 200;
    private static final int MOST_PROBLEMS = 20;

    private Texts() {}

    public static String abbreviate(String text) {
        return text.length() <= LONGEST_QUOTE ? text : text.substring(0, LONGEST_QUOTE) + "...";
    }

    /** The first few, each on a line that starts with a dash, and how many more there are. */
    public static String list(Collection<String> items) {
        String first = items.stream().limit(MOST_PROBLEMS).collect(Collectors.joining("\n- ", "\n- ", ""));
        return items.size() > MOST_PROBLEMS ? first + "\n- and " + (items.size() - MOST_PROBLEMS) + " more" : first;
    }

    /** A constant's name as options spell it: CHANGE_TRACKING is changeTracking. */
    public static String camelCase(String constant) {
        return Pattern.compile("_(.)")
                .matcher(constant.toLowerCase(Locale.ROOT))
                .replaceAll(next -> next.group(1).toUpperCase(Locale.ROOT));
    }
}
