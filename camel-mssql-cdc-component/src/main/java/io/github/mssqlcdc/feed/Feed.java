package io.github.mssqlcdc.feed;

import io.github.mssqlcdc.change.Epoch;
import io.github.mssqlcdc.change.Lsn;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.State;
import io.github.mssqlcdc.change.Step;
import io.github.mssqlcdc.change.Vitals;
import io.github.mssqlcdc.support.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Yields what comes after a state, page by page. One thread at a time may use it. */
public final class Feed {
    /** An idle database is looked at this often for what does not move its max LSN, such as a disabled table. */
    private static final long RECHECK_NANOS = TimeUnit.SECONDS.toNanos(6);

    private final Source source;
    private final FeedOptions options;
    private final Clock clock;
    private final Sequencer sequencer;
    private final Continuity continuity;
    private final Snapshot snapshot;
    private final FinishLine finishLine;
    private final DdlLog ddlLog;
    private final CaptureWatch watch;

    private State state;
    private @Nullable Catalog catalog;
    private @Nullable Window window;
    private Lsn max = Lsn.ZERO;
    private long checkedAt;

    /** Some steps, what follows them, and how the server is doing. */
    public record Page(List<Step> steps, Sequel sequel, Vitals vitals) {}

    /** What follows a page. */
    public enum Sequel {
        MORE,
        IDLE,
        END
    }

    /** Makes one that goes on after a state. It sends no statement yet. */
    public Feed(Source source, FeedOptions options, State state, Clock clock) {
        this.clock = clock;
        this.source = source;
        this.options = options;
        this.sequencer = new Sequencer(options);
        this.continuity = new Continuity(source, options, sequencer);
        this.snapshot = new Snapshot(source, options, sequencer);
        this.finishLine = new FinishLine(source, options.stopAt());
        this.ddlLog = new DdlLog(source, state.position().lsn());
        this.watch = new CaptureWatch(source);
        this.state = state;
    }

    /**
     * Where a consumer begins.
     *
     * @param tables says which they are, for the log
     * @param time of the commit at the position; null if the server does not say
     */
    public record Start(
            State state, String tables, @Nullable Instant time) {}

    /** Checks the database, and begins with the saved state or, without one, at the start point. */
    public static Start start(Source source, FeedOptions options, @Nullable State saved) {
        Source.Database database = source.database();
        String foreign = saved == null ? null : Continuity.foreign(saved, database);
        if (foreign != null) {
            throw new SetupException(foreign);
        }
        Catalog catalog = source.catalog();
        State state = saved == null ? FirstState.of(source, database, catalog, options.startFrom()) : saved;
        Lsn lsn = state.position().lsn();
        LocalDateTime time = source.log().timeOf(lsn);
        return new Start(
                state,
                catalog.describe() + " of database " + database.name(),
                time == null ? null : source.log().toInstant(lsn, time));
    }

    /** Reads the next page. After it has thrown, this feed must not be used again. */
    public Page next() {
        Catalog known = catalog;
        try {
            Sequel sequel = read() ? Sequel.MORE : finishLine.isCrossed(state) ? Sequel.END : Sequel.IDLE;
            return new Page(sequencer.finish(state), sequel, watch.vitals(snapshot.estimatedRows()));
        } catch (SetupException e) {
            throw known != null && !source.catalog().hasShapeOf(known) ? new TableAlteredException(e) : e;
        }
    }

    /** Changes come first; a chunk of a snapshot is taken each time that they are caught up with. */
    private boolean read() {
        if (snapshot.isSpooled()) {
            state = snapshot.emit(snapshot.fetch(state, catalog()), state);
            return true;
        }
        if (window == null) {
            window = openWindow();
        }
        boolean moved = window != null;
        if (window != null && !stream(window)) {
            return true;
        }
        if (state.awaitsCopy()) {
            copy();
            return true;
        }
        return moved && isBelow(finishLine.bound(max, !state.awaitsCopy() && !watch.isStalled()));
    }

    /** Takes a page from the window, and says whether that finished it. */
    private boolean stream(Window open) {
        open.fill(options.pageRows());
        if (!readWasSound()) {
            window = null;
            return false;
        }
        state = sequencer.add(open.take(options.pageRows()), state);
        if (!open.isFinished()) {
            return false;
        }
        state = state.at(Position.endOf(open.upTo()));
        window = null;
        return true;
    }

    private void copy() {
        Snapshot.Fetched chunk = snapshot.fetch(state, catalog());
        if (readWasSound()) {
            state = snapshot.emit(chunk, state);
        } else {
            snapshot.discard();
        }
    }

    /** Checks, after a read and before its delivery, that there is no gap and that the tables are as they were. */
    private boolean readWasSound() {
        Catalog before = catalog();
        State unchecked = state;
        checkTables();
        if (!catalog().hasShapeOf(before)) {
            checkedAt -= RECHECK_NANOS;
            return false;
        }
        return state.equals(unchecked);
    }

    /** Null if there is nothing to read. */
    private @Nullable Window openWindow() {
        boolean recheck = catalog == null || clock.nanos() - checkedAt > RECHECK_NANOS;
        if (recheck) {
            state = continuity.checkOrigin(state);
            checkedAt = clock.nanos();
        }
        max = source.maxLsn();
        Epoch epoch = state.epoch();
        state = continuity.checkReached(state, max);
        if (catalog == null || isBelow(max)) {
            state = continuity.checkLastCommit(state, max);
        }
        recheck |= !epoch.equals(state.epoch());
        watch.look(max, state.lastCommit());
        if (recheck) {
            checkTables();
            watch.check(max, catalog());
            ddlLog.catchUp(max, catalog());
        }
        Lsn needed = state.position().nextLsn();
        Lsn upTo = catalog()
                .lastBeforeSwitch(needed)
                .min(finishLine.bound(max, !state.awaitsCopy() && !watch.isStalled()));
        if (!isBelow(upTo)) {
            return null;
        }
        return Window.open(source, catalog().instancesFrom(needed), state.position(), upTo);
    }

    private boolean isBelow(Lsn lsn) {
        return Position.endOf(lsn).isAfter(state.position());
    }

    private void checkTables() {
        Catalog now = source.catalog();
        state = continuity.checkTables(state, now);
        catalog = now;
    }

    private Catalog catalog() {
        return Objects.requireNonNull(catalog);
    }
}
