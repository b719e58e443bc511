package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.options.Names;
import io.github.mssqlcdc.options.OptionValues;
import io.github.mssqlcdc.source.ReadOptions;
import io.github.mssqlcdc.source.Source;
import io.github.mssqlcdc.source.StartPoint;
import io.github.mssqlcdc.source.StopPoint;
import io.github.mssqlcdc.sqlserver.CaptureStrategy;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceOptions;
import io.github.mssqlcdc.support.Clock;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Change Data Capture's own option values: LSNs, instants and the server's time zone. */
public final class CdcStrategy implements CaptureStrategy {
    // As the header shows it; as SELECT prints it; and in the three-part form of the dynamic management views.
    private static final Pattern LSN = Pattern.compile("(?:0x)?(\\p{XDigit}{8}):?(\\p{XDigit}{8}):?(\\p{XDigit}{4})");
    private static final Pattern CHANGE = Pattern.compile(LSN + " *: *" + LSN);
    // A URI turns the + of an offset into a space.
    private static final Pattern TIME = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[t ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?))?(?: *(z|utc)|(?: *([+-])| +)(\\d\\d):?(\\d\\d)?)?");

    @Override
    public Position parsePosition(String text) {
        return CdcPosition.parse(text);
    }

    @Override
    public StartPoint startPoint(String value, String keywords) {
        Matcher lsn = match(LSN, value);
        if (lsn.matches()) {
            return new StartPoint.AtCommit(CdcPosition.endOf(lsn(lsn, 1)));
        }
        Matcher change = match(CHANGE, value);
        return change.matches()
                ? new CdcPoints.AfterChange(lsn(change, 1), lsn(change, 4))
                : new CdcPoints.FromTime(instant("startFrom", value, keywords + ", lsn:seqval"));
    }

    @Override
    public StopPoint stopPoint(String value, String keywords) {
        Matcher lsn = match(LSN, value);
        return lsn.matches()
                ? StopPoint.after(CdcPosition.endOf(lsn(lsn, 1)))
                : new CdcPoints.UntilTime(instant("stopAt", value, keywords));
    }

    @Override
    public Source open(SourceOptions options, ReadOptions reading, Clock clock) {
        Session session = new Session(options.dataSource());
        TimeMapping mapping = new TimeMapping(session, zone(options.serverTimeZone()), clock);
        SourceOptions.Management management = options.management();
        if (management != null && !options.captureInstances().isEmpty()) {
            throw new SetupException(
                    Wording.of(
                            "{captureInstances} pins instances, and {manageCaptureInstances} replaces instances. Choose one of the two options."));
        }
        InstanceNames names = management == null ? null : new InstanceNames(management.owner());
        CdcInstances instances = new CdcInstances(session, mapping, names);
        return new CdcSource(session, mapping, instances, names, options, reading.takesSnapshots(), clock);
    }

    private static Matcher match(Pattern pattern, String value) {
        return pattern.matcher(value.strip().toLowerCase(Locale.ROOT));
    }

    private static Lsn lsn(Matcher match, int firstGroup) {
        return Lsn.parse(match.group(firstGroup) + match.group(firstGroup + 1) + match.group(firstGroup + 2));
    }

    private static Instant instant(String option, String value, String keywords) {
        Matcher time = match(TIME, value);
        if (!time.matches()) {
            throw OptionValues.unknown(
                    option,
                    value,
                    Wording.of("%s, an LSN of 20 hex digits, or an instant such as 2026-01-31T09:00:00Z", keywords));
        }
        if (time.group(2) == null || (time.group(3) == null && time.group(5) == null)) {
            throw new SetupException(Wording.of(
                    "{%s=%s} does not say in which time zone it is. Give a time with Z or an offset, such as 2026-01-31T09:00:00Z or 2026-01-31T09:00:00+01:00.",
                    option, value));
        }
        String offset = time.group(3) != null
                ? "Z"
                : Objects.requireNonNullElse(time.group(4), "+") + time.group(5) + ":"
                        + Objects.requireNonNullElse(time.group(6), "00");
        try {
            return OffsetDateTime.parse(time.group(1) + "T" + time.group(2) + offset)
                    .toInstant();
        } catch (DateTimeParseException e) {
            throw new SetupException(Wording.of("{%s=%s} is not a time that exists.", option, value), e);
        }
    }

    private static @Nullable ZoneId zone(String value) {
        if (value.isBlank()) {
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
            throw OptionValues.unknown(
                    "serverTimeZone",
                    value,
                    Wording.of("a region such as Europe/Berlin, a Windows name, or an offset such as +09:00"));
        }
    }
}
