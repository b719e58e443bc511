package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.source.SnapshotConnections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The further connections of a snapshot, each with a thread. */
final class SideSessions implements SnapshotConnections {
    private final Session own;
    private final int count;
    private final Predicate<Session> isCurrent;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "MssqlCdcSnapshot");
        thread.setDaemon(true);
        return thread;
    });

    /** @param isCurrent whether a connection leads to a database that has got as far as the source's own */
    SideSessions(Session own, int count, Predicate<Session> isCurrent) {
        this.own = own;
        this.count = count;
        this.isCurrent = isCurrent;
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public <T> List<T> runAll(int tasks, IntFunction<T> task) {
        List<CompletableFuture<Optional<T>>> running = IntStream.range(0, tasks)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> i == 0 || isCurrent.test(own.side(i)) ? Optional.of(task.apply(i)) : Optional.<T>empty(),
                        tasks == 1 ? Runnable::run : threads))
                .toList();
        try {
            CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) Objects.requireNonNull(e.getCause());
        }
        return running.stream()
                .map(CompletableFuture::join)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    @Override
    public void release() {
        own.closeSides();
    }

    void close() {
        threads.shutdown();
    }
}
