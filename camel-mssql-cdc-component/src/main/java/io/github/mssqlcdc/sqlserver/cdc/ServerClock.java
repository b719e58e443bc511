package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.sqlserver.ServerFacts;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SqlType;
import io.github.mssqlcdc.support.Clock;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.ListIterator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server stores commit times in its local time, without a zone. This turns them into instants and back. */
final class ServerClock {
    private static final Logger LOG = LoggerFactory.getLogger(ServerClock.class);

    private static final String ZONE = "SELECT CAST(SYSDATETIMEOFFSET() AS varchar(34)), %s";

    // Which of these a server has depends on its version; the last names no zone.
    private static final List<String> ZONE_FUNCTIONS = List.of("CURRENT_TIMEZONE_ID()", "CURRENT_TIMEZONE()", "NULL");
    private static final Duration OFFSET_LIFE = Duration.ofMinutes(1);

    private final Session session;
    private final Clock clock;
    private final boolean isConfigured;
    private int function;
    private ZoneId zone = ZoneOffset.UTC;
    private boolean onlyOffset;
    private long askedAt;
    private @Nullable RepeatedHour repeatedHour;

    ServerClock(Session session, @Nullable ZoneId configured, Clock clock) {
        this.clock = clock;
        this.session = session;
        this.isConfigured = configured != null;
        if (configured != null) {
            zone = configured;
            checkConfiguredZone();
            return;
        }
        ask();
        if (onlyOffset) {
            LOG.warn(
                    "The server does not name its time zone, so its present offset, {}, is used. If the server's zone has daylight saving time, set {}. Otherwise commit times from before a change of the clocks are an hour off.",
                    zone,
                    Wording.of("{serverTimeZone}"));
        }
    }

    static OffsetDateTime now(Session session) {
        return session.list(ZONE.formatted("NULL"), row -> SqlType.parseOffset(row.getString(1)))
                .get(0);
    }

    /** Throws if serverTimeZone is wrong now. A secondary replica may be in another zone than the primary, whose times it has. */
    void checkConfiguredZone() {
        if (!isConfigured) {
            return;
        }
        OffsetDateTime now = now(session);
        ZoneOffset offset = zone.getRules().getOffset(now.toInstant());
        if (!offset.equals(now.getOffset()) && !ServerFacts.read(session).readOnly()) {
            throw new SetupException(Wording.of(
                    "{serverTimeZone=%s} is at %s now, but the server's clock is at %s, so commit times would be wrong. Give the server's own zone, or leave the option out.",
                    zone, ZoneId.ofOffset("UTC", offset), ZoneId.ofOffset("UTC", now.getOffset())));
        }
    }

    private void ask() {
        ZoneId named = session.firstIfVisible(ZONE.formatted(ZONE_FUNCTIONS.get(function)), ServerClock::zoneOf);
        if (named == null) {
            function++;
            ask();
            return;
        }
        zone = named;
        onlyOffset = zone instanceof ZoneOffset;
        askedAt = clock.nanos();
    }

    private static ZoneId zoneOf(ResultSet row) throws SQLException {
        OffsetDateTime now = SqlType.parseOffset(row.getString(1));
        return WindowsZones.find(String.valueOf(row.getString(2)))
                .filter(named -> named.getRules().getOffset(now.toInstant()).equals(now.getOffset()))
                .orElse(now.getOffset());
    }

    ZoneId zone() {
        if (onlyOffset && clock.hasPassed(OFFSET_LIFE, askedAt)) {
            ask();
        }
        return zone;
    }

    Instant toInstant(Lsn commit, LocalDateTime time) {
        ZonedDateTime first = time.atZone(zone());
        ZonedDateTime second = first.withLaterOffsetAtOverlap();
        if (first.equals(second)) {
            return first.toInstant();
        }
        ZoneOffsetTransition change = zone.getRules().getTransition(time);
        if (repeatedHour == null || !repeatedHour.isOf(change)) {
            repeatedHour = new RepeatedHour(session, change);
        }
        return (repeatedHour.isSecondPass(commit) ? second : first).toInstant();
    }

    /** Call once a page has been read, with its times taken as the first pass of any hour that the clocks repeat. */
    void correctRepeatedHour(List<ChangeRow> rows) {
        if (zone.getRules().isFixedOffset()) {
            return;
        }
        Position commit = null;
        Instant time = Instant.EPOCH;
        for (ListIterator<ChangeRow> each = rows.listIterator(); each.hasNext(); ) {
            ChangeRow row = each.next();
            if (commit == null || !commit.isInCommitOf(row.position())) {
                commit = row.position();
                time = toInstant(CdcPosition.commitOf(commit), LocalDateTime.ofInstant(row.commitTime(), zone));
            }
            if (!time.equals(row.commitTime())) {
                each.set(new ChangeRow(
                        row.schema(),
                        row.operation(),
                        row.position(),
                        time,
                        row.values(),
                        null,
                        row.mask(),
                        row.followsDelete()));
            }
        }
    }

    LocalDateTime toServerTime(Instant instant) {
        return LocalDateTime.ofInstant(instant, zone());
    }
}
