package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.checkpoint.LastCommit;
import io.github.mssqlcdc.source.CaptureStatus;
import io.github.mssqlcdc.source.Catalog;
import io.github.mssqlcdc.sqlserver.ServerFacts;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Throttle;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches the server's capture and cleanup jobs, with no more than SELECT rights. */
final class CaptureMonitor {
    /** A running capture job maps an LSN about every five minutes even on an idle database. This is two missed. */
    private static final Duration STALLED_AFTER = Duration.ofMinutes(11);

    private static final Duration DEFAULT_RETENTION = Duration.ofDays(3);
    private static final Duration CLEANUP_PERIOD = Duration.ofDays(1);
    private static final Duration WATCHING = Duration.ofSeconds(3);

    private final Session session;
    private final TimeMapping mapping;
    private final Clock clock;
    private final Throttle retentionChecks;
    private @Nullable Lsn checkedMax;
    private @Nullable LastCommit lastCommit;
    private long lookedAt;
    private @Nullable Duration delay;
    private @Nullable Duration stalledFor;
    private String diagnosis = "";
    private Duration retention = DEFAULT_RETENTION;

    CaptureMonitor(Session session, TimeMapping mapping, Clock clock) {
        this.session = session;
        this.mapping = mapping;
        this.clock = clock;
        this.retentionChecks = new Throttle(clock, Duration.ofMinutes(10));
        this.lookedAt = clock.nanos() - WATCHING.toNanos();
    }

    /** Call at each look at the max LSN. */
    void look(Lsn max, @Nullable LastCommit newest) {
        // A commit that was waiting while this consumer was busy says nothing of how quick capture was.
        if (newest != null && !newest.equals(lastCommit) && !clock.hasPassed(WATCHING, lookedAt)) {
            delay = Duration.between(mapping.clock().toInstant(Lsn.parse(newest.lsn()), newest.time()), Instant.now());
        }
        lastCommit = newest;
        lookedAt = clock.nanos();
        if (!max.equals(checkedMax)) {
            stalledFor = null;
        }
    }

    /** Call every few seconds. */
    void check(Lsn max, Catalog catalog, ServerFacts facts) {
        Optional<CdcInstance> oldest = catalog.instances()
                .map(CdcInstance.class::cast)
                .min(Comparator.comparing(instance -> instance.definition().created()));
        if (checkedMax == null || max.equals(checkedMax)) {
            oldest.ifPresent(instance -> checkStall(max, instance.definition().created(), facts));
        }
        checkedMax = max;
        if (retentionChecks.tryAcquire()) {
            Duration configured = Diagnostics.retention(session, facts);
            retention = configured == null ? oldest.map(this::estimateRetention).orElse(DEFAULT_RETENTION) : configured;
        }
    }

    private void checkStall(Lsn max, LocalDateTime enabled, ServerFacts facts) {
        // A job that runs, but far behind, maps commits that are already old.
        Duration quiet = mapping.ageOf(max, enabled).minus(delay == null || delay.isNegative() ? Duration.ZERO : delay);
        boolean stalled = quiet.compareTo(STALLED_AFTER) >= 0;
        if (stalled && stalledFor == null) {
            mapping.clock().checkConfiguredZone();
            diagnosis = Diagnostics.ofCapture(session, facts);
        }
        stalledFor = stalled ? quiet : null;
    }

    /** Once cleanup has run, the oldest change is between one retention and one more day old. */
    private Duration estimateRetention(CdcInstance oldest) {
        if (!oldest.wasCleanedUp()) {
            return DEFAULT_RETENTION;
        }
        Duration span = mapping.ageOf(
                CdcPosition.commitOf(oldest.lowWater()), oldest.definition().created());
        Duration least = span.compareTo(DEFAULT_RETENTION) < 0 ? span.dividedBy(2) : DEFAULT_RETENTION;
        return Collections.max(List.of(least, span.minus(CLEANUP_PERIOD)));
    }

    CaptureStatus status() {
        if (stalledFor == null) {
            return new CaptureStatus(delay, null, retention);
        }
        String stall = "Capture has stalled: the server has mapped no LSN for " + stalledFor.toMinutes()
                + " minutes, though a working capture job maps an LSN every 5 minutes even when idle. " + diagnosis;
        return new CaptureStatus(stalledFor, stall, retention);
    }
}
