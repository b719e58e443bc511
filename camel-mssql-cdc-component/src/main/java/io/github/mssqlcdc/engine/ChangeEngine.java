package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.ClosedDatabaseException;
import io.github.mssqlcdc.change.GarbledChangesException;
import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.Checkpointer;
import io.github.mssqlcdc.checkpoint.TableState;
import io.github.mssqlcdc.monitor.Status;
import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.source.FirstCheckpoint;
import io.github.mssqlcdc.source.OperatorCommands;
import io.github.mssqlcdc.source.ReadingHeap;
import io.github.mssqlcdc.source.StartPoint;
import io.github.mssqlcdc.source.TableAlteredException;
import io.github.mssqlcdc.support.RepeatingThread;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a consumer, from its start to its stop. The last finished checkpoint is the only truth: after an exception, an
 * Error, an interrupt or an operator's command, the delivery loop is dropped with all that it has read ahead, and a new one
 * begins from there.
 */
public final class ChangeEngine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeEngine.class);
    private static final Duration QUIET_WAIT = Duration.ofSeconds(20);
    private static final String IN_FLIGHT = "An Exchange is still in flight.";

    private final EngineParts parts;
    private final Checkpointer checkpointer;
    private final RunState state = new RunState();
    private final EngineStatus status;
    private final JobOutcome job;
    private final SourceThread sourceThread;
    private final List<RepeatingThread> timers = new CopyOnWriteArrayList<>();
    // Held by a poll or by a command. It is fair, so commands queue up for it and run between batches.
    private final ReentrantLock turn = new ReentrantLock(true);

    private @Nullable Future<Checkpoint> connecting;
    private volatile @Nullable DeliveryLoop loop;
    private boolean ended;

    public ChangeEngine(EngineParts parts) {
        this.parts = parts;
        this.checkpointer = parts.checkpointer();
        this.status = new EngineStatus(parts.metrics(), parts.clock());
        this.job = new JobOutcome(parts.clock());
        this.sourceThread = new SourceThread(parts.threads());
    }

    /** Throws if something is configured wrongly. A server that is merely away is left for the polls to reach. */
    public void start(Supplier<String> routeId) throws InterruptedException {
        startUnconnected(routeId);
        try {
            awaitConnection(state::isOpen);
            status.working(null, null);
        } catch (UnavailableException | ClosedDatabaseException e) {
            // A database that this consumer has read before is not mistyped, but offline.
            if (e instanceof ClosedDatabaseException && !checkpointer.hasHadCheckpoint()) {
                throw e;
            }
            job.attemptFailed(e);
            status.failed(e);
            LOG.warn("The consumer starts, and keeps trying to connect. {}", e.getMessage());
        }
    }

    /** Leaves the first connection to the polls. They keep trying, also if something is configured wrongly. */
    public void startUnconnected(Supplier<String> routeId) {
        ReadingHeap.JVM.join(parts.source());
        parts.metrics().follow(checkpointer::done, checkpointer::unsavedFor);
        if (!checkpointer.interval().isZero()) {
            repeat("MssqlCdcCheckpoint", checkpointer.interval(), checkpointer::saveIfMoved);
        }
        repeat("MssqlCdcLag", Duration.ofSeconds(2), () -> parts.metrics().warnIfCleanupIsNear(routeId.get()));
    }

    private void repeat(String name, Duration delay, Runnable task) {
        timers.add(new RepeatingThread(work -> parts.threads().apply(name, work), delay, delay, task).start());
    }

    /** Returns the checkpoint to read from, or null if the wait is no longer wanted. */
    private @Nullable Checkpoint awaitConnection(BooleanSupplier wanted) throws InterruptedException {
        Future<Checkpoint> attempt = connecting == null ? sourceThread.submit(this::connect) : connecting;
        connecting = null;
        Checkpoint from = sourceThread.await(attempt, wanted);
        if (from == null) {
            connecting = attempt;
        }
        return from;
    }

    /** Checks the source against the checkpoint, and only then takes the checkpoint from whoever had it. */
    private Checkpoint connect() {
        Checkpoint done = checkpointer.done();
        if (done != null) {
            return done;
        }
        Checkpoint saved = checkpointer.load();
        if (saved == null
                && checkpointer.hasHadCheckpoint()
                && parts.reading().startFrom() == StartPoint.Named.LATEST) {
            throw new HaltException(Wording.of(
                    "The checkpoint is gone, as after a failover or a restore of its database, and {startFrom=latest} would skip the changes that were lost with it. The checkpoint that this run began with is stored again, so a restart goes on after %s. The checkpoint's database may also lack earlier changes. To get the earlier changes too, move the checkpoint back or take a snapshot again.",
                    checkpointer.putBackFirst().position().describe()));
        }
        FirstCheckpoint start;
        try {
            start = FirstCheckpoint.of(parts.source(), parts.reading().startFrom(), saved);
        } catch (GarbledChangesException e) {
            if (saved != null && !parts.reading().repairing(saved, e).equals(saved)) {
                parts.replicas().begin(parts.source().identity().database().textOr(""), saved, true, parts.sink());
                checkpointer.replace(parts.reading().repairing(checkpointer.takeOver(saved), e));
            }
            throw e;
        }
        parts.metrics().reached(start.time());
        Checkpoint from = checkpointer.takeOver(
                saved == null && checkpointer.wasLost() ? afterLoss(start.checkpoint()) : start.checkpoint());
        parts.replicas().begin(start.database(), from, saved != null, parts.sink());
        LOG.info(
                "Reading {}; {} {}{}.{}",
                start.tables(),
                saved == null ? "starting after" : "resuming at",
                from.position().describe(),
                from.awaitsSnapshot() ? ", with a snapshot" : "",
                (" " + parts.source().blindSpot()).stripTrailing());
        return from;
    }

    /** A sink may still have rows that were deleted since the lost checkpoint. Only markers let the sink find them. */
    private static Checkpoint afterLoss(Checkpoint first) {
        LOG.warn(
                "The checkpoint is gone, but its lock file shows that an earlier run had one. {} To start afresh on purpose, delete the .lock file together with the checkpoint file.",
                first.awaitsSnapshot()
                        ? "The tables are copied again between markers, so that a sink can remove the rows that were deleted meanwhile."
                        : Wording.of("The consumer begins at {startFrom}, so changes may be missing or repeated."));
        return first.withSnapshot(TableState::awaitsSnapshot, TableState.PendingSnapshot.REPEAT);
    }

    /** Delivers what there is, up to the limit, and returns how many Exchanges that was. Throws what is worth reporting. */
    public int poll() {
        if (!state.isRunning() || !turn.tryLock()) {
            return 0;
        }
        try {
            if (ended || !status.isDue()) {
                return 0;
            }
            if (parts.replicas().areBehind()) {
                dropLoop();
            } else {
                // A checkpoint that cannot be written only holds delivery up. What has been read stays right.
                checkpointer.verify();
            }
            return advance();
        } catch (TableAlteredException | Replicas.RepairNeeded e) {
            return 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return 0;
        } catch (RuntimeException | Error e) {
            job.attemptFailed(e);
            RuntimeException report = state.isOpen() ? status.failed(e) : null;
            if (report instanceof HaltException) {
                dropLoop();
                job.fail(report);
            }
            if (report != null) {
                throw report;
            }
            return 0;
        } finally {
            turn.unlock();
        }
    }

    private int advance() throws InterruptedException {
        boolean sound = false;
        try {
            dropLoopIfInDoubt();
            DeliveryLoop current = loop == null ? beginLoop() : loop;
            int count = current == null ? 0 : advance(current);
            sound = true;
            return count;
        } catch (GarbledChangesException e) {
            dropLoop();
            Checkpoint done = checkpointer.done();
            if (done != null) {
                checkpointer.replace(parts.reading().repairing(done, e));
            }
            throw e;
        } finally {
            if (!sound || !state.isOpen()) {
                dropLoop();
            }
        }
    }

    private int advance(DeliveryLoop current) throws InterruptedException {
        int count = current.advance();
        if (count > 0) {
            job.progress();
        }
        if (state.isRunning() && !checkpointer.isFailing()) {
            status.working(current.failing(), current.stall());
        }
        if (current.hasEnded()) {
            parts.replicas().review(Objects.requireNonNull(checkpointer.done()));
            if (checkpointer.confirm()) {
                job.succeed();
                ended = true;
            }
        }
        return count;
    }

    private @Nullable DeliveryLoop beginLoop() throws InterruptedException {
        PendingDelivery earlier = parts.inFlight().oldest();
        if (earlier != null) {
            status.waitingFor(earlier);
            return null;
        }
        Checkpoint settled = checkpointer.done() == null ? null : checkpointer.settled(this::hasNoGapAfter);
        Checkpoint from = settled == null ? awaitConnection(state::isRunning) : settled;
        from = from == null ? null : repairReplicas(from);
        loop = from == null ? null : new DeliveryLoop(parts, state, sourceThread, from);
        return loop;
    }

    private boolean hasNoGapAfter(Checkpoint older) {
        OperatorCommands commands = new OperatorCommands(parts.source(), parts.reading());
        try {
            Boolean answer =
                    sourceThread.await(sourceThread.submit(() -> commands.hasNoGapAfter(older)), state::isOpen);
            if (answer != null) {
                return answer;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new UnavailableException("The consumer has stopped.");
    }

    /** Returns the checkpoint to read from, or null if the engine pauses first. */
    private @Nullable Checkpoint repairReplicas(Checkpoint done) throws InterruptedException {
        Function<OperatorCommands, Checkpoint> repair = parts.replicas().findRepair(done);
        if (repair == null) {
            checkpointer.advance(parts.replicas().noteIn(done));
            return checkpointer.done();
        }
        OperatorCommands commands = new OperatorCommands(parts.source(), parts.reading());
        Checkpoint next = sourceThread.await(sourceThread.submit(() -> repair.apply(commands)), state::isRunning);
        if (next != null) {
            parts.replicas().repair(next, checkpointer);
        }
        return next;
    }

    private void dropLoopIfInDoubt() {
        if (checkpointer.isInDoubt()) {
            dropLoop();
        }
    }

    private void dropLoop() {
        DeliveryLoop dropped = loop;
        loop = null;
        if (dropped != null) {
            dropped.close();
            ReadingHeap.JVM.shareOf(parts.source()).clear();
        }
    }

    /** Pauses delivery, saves the checkpoint that the command works out, and goes on from it. If it throws, nothing has changed. */
    public void run(OperatorCommand command) throws InterruptedException {
        if (turn.isHeldByCurrentThread() || parts.inFlight().includesCurrentThread()) {
            throw new UnavailableException(IN_FLIGHT);
        }
        state.beginCommand();
        try {
            if (!turn.tryLock(QUIET_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new UnavailableException(IN_FLIGHT);
            }
            try {
                if (!awaitQuiet()) {
                    throw new UnavailableException(IN_FLIGHT);
                }
                apply(command);
            } finally {
                turn.unlock();
            }
        } finally {
            state.endCommand();
        }
    }

    private void apply(OperatorCommand command) throws InterruptedException {
        // A command applies to what is stored, also if the store has gone backwards.
        checkpointer.confirm();
        dropLoopIfInDoubt();
        Checkpoint done = loop == null ? checkpointer.settled(this::hasNoGapAfter) : checkpointer.done();
        if (done == null) {
            throw new UnavailableException(
                    "The consumer has not connected yet. " + status.current().reason());
        }
        DeliveryLoop current = loop;
        OperatorCommand.Situation now = new OperatorCommand.Situation(
                done,
                current == null ? null : current.stuckBatch(),
                status.current(),
                new OperatorCommands(parts.source(), parts.reading()));
        FirstCheckpoint next = state.isOpen()
                ? sourceThread.await(sourceThread.submit(() -> checked(command, now)), state::isOpen)
                : null;
        if (next == null) {
            throw new UnavailableException("The consumer has stopped.");
        }
        checkpointer.replace(next.checkpoint());
        dropLoop();
        parts.metrics().reached(next.time());
        status.working(null, null);
    }

    /** Lets no new change start. Those in flight, and those that they have overtaken, are finished. */
    public void pause() {
        state.setPaused(true);
    }

    public void resume() {
        state.setPaused(false);
    }

    /** Whether a clean stop has anything to wait for. A thread that delivers would be waiting for itself. */
    public boolean isBusy() {
        DeliveryLoop current = loop;
        return current != null
                && !parts.inFlight().includesCurrentThread()
                && (current.isBusy()
                        || (turn.isLocked() && !state.hasCommand())
                        || !parts.inFlight().isEmpty());
    }

    /** Waits a while for a paused engine to finish, and says whether it has. */
    public boolean awaitQuiet() throws InterruptedException {
        long begin = parts.clock().nanos();
        while (isBusy()) {
            if (parts.clock().hasPassed(QUIET_WAIT, begin)) {
                return false;
            }
            TimeUnit.MILLISECONDS.sleep(5);
        }
        return true;
    }

    /** Any thread may ask. */
    public Status status() {
        DeliveryLoop current = loop;
        Status known = status.current();
        // While the route does not return, no poll can report it.
        Status blocked = current == null || !known.activity().isHealthy() ? null : current.blocked();
        return blocked == null ? known : blocked;
    }

    /** The batch that the status names; null if it names none. Any thread may ask. */
    public @Nullable ChangeBatch stuckBatch() {
        DeliveryLoop current = loop;
        String eventId = status().eventId();
        return Stream.concat(
                        Stream.ofNullable(parts.inFlight().oldest()),
                        current == null ? Stream.empty() : current.pending())
                .map(PendingDelivery::named)
                .filter(batch -> (batch.boundary() != null || !batch.changes().isEmpty())
                        && batch.last().id().equals(eventId))
                .findFirst()
                .orElse(null);
    }

    /** The last finished checkpoint; null until it has connected. */
    public @Nullable Checkpoint checkpoint() {
        return checkpointer.done();
    }

    /** How a consumer with stopAt has ended; not done while it runs on. Call after each poll. */
    public CompletableFuture<Boolean> jobOutcome() {
        return job.outcome(status.current());
    }

    /** Saves the checkpoint once more, and lets the source and the store go. */
    @Override
    public void close() {
        state.close();
        DeliveryLoop last = loop;
        dropLoop();
        try {
            if (last != null) {
                last.interruptLanes();
            }
            checkpointer.close();
        } finally {
            ReadingHeap.JVM.leave(parts.source());
            parts.source().close();
            timers.forEach(RepeatingThread::stop);
            sourceThread.close();
        }
    }

    /** Runs on the source's thread. */
    private FirstCheckpoint checked(OperatorCommand command, OperatorCommand.Situation now) {
        try {
            parts.source().newest();
        } catch (UnavailableException stale) {
            // The next statement has a new connection, and tells whether the server is really away.
        }
        return FirstCheckpoint.of(parts.source(), parts.reading().startFrom(), command.apply(now));
    }
}
