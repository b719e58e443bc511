package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.source.ChangeReader;
import io.github.mssqlcdc.source.HeapShare;
import io.github.mssqlcdc.source.Page;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Throttle;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads the next page while this one is delivered. After it has thrown, it must not be used again. */
final class ReadAhead {
    private static final Duration IDLE_AFTER = Duration.ofSeconds(30);
    private static final Duration IDLE_PERIOD = Duration.ofSeconds(1);

    private final ChangeReader reader;
    private final HeapShare heap;
    private final ChangeSink sink;
    private final SourceThread thread;
    private final Clock clock;
    private final @Nullable Throttle idleReads;
    private @Nullable Future<Page> reading;
    private volatile boolean awaited;
    private long activeAt;

    ReadAhead(ChangeReader reader, ChangeSink sink, SourceThread thread, Clock clock, boolean slowsWhenIdle) {
        this.reader = reader;
        this.heap = reader.heap();
        this.sink = sink;
        this.thread = thread;
        this.clock = clock;
        this.idleReads = slowsWhenIdle ? new Throttle(clock, IDLE_PERIOD) : null;
        this.activeAt = clock.nanos();
    }

    /** Returns null if the engine pauses, and the read goes on in the background; or if quiet tables are not due a look. */
    @Nullable
    Page next(RunState state) throws InterruptedException {
        heap.endDelivery();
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
            heap.beginDelivery();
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
        heap.beginRead();
        Page page = reader.next();
        List<ChangeBatch> batches =
                sink.prepare(page.batches(), heap.allowance().preparedCharacters(), () -> awaited);
        heap.endRead(weigh(batches), reader.keptBytes());
        return page.withBatches(batches);
    }

    private static long weigh(List<ChangeBatch> batches) {
        long bytes = 0;
        for (ChangeBatch batch : batches) {
            bytes += batch.body() == null ? 0 : 2L * batch.body().length();
            for (Change change : batch.changes()) {
                bytes += change.row().weight();
            }
        }
        return bytes;
    }
}
