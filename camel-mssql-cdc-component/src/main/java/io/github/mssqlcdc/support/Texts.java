package io.github.mssqlcdc.support;

import java.util.Collection;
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
}
