package io.github.mssqlcdc.change;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** A column's value as text that JSON readers and SQL Server both read back exactly, in any locale. */
public final class ValueText {
    private static final char[] TIME = "0000-00-00T00:00:00.000000000".toCharArray();
    private static final int FRACTION = 20;

    private ValueText() {}

    /** The toString() of a time leaves out seconds that are zero, and that of a decimal may have an exponent. */
    public static String of(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        if (value instanceof LocalDateTime time) {
            return time.getYear() >= 0 && time.getYear() <= 9999
                    ? iso(time, 1)
                    : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        if (value instanceof OffsetDateTime time) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
        }
        return value instanceof LocalTime time ? DateTimeFormatter.ISO_LOCAL_TIME.format(time) : value.toString();
    }

    /** What its toString() gives, for the years that a server's clock can show. */
    public static String ofCommitTime(Instant time) {
        return iso(LocalDateTime.ofEpochSecond(time.getEpochSecond(), time.getNano(), ZoneOffset.UTC), 3)
                .concat("Z");
    }

    /**
     * As the ISO formatters write it, at a fraction of their cost.
     *
     * @param step the fraction has a multiple of this many digits
     */
    private static String iso(LocalDateTime time, int step) {
        char[] text = TIME.clone();
        digits(text, 4, time.getYear());
        digits(text, 7, time.getMonthValue());
        digits(text, 10, time.getDayOfMonth());
        digits(text, 13, time.getHour());
        digits(text, 16, time.getMinute());
        digits(text, 19, time.getSecond());
        digits(text, text.length, time.getNano());
        int length = text.length;
        while (text[length - 1] == '0') {
            length--;
        }
        int digits = (length - FRACTION + step - 1) / step * step;
        return new String(text, 0, digits == 0 ? FRACTION - 1 : FRACTION + digits);
    }

    private static void digits(char[] text, int end, int number) {
        for (int rest = number, at = end - 1; rest > 0; rest /= 10, at--) {
            text[at] = (char) ('0' + rest % 10);
        }
    }
}
