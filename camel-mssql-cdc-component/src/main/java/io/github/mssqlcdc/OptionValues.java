package io.github.mssqlcdc;

import io.github.mssqlcdc.change.CaptureMethod;
import io.github.mssqlcdc.change.Lsn;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.feed.StartPoint;
import io.github.mssqlcdc.feed.StopPoint;
import io.github.mssqlcdc.sqlserver.Names;
import io.github.mssqlcdc.sqlserver.WindowsZones;
import io.github.mssqlcdc.support.Texts;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads option values as people type them. */
final class OptionValues {
    // As the header shows it; as SELECT prints it; and in the three-part form of the dynamic management views.
    private static final Pattern LSN = Pattern.compile("(?:0x)?(\\p{XDigit}{8}):?(\\p{XDigit}{8}):?(\\p{XDigit}{4})");

    private static final Pattern CHANGE = Pattern.compile(LSN + " *: *" + LSN);

    // A URI turns the + of an offset into a space.
    private static final Pattern TIME = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[t ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?))?(?: *(z|utc)|(?: *([+-])| +)(\\d\\d):?(\\d\\d)?)?");

    private OptionValues() {}

    static StartPoint startPoint(String value, CaptureMethod method) {
        String text = clean(value);
        if (text.equals("snapshot")) {
            return new StartPoint.Snapshot();
        }
        if (text.equals("earliest")) {
            return new StartPoint.Earliest();
        }
        if (text.equals("latest")) {
            return new StartPoint.Latest();
        }
        if (method == CaptureMethod.CHANGE_TRACKING) {
            return new StartPoint.AtLsn(version("startFrom", value, "snapshot, earliest, latest"));
        }
        Lsn lsn = lsn(text);
        if (lsn != null) {
            return new StartPoint.AtLsn(lsn);
        }
        Matcher change = CHANGE.matcher(text);
        if (change.matches()) {
            return new StartPoint.AfterChange(lsn(change, 1), lsn(change, 4));
        }
        return new StartPoint.AtTime(instant("startFrom", value, "snapshot, earliest, latest, lsn:seqval"));
    }

    static @Nullable StopPoint stopPoint(@Nullable String value, CaptureMethod method) {
        if (value == null || value.isBlank() || clean(value).equals("never")) {
            return null;
        }
        if (clean(value).matches("caught[-_ ]?up")) {
            return new StopPoint.CaughtUp();
        }
        if (method == CaptureMethod.CHANGE_TRACKING) {
            return new StopPoint.AtLsn(version("stopAt", value, "caughtUp"));
        }
        Lsn lsn = lsn(clean(value));
        return lsn == null ? new StopPoint.AtTime(instant("stopAt", value, "caughtUp")) : new StopPoint.AtLsn(lsn);
    }

    private static Lsn version(String option, String value, String keywords) {
        if (!clean(value).matches("\\d{1,18}")) {
            throw unknown(option, value, keywords + ", or a version, because of captureMethod=changeTracking");
        }
        return Lsn.ofVersion(Long.parseLong(clean(value)));
    }

    static CaptureMethod captureMethod(String value) {
        return Arrays.stream(CaptureMethod.values())
                .filter(method -> method.option().equalsIgnoreCase(value.replaceAll("[-_\\s]", "")))
                .findFirst()
                .orElseThrow(() -> unknown("captureMethod", value, "cdc, changeTracking"));
    }

    static @Nullable ZoneId zone(@Nullable String value) {
        if (value == null || value.isBlank()) {
            return null;
        }
        // A URI turns the + of an offset into a space.
        String name = value.strip().replaceFirst("(?i)^(utc|gmt|) ?(?=\\d)", "$1+");
        try {
            return WindowsZones.find(value)
                    .orElseGet(() -> ZoneId.of(Names.matches(name, ZoneId.getAvailableZoneIds()).stream()
                            .findFirst()
                            .orElse(name.toUpperCase(Locale.ROOT))));
        } catch (DateTimeException e) {
            throw unknown(
                    "serverTimeZone",
                    value,
                    "a region such as Europe/Berlin, a Windows name, or an offset such as +09:00");
        }
    }

    private static Lsn lsn(Matcher match, int firstGroup) {
        return Lsn.parse(match.group(firstGroup) + match.group(firstGroup + 1) + match.group(firstGroup + 2));
    }

    private static @Nullable Lsn lsn(String text) {
        Matcher lsn = LSN.matcher(text);
        return lsn.matches() ? lsn(lsn, 1) : null;
    }

    private static Instant instant(String option, String value, String keywords) {
        Matcher time = TIME.matcher(clean(value));
        if (!time.matches()) {
            throw unknown(
                    option, value, keywords + ", an LSN of 20 hex digits, or an instant such as 2026-01-31T09:00:00Z");
        }
        if (time.group(2) == null || (time.group(3) == null && time.group(5) == null)) {
            throw new SetupException(
                    option + "=" + value + " does not say in which time zone it is. Give a time with Z or"
                            + " an offset, such as 2026-01-31T09:00:00Z or 2026-01-31T09:00:00+01:00.");
        }
        String offset = time.group(3) != null
                ? "Z"
                : Objects.requireNonNullElse(time.group(4), "+") + time.group(5) + ":"
                        + Objects.requireNonNullElse(time.group(6), "00");
        try {
            return OffsetDateTime.parse(time.group(1) + "T" + time.group(2) + offset)
                    .toInstant();
        } catch (DateTimeParseException e) {
            throw new SetupException(option + "=" + value + " is not a time that exists.", e);
        }
    }

    static Set<Operation> operations(@Nullable String value) {
        Operation[] kinds = {Operation.INSERT, Operation.UPDATE, Operation.DELETE};
        if (value == null || clean(value).equals("all")) {
            return Set.of(kinds);
        }
        Set<Operation> chosen = Arrays.stream(value.split("[,\\s]+"))
                .filter(name -> !name.isEmpty())
                .map(name -> choice("operations", name, kinds))
                .collect(Collectors.toUnmodifiableSet());
        if (chosen.isEmpty()) {
            throw new SetupException("operations names no operation, so every change would be dropped. List some of"
                    + " insert, update, delete, or leave the option out.");
        }
        return chosen;
    }

    static <T extends Enum<T>> T choice(String option, String value, T[] choices) {
        return Arrays.stream(choices)
                .filter(choice -> clean(choice.name()).equals(clean(value)))
                .findFirst()
                .orElseThrow(() -> unknown(
                        option,
                        value,
                        Arrays.stream(choices)
                                .map(choice -> clean(choice.name()))
                                .collect(Collectors.joining(", "))));
    }

    private static SetupException unknown(String option, String value, String choices) {
        return new SetupException(
                option + "=" + Texts.abbreviate(value) + " is not understood. Use one of: " + choices + ".");
    }

    private static String clean(String value) {
        return value.strip().toLowerCase(Locale.ROOT);
    }
}
