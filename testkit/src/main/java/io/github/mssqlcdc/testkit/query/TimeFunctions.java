package io.github.mssqlcdc.testkit.query;

import io.github.mssqlcdc.testkit.catalog.ServerClock;
import io.github.mssqlcdc.testkit.error.SqlError;
import io.github.mssqlcdc.testkit.types.Kind;
import io.github.mssqlcdc.testkit.types.SqlType;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The date and time functions. */
final class TimeFunctions {
    private TimeFunctions() {}

    static @Nullable Builtin find(String name, List<SqlType> types, ServerClock clock) {
        return switch (name) {
            case "GETDATE" -> Builtin.of(SqlType.DATETIME, 0, a -> clock.now());
            case "SYSDATETIME" -> Builtin.of(SqlType.DATETIME2, 0, a -> clock.now());
            case "SYSDATETIMEOFFSET" -> Builtin.of(SqlType.DATETIMEOFFSET, 0, a -> clock.now());
            case "GETUTCDATE" ->
                Builtin.of(SqlType.DATETIME, 0, a -> clock.now().withOffsetSameInstant(ZoneOffset.UTC));
            case "SYSUTCDATETIME" ->
                Builtin.of(SqlType.DATETIME2, 0, a -> clock.now().withOffsetSameInstant(ZoneOffset.UTC));

            case "AT TIME ZONE" ->
                Builtin.of(
                        SqlType.temporal(Kind.DATETIMEOFFSET, types.get(0).scale()),
                        2,
                        a -> atZone(a.value(0), WindowsZones.named(a.text(1))));
            case "DATEPART" -> Builtin.of(SqlType.INT, 2, a -> (long) part(a.text(0), moment(a, 1)));
            case "YEAR", "MONTH", "DAY" -> Builtin.of(SqlType.INT, 1, a -> (long) part(name, moment(a, 0)));
            case "DATEADD" ->
                Builtin.of(
                        sumType(types.get(types.size() - 1)),
                        3,
                        a -> moment(a, 2).plus(a.integer(1), unit(a.text(0))));
            case "DATEDIFF" -> Builtin.of(SqlType.INT, 3, a -> boundaries(unit(a.text(0)), moment(a, 1), moment(a, 2)));
            case "DATEDIFF_BIG" ->
                Builtin.of(SqlType.BIGINT, 3, a -> boundaries(unit(a.text(0)), moment(a, 1), moment(a, 2)));
            default -> null;
        };
    }

    private static SqlType sumType(SqlType date) {
        return date.family().isTemporal() ? date : SqlType.DATETIME;
    }

    private static OffsetDateTime moment(Builtin.Arguments arguments, int index) {
        return (OffsetDateTime) arguments.as(index, SqlType.DATETIMEOFFSET);
    }

    /** Like SQL Server, java.time moves a skipped time forward and gives a repeated one its first offset. */
    private static OffsetDateTime atZone(Object value, ZoneId zone) {
        if (value instanceof LocalDateTime local) {
            return local.atZone(zone).toOffsetDateTime();
        } else if (value instanceof OffsetDateTime moment) {
            return moment.atZoneSameInstant(zone).toOffsetDateTime();
        }
        throw new SqlError(8116, "Argument data type is invalid for argument 1 of AT TIME ZONE function.");
    }

    private static int part(String name, OffsetDateTime moment) {
        if (name.equalsIgnoreCase("TZOFFSET") || name.equalsIgnoreCase("TZ")) {
            return moment.getOffset().getTotalSeconds() / 60;
        }
        return switch (unit(name)) {
            case YEARS -> moment.getYear();
            case MONTHS -> moment.getMonthValue();
            case DAYS -> moment.getDayOfMonth();
            case HOURS -> moment.getHour();
            case MINUTES -> moment.getMinute();
            case SECONDS -> moment.getSecond();
            default -> moment.getNano() / 1_000_000;
        };
    }

    /** DATEDIFF counts the boundaries crossed, not the whole units passed. */
    private static long boundaries(ChronoUnit unit, OffsetDateTime start, OffsetDateTime end) {
        if (unit == ChronoUnit.YEARS || unit == ChronoUnit.MONTHS) {
            long years = (long) end.getYear() - start.getYear();
            return unit == ChronoUnit.YEARS ? years : years * 12 + end.getMonthValue() - start.getMonthValue();
        }
        return unit.between(start.toInstant().truncatedTo(unit), end.toInstant().truncatedTo(unit));
    }

    private static ChronoUnit unit(String name) {
        return switch (name.toUpperCase(Locale.ROOT)) {
            case "YEAR", "YY", "YYYY" -> ChronoUnit.YEARS;
            case "MONTH", "MM", "M" -> ChronoUnit.MONTHS;
            case "DAY", "DD", "D" -> ChronoUnit.DAYS;
            case "HOUR", "HH" -> ChronoUnit.HOURS;
            case "MINUTE", "MI", "N" -> ChronoUnit.MINUTES;
            case "SECOND", "SS", "S" -> ChronoUnit.SECONDS;
            case "MILLISECOND", "MS" -> ChronoUnit.MILLIS;
            default -> throw SqlError.unsupported("the date part " + name);
        };
    }
}
