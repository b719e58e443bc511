package io.github.mssqlcdc.change;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;

/** A column's value as text that JSON readers and SQL Server both read back exactly, in any locale. */
public final class ValueText {
    private ValueText() {}

    /** The toString() of a time leaves out seconds that are zero, and that of a decimal may have an exponent. */
    public static String of(Object value) {
        if (value instanceof LocalDateTime time) {
            return append(new StringBuilder(), time).toString();
        }
        if (value instanceof OffsetDateTime time) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }

    /** As ISO_LOCAL_DATE_TIME, at a fraction of its cost. */
    public static StringBuilder append(StringBuilder text, LocalDateTime time) {
        if (time.getYear() < 1000 || time.getYear() > 9999) {
            return text.append(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
        }
        text.append(time.getYear());
        twoDigits(text, '-', time.getMonthValue());
        twoDigits(text, '-', time.getDayOfMonth());
        twoDigits(text, 'T', time.getHour());
        twoDigits(text, ':', time.getMinute());
        int second = time.getSecond();
        int nanos = time.getNano();
        twoDigits(text, ':', second);
        if (nanos > 0) {
            text.append('.');
            for (int rest = nanos, unit = 100_000_000; rest > 0; rest %= unit, unit /= 10) {
                text.append((char) ('0' + rest / unit));
            }
        }
        return text;
    }

    private static void twoDigits(StringBuilder text, char before, int number) {
        text.append(before).append((char) ('0' + number / 10)).append((char) ('0' + number % 10));
    }
}
