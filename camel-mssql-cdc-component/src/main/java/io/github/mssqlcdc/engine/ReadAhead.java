package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.source.ChangeReader;
import io.github.mssqlcdc.source.Page;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Throttle;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads the next page while this one is delivered. After it has thrown, it must not be used again. */
final class ReadAhead {
    private static final Duration IDLE_AFTER = Duration.ofSeconds(30);
    private static final Duration IDLE_PERIOD = Duration.ofSeconds(1);

    private final ChangeReader reader;
    private final ChangeSink sink;
    private final SourceThread thread;
    private final Clock clock;
    private final @Nullable Throttle idleReads;
    private @Nullable Future<Page> reading;
    private volatile boolean awaited;
    private long activeAt;

    ReadAhead(ChangeReader reader, ChangeSink sink, SourceThread thread, Clock clock, boolean slowsWhenIdle) {
        this.reader = reader;
        this.sink = sink;
        this.thread = thread;
        this.clock = clock;
        this.idleReads = slowsWhenIdle ? new Throttle(clock, IDLE_PERIOD) : null;
        this.activeAt = clock.nanos();
    }

    /** Returns null if the engine pauses, and the read goes on in the background; or if quiet tables are not due a look. */
    @Nullable
    Page next(RunState state) throws InterruptedException {
        if (reading == null) {
            if (idleReads != null && clock.hasPassed(IDLE_AFTER, activeAt) && !idleReads.tryAcquire()) {
                return null;
            }
            reading = thread.submit(this::read);
        }
        awaited = true;
        Page page = thread.await(reading, state::isRunning);
        awaited = false;
        if (page != null) {
            boolean more = page.result() == Page.PollResult.MORE;
            reading = more ? thread.submit(this::read) : null;
            if (more
                    || page.batches().stream()
                            .anyMatch(batch -> !batch.changes().isEmpty())) {
                activeAt = clock.nanos();
            }
        }
        return page;
    }

    private Page read() {
        Page page = reader.next();
        return page.withBatches(sink.prepare(page.batches(), () -> awaited));
    }
}
