package io.github.mssqlcdc.testkit.types;

import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Rewrites the dates and times that the language us_english reads into ISO order. Other text stays as it is. */
final class EnglishDates {
    private static final String YEAR = "(?<y>\\d{4}|\\d\\d)(?![\\d:])";
    private static final List<Pattern> DATES = Stream.of(
                    "(?<y>\\d{4})[/.-](?<m>\\d\\d?)[/.-](?<d>\\d\\d?)",
                    "(?<m>\\d\\d?)[/.-](?<d>\\d\\d?)[/.-]" + YEAR,
                    "(?<m>[A-Za-z]{3,9}) +(?<d>\\d\\d?),? +" + YEAR,
                    "(?<d>\\d\\d?)[ -]+(?<m>[A-Za-z]{3,9}),?[ -]+" + YEAR)
            .map(Pattern::compile)
            .toList();
    private static final Pattern TWELVE_HOURS = Pattern.compile("(?i)(?<![\\d:.])(0?\\d|1[0-2])(:[\\d:.]+)? ?([AP])M$");
    private static final int LAST_YEAR_OF_THIS_CENTURY = 49;

    private EnglishDates() {}

    static String toIso(String text) {
        return TWELVE_HOURS.matcher(date(text)).replaceFirst(time -> {
            int hour = Integer.parseInt(time.group(1)) % 12 + (time.group(3).equalsIgnoreCase("P") ? 12 : 0);
            return hour + (time.group(2) == null ? ":00" : time.group(2));
        });
    }

    private static String date(String text) {
        for (Pattern form : DATES) {
            Matcher date = form.matcher(text);
            if (date.lookingAt()) {
                return String.format(
                        Locale.ROOT,
                        "%04d-%02d-%02d%s",
                        year(date.group("y")),
                        month(date.group("m")),
                        Integer.parseInt(date.group("d")),
                        text.substring(date.end()).replaceFirst("^ +", " "));
            }
        }
        return text;
    }

    private static int year(String digits) {
        int year = Integer.parseInt(digits);
        return digits.length() == 4 ? year : year + (year <= LAST_YEAR_OF_THIS_CENTURY ? 2000 : 1900);
    }

    /** Zero for a word that is no month. */
    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        return Stream.of(Month.values())
                .filter(month -> text.equalsIgnoreCase(month.name())
                        || text.equalsIgnoreCase(month.name().substring(0, 3)))
                .mapToInt(Month::getValue)
                .findFirst()
                .orElse(0);
    }
}
