package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.source.SnapshotConnections;
import io.github.mssqlcdc.support.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The further connections of a snapshot, each with a thread. */
final class SideSessions implements SnapshotConnections {
    private static final Logger LOG = LoggerFactory.getLogger(SideSessions.class);
    /** A pool may keep the stream waiting each time that it is asked in vain. */
    private static final Duration ALONE_FOR = Duration.ofMinutes(5);
    /** The route may be waiting for a connection of the same pool. */
    private static final Duration CLOSE_AFTER = Duration.ofSeconds(3);

    private final Session own;
    private final int most;
    private final Predicate<Session> isCurrent;
    private final Clock clock;
    private final List<Supplier<Origin>> origins = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "MssqlCdcSnapshot");
        thread.setDaemon(true);
        return thread;
    });
    private final Executor later =
            CompletableFuture.delayedExecutor(CLOSE_AFTER.toSeconds(), TimeUnit.SECONDS, threads);

    private volatile Object lastRound = new Object();
    private @Nullable Long aloneSince;

    /** Whose rows a connection reads, and as whom. */
    private record Origin(List<String> names, @Nullable String fork) {
        private static final String NAMES =
                "SELECT CAST(SERVERPROPERTY('ServerName') AS nvarchar(128)), DB_NAME(), USER_NAME()";

        static Origin of(Session session) {
            return new Origin(
                    session.list(
                                    NAMES,
                                    row -> List.of(
                                            String.valueOf(row.getString(1)), row.getString(2), row.getString(3)))
                            .get(0),
                    session.firstIfVisible(SqlServerSource.RECOVERY, row -> row.getString(2)));
        }
    }

    /** @param isCurrent whether a connection leads to a database that has got as far as the source's own */
    SideSessions(Session own, int most, Predicate<Session> isCurrent, Clock clock) {
        this.own = own;
        this.most = most;
        this.isCurrent = isCurrent;
        this.clock = clock;
    }

    @Override
    public int most() {
        return most;
    }

    @Override
    public int usable() {
        return aloneSince == null || clock.hasPassed(ALONE_FOR, aloneSince) ? most : 1;
    }

    @Override
    public synchronized <T> List<T> runAll(int tasks, IntFunction<T> task) {
        if (tasks == 1) {
            return List.of(task.apply(0));
        }
        Object round = new Object();
        lastRound = round;
        try {
            String obstacle = connect(tasks);
            if (obstacle != null) {
                goOnAlone(obstacle);
                return List.of(task.apply(0));
            }
            List<T> results = runSideBySide(tasks, task);
            if (results.size() < tasks) {
                goOnAlone("leads to a replica that lags.");
            }
            return results;
        } finally {
            later.execute(() -> disconnectAfter(round));
        }
    }

    /** Says what is wrong with the first connection that cannot be read from; null if all can. */
    private @Nullable String connect(int connections) {
        Origin wanted = origin(0);
        try {
            for (int i = 1; i < connections; i++) {
                if (!origin(i).equals(wanted)) {
                    return "leads to another server, database or user.";
                }
            }
            return null;
        } catch (UnavailableException | SetupException e) {
            return "could not be opened. " + e.getMessage();
        }
    }

    private Origin origin(int connection) {
        if (connection == origins.size()) {
            Session side = own.side(connection);
            origins.add(side.perConnection(() -> Origin.of(side)));
        }
        return origins.get(connection).get();
    }

    private void goOnAlone(String obstacle) {
        aloneSince = clock.nanos();
        own.disconnectSides();
        if (!threads.isShutdown()) {
            LOG.warn(
                    "The snapshot goes on with one connection for {} minutes. An extra connection, for {}, {}",
                    ALONE_FOR.toMinutes(),
                    Wording.of("{snapshotConcurrency=%s}", most),
                    obstacle);
        }
    }

    private <T> List<T> runSideBySide(int tasks, IntFunction<T> task) {
        List<Future<Optional<T>>> sides = new ArrayList<>(tasks);
        List<T> results = new ArrayList<>();
        try {
            for (int i = 1; i < tasks; i++) {
                int number = i;
                sides.add(threads.submit(
                        () -> isCurrent.test(own.side(number)) ? Optional.of(task.apply(number)) : Optional.empty()));
            }
            results.add(task.apply(0));
            for (Future<Optional<T>> side : sides) {
                Optional<T> result = side.get();
                if (result.isEmpty()) {
                    break;
                }
                results.add(result.get());
            }
            return results;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) Objects.requireNonNull(e.getCause());
        } catch (InterruptedException e) {
            throw new UnavailableException("The snapshot was interrupted.");
        } finally {
            sides.forEach(SideSessions::awaitEnd);
        }
    }

    /** The next round uses the same connection, so not even an interrupt ends this wait. */
    private static void awaitEnd(Future<?> task) {
        while (!task.isDone()) {
            try {
                task.get();
            } catch (ExecutionException | InterruptedException e) {
                // The round's outcome is settled already.
            }
        }
    }

    private void disconnectAfter(Object round) {
        // Tested twice, so that no thread waits for a round that is running.
        if (round.equals(lastRound)) {
            synchronized (this) {
                if (round.equals(lastRound)) {
                    own.disconnectSides();
                }
            }
        }
    }

    void close() {
        threads.shutdown();
    }
}
