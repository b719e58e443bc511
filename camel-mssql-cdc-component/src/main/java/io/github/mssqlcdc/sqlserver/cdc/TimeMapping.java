package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.ValueText;
import io.github.mssqlcdc.checkpoint.LastCommit;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SqlType;
import io.github.mssqlcdc.support.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The server's log of commits, cdc.lsn_time_mapping. Its times are the server's local ones. */
final class TimeMapping {
    // The server also maps LSNs while idle; those rows have a zero transaction id.
    private static final String LAST_COMMIT = """
            SELECT %1$s, start_lsn, tran_end_time FROM (SELECT TOP (1) start_lsn, tran_end_time FROM cdc.lsn_time_mapping
              WHERE start_lsn <= CAST(? AS binary(10)) AND tran_id <> 0x00 ORDER BY start_lsn DESC) AS last%1$s""";
    private static final String LAST_COMMITS = LAST_COMMIT.formatted(0) + "\nUNION ALL " + LAST_COMMIT.formatted(1);
    // Compared as datetime2, a stored .007 would be .00667, and earlier than itself.
    private static final String FIRST_SINCE =
            "SELECT MIN(start_lsn) FROM cdc.lsn_time_mapping WHERE tran_end_time >= CAST(? AS datetime)";
    // This is a seek. But times are not in the order of LSNs, so the row that it finds need not be the first.
    private static final String ANY_SINCE =
            "SELECT TOP (1) start_lsn FROM cdc.lsn_time_mapping WHERE tran_end_time >= CAST(? AS datetime) ORDER BY tran_end_time";
    private static final String TIME_OF =
            "SELECT tran_end_time FROM cdc.lsn_time_mapping WHERE start_lsn = CAST(? AS binary(10))";
    private static final String NOW_AND_TIME_OF = "SELECT CAST(SYSDATETIMEOFFSET() AS varchar(34)), (" + TIME_OF + ")";

    private final Session session;
    private final Supplier<ServerClock> clock;

    /** Each is null if there is no such transaction. */
    record LastCommits(
            @Nullable LastCommit earlier, @Nullable LastCommit later) {}

    /** @param zone null to ask the server */
    TimeMapping(Session session, @Nullable ZoneId zone, Clock time) {
        this.session = session;
        this.clock = session.perConnection(() -> new ServerClock(session, zone, time));
    }

    ServerClock clock() {
        return clock.get();
    }

    /** The newest real transaction at or below each of two LSNs, in one round trip. */
    LastCommits lastCommits(Lsn earlier, Lsn later) {
        @Nullable LastCommit[] commits = new LastCommit[2];
        session.forEach(
                LAST_COMMITS,
                row -> {
                    int which = row.getInt(1);
                    Lsn lsn = Lsn.of(row.getBytes(2));
                    LocalDateTime time = row.getObject(3, LocalDateTime.class);
                    commits[which] = time == null ? null : new LastCommit(lsn.toString(), time);
                },
                earlier.bytes(),
                later.bytes());
        return new LastCommits(commits[0], commits[1]);
    }

    /** The lowest LSN that is mapped to this time or a later one. */
    @Nullable
    Lsn firstLsnSince(LocalDateTime time) {
        LocalDateTime inRange =
                time.getYear() < 1900 ? LocalDateTime.of(1900, 1, 1, 0, 0) : time.truncatedTo(ChronoUnit.MILLIS);
        String text = ValueText.of(inRange);
        return session.exists(ANY_SINCE, text) ? session.first(FIRST_SINCE, row -> Lsn.read(row, 1), text) : null;
    }

    /** The lowest LSN that is mapped to a later time than this. The server's clock ticks 300 times a second. */
    @Nullable
    Lsn firstLsnAfter(LocalDateTime time) {
        return firstLsnSince(time.plus(3, ChronoUnit.MILLIS));
    }

    @Nullable
    LocalDateTime timeOf(Lsn lsn) {
        return session.first(TIME_OF, row -> row.getObject(1, LocalDateTime.class), (Object) lsn.bytes());
    }

    @Nullable
    Instant instantOf(Lsn lsn) {
        ServerClock server = clock();
        LocalDateTime time = timeOf(lsn);
        return time == null ? null : server.toInstant(lsn, time);
    }

    /** How long ago, by the server's clock, an LSN was mapped or, if it is not, the given time was. */
    Duration ageOf(Lsn lsn, LocalDateTime otherwise) {
        record Times(OffsetDateTime now, @Nullable LocalDateTime mapped) {}
        Times times = session.list(
                        NOW_AND_TIME_OF,
                        row -> new Times(SqlType.parseOffset(row.getString(1)), row.getObject(2, LocalDateTime.class)),
                        (Object) lsn.bytes())
                .get(0);
        return Duration.between(
                clock().toInstant(lsn, Objects.requireNonNullElse(times.mapped, otherwise)), times.now.toInstant());
    }

    /** By the server's clock. */
    Instant now() {
        return ServerClock.now(session).toInstant();
    }
}
