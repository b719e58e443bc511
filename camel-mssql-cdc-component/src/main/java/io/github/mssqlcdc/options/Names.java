package io.github.mssqlcdc.options;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads lists of T-SQL names as people type them: with spaces around the parts, and brackets or quotes around odd ones. */
public final class Names {
    /** The most characters of a URI, and of a list of names. */
    public static final int LONGEST_LIST = 250_000;

    private static final int LONGEST = 128;

    private static final Pattern PART = Pattern.compile(
            "\\G\\s*+(?:\\[((?:[^\\]]++|]])*+)]|\"((?:[^\"]++|\"\")*+)\"|((?:[^\\[\".,\\r\\n][^.,\\r\\n]*+)?+))"
                    + "\\h*+([.,\\r\\n]|\\z)");

    /** One dot-separated part. A star is a wildcard only when it is not quoted. */
    public record Part(String text, boolean wildcard) {}

    private Names() {}

    /** The names of a list that commas or line ends separate, each as its parts. */
    public static List<List<Part>> parse(String option, String list) {
        requireWithinLimit(option, list);
        List<List<Part>> names = new ArrayList<>();
        List<Part> name = new ArrayList<>();
        Matcher matcher = PART.matcher(list);
        String separator;
        do {
            if (!matcher.find()) {
                throw new SetupException(Wording.of(
                        "{%s} has a bracket or a quote that is not closed, or has text after a closing bracket or quote. Write a name with special characters like [dbo].[Order Details]. Write a ] inside a name as ]].",
                        option));
            }
            separator = matcher.group(4);
            Part part = part(matcher);
            boolean blankName = name.isEmpty() && !separator.equals(".") && "".equals(matcher.group(3));
            if (blankName) {
                continue;
            }
            if (part.text.isEmpty() || part.text.length() > LONGEST) {
                throw new SetupException(Wording.of(
                        "{%s} has a name that is empty or longer than SQL Server's 128 characters.", option));
            }
            name.add(part);
            if (!separator.equals(".")) {
                names.add(List.copyOf(name));
                name.clear();
            }
        } while (!separator.isEmpty());
        return names;
    }

    public static void requireWithinLimit(String what, String text) {
        if (text.length() > LONGEST_LIST) {
            throw new SetupException(Wording.of(
                    "{%s} may have %s characters at most. For many tables, write schema.* or *.",
                    what, String.format(Locale.ROOT, "%,d", LONGEST_LIST)));
        }
    }

    /** A list of names of one part each, in which a dot is just a character. */
    public static List<String> simple(String option, String list) {
        return parse(option, list).stream()
                .map(parts -> parts.stream().map(Part::text).collect(Collectors.joining(".")))
                .toList();
    }

    /** The candidate that is spelled just so or, if there is none, those that differ only in case. */
    public static List<String> matches(String typed, Collection<String> candidates) {
        return candidates.contains(typed)
                ? List.of(typed)
                : candidates.stream().filter(typed::equalsIgnoreCase).toList();
    }

    public static TableName oneTable(String option, String text) {
        List<List<Part>> names = parse(option, text);
        if (names.size() != 1) {
            throw new SetupException(Wording.of("{%s} takes one table.", option));
        }
        return table(option, names.get(0));
    }

    /** A table's name; a bare one is in schema dbo. */
    public static TableName table(String option, List<Part> parts) {
        if (parts.size() > 2) {
            throw new SetupException(Wording.of(
                    "{%s} has a name of %s parts. Write schema.table, with brackets around a name that holds a dot. Leave out the database, which comes from the connection.",
                    option, parts.size()));
        }
        return new TableName(parts.size() == 1 ? "dbo" : parts.get(0).text, parts.get(parts.size() - 1).text);
    }

    private static Part part(Matcher matcher) {
        if (matcher.group(1) != null) {
            return new Part(matcher.group(1).replace("]]", "]"), false);
        }
        if (matcher.group(2) != null) {
            return new Part(matcher.group(2).replace("\"\"", "\""), false);
        }
        String bare = matcher.group(3).strip();
        return new Part(bare, bare.equals("*"));
    }
}
