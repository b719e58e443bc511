package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.ValueText;
import io.github.mssqlcdc.sqlserver.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;

/** When the clocks go back, an hour of local times occurs twice. The second pass begins where the mapped times jump back. */
final class RepeatedHour {
    private static final String TIMES = """
            SELECT start_lsn, tran_end_time FROM cdc.lsn_time_mapping
            WHERE start_lsn > CAST(? AS binary(10)) AND tran_end_time >= CAST(? AS datetime) AND tran_end_time < CAST(? AS datetime)
            ORDER BY start_lsn""";

    /** Commit times are not quite in LSN order anyway. */
    private static final Duration JITTER = Duration.ofMinutes(2);

    private final Session session;
    private final ZoneOffsetTransition change;
    private Lsn scanned = Lsn.ZERO;
    private LocalDateTime latest;
    private boolean jumped;

    RepeatedHour(Session session, ZoneOffsetTransition change) {
        this.session = session;
        this.change = change;
        this.latest = change.getDateTimeAfter();
    }

    boolean isOf(ZoneOffsetTransition other) {
        return change.equals(other);
    }

    boolean isSecondPass(Lsn commit) {
        if (!jumped && commit.isAfter(scanned)) {
            jumped = session.query(
                    TIMES,
                    this::scanToJump,
                    scanned.bytes(),
                    ValueText.of(change.getDateTimeAfter()),
                    ValueText.of(change.getDateTimeBefore()));
        }
        return jumped && !scanned.isAfter(commit);
    }

    private boolean scanToJump(ResultSet rows) throws SQLException {
        while (rows.next()) {
            scanned = Lsn.of(rows.getBytes(1));
            LocalDateTime time = rows.getObject(2, LocalDateTime.class);
            if (time.plus(JITTER).isBefore(latest)) {
                return true;
            }
            latest = time.isAfter(latest) ? time : latest;
        }
        return false;
    }
}
