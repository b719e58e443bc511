package io.github.mssqlcdc.testkit.types;

import io.github.mssqlcdc.testkit.error.SqlError;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses, rounds and prints dates and times. */
public final class Temporals {
    /** Day zero of datetime, and the date that a bare time takes. */
    public static final LocalDate BASE_DATE = LocalDate.of(1900, 1, 1);

    private static final Pattern LITERAL = Pattern.compile("(?:(?<year>\\d{4})-?(?<month>\\d\\d)-?(?<day>\\d\\d))?[ T]?"
            + "(?:(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:\\.(?<fraction>\\d{1,9}))?)?)?"
            + " ?(?<offset>Z|[+-]\\d\\d:\\d\\d)?");
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSSS", Locale.ROOT);
    private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxx", Locale.ROOT);
    private static final DateTimeFormatter LEGACY = DateTimeFormatter.ofPattern("MMM ppd uuuu pph:mma", Locale.US);
    private static final LocalDateTime LAST_SMALLDATETIME = LocalDateTime.of(2079, 6, 6, 23, 59);

    private Temporals() {}

    /** The nearest datetime, whose ticks are 1/300 s. */
    public static LocalDateTime toDatetime(LocalDateTime value) {
        return atTicks(value.toLocalDate(), ticks(value.toLocalTime()));
    }

    public static long ticks(LocalTime time) {
        return (time.toNanoOfDay() * 3 + 5_000_000) / 10_000_000;
    }

    /** A tick as datetime2 sees it: .857 is .8566667, and so unequal to the .857 that a client read. */
    public static LocalDateTime atTicks(LocalDate date, long ticks) {
        return date.atStartOfDay().plusNanos((ticks * 100_000 + 1) / 3 * 100);
    }

    /** The nanoseconds in the last digit of a scale. */
    public static long unit(int scale) {
        return (long) Math.pow(10, 9 - scale);
    }

    static Object convert(Object value, SqlType from, SqlType to) {
        OffsetDateTime moment = widen(value);
        if (value instanceof String && to.kind() == Kind.DATETIME && moment.getNano() % 1_000_000 != 0) {
            throw unparsable();
        }
        LocalDateTime local = moment.toLocalDateTime();
        return switch (to.kind()) {
            case DATE -> local.toLocalDate().atStartOfDay();
            case TIME -> roundWithinDay(local, to.scale());
            case DATETIME -> within(toDatetime(local), 1753, from, to);
            case SMALLDATETIME ->
                within(toDatetime(local).plusSeconds(30).truncatedTo(ChronoUnit.MINUTES), 1900, from, to);
            case DATETIME2 -> round(local, to.scale());
            default -> round(local, to.scale()).atOffset(moment.getOffset());
        };
    }

    /** Any temporal value with the defaults for the parts that it lacks. */
    public static OffsetDateTime widen(Object value) {
        if (value instanceof String text) {
            return parse(text);
        } else if (value instanceof LocalTime time) {
            return BASE_DATE.atTime(time).atOffset(ZoneOffset.UTC);
        } else if (value instanceof LocalDateTime local) {
            return local.atOffset(ZoneOffset.UTC);
        }
        return (OffsetDateTime) value;
    }

    static String format(Object value, SqlType type) {
        boolean legacy = type.kind() == Kind.DATETIME || type.kind() == Kind.SMALLDATETIME;
        return legacy ? LEGACY.format(widen(value)) : canonical(value, type);
    }

    /** The form that CONVERT calls style 121. */
    public static String canonical(Object value, SqlType type) {
        OffsetDateTime moment = widen(value);
        LocalDateTime local = round(moment.toLocalDateTime(), type.scale());
        String time = CLOCK.format(local).substring(0, type.scale() == 0 ? 8 : 9 + type.scale());
        return switch (type.kind()) {
            case DATE -> local.toLocalDate().toString();
            case TIME -> time;
            case DATETIMEOFFSET -> local.toLocalDate() + " " + time + " " + OFFSET.format(moment);
            default -> local.toLocalDate() + " " + time;
        };
    }

    private static OffsetDateTime parse(String text) {
        Matcher parts = LITERAL.matcher(EnglishDates.toIso(text.strip()));
        if (!parts.matches()) {
            throw unparsable();
        }
        String fraction = Objects.requireNonNullElse(parts.group("fraction"), "") + "000000000";
        try {
            return OffsetDateTime.of(
                    part(parts, "year", BASE_DATE.getYear()),
                    part(parts, "month", 1),
                    part(parts, "day", 1),
                    part(parts, "hour", 0),
                    part(parts, "minute", 0),
                    part(parts, "second", 0),
                    Integer.parseInt(fraction.substring(0, 9)),
                    ZoneOffset.of(Objects.requireNonNullElse(parts.group("offset"), "Z")));
        } catch (DateTimeException e) {
            throw unparsable();
        }
    }

    private static int part(Matcher parts, String name, int fallback) {
        String digits = parts.group(name);
        return digits == null ? fallback : Integer.parseInt(digits);
    }

    private static LocalDateTime round(LocalDateTime value, int scale) {
        long unit = unit(scale);
        long excess = value.toLocalTime().toNanoOfDay() % unit;
        LocalDateTime down = value.minusNanos(excess);
        LocalDateTime up = down.plusNanos(unit);
        return excess * 2 < unit || up.getYear() > 9999 ? down : up;
    }

    private static LocalTime roundWithinDay(LocalDateTime value, int scale) {
        LocalDateTime rounded = round(value, scale);
        boolean nextDay = rounded.toLocalDate().isAfter(value.toLocalDate());
        return (nextDay ? rounded.minusNanos(unit(scale)) : rounded).toLocalTime();
    }

    private static LocalDateTime within(LocalDateTime value, int firstYear, SqlType from, SqlType to) {
        boolean late = to.kind() == Kind.SMALLDATETIME ? value.isAfter(LAST_SMALLDATETIME) : value.getYear() > 9999;
        if (late || value.getYear() < firstYear) {
            throw new SqlError(
                    242,
                    "The conversion of a %s data type to a %s data type resulted in an out-of-range value."
                            .formatted(from.kind().sqlName(), to.kind().sqlName()));
        }
        return value;
    }

    private static SqlError unparsable() {
        return new SqlError(241, "Conversion failed when converting date and/or time from character string.");
    }
}
