package io.github.mssqlcdc.engine;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The one thread that calls the source. Callers only wait for it, so a server that has gone silent never holds up a stop. */
final class SourceThread {
    private final ThreadPoolExecutor executor;

    SourceThread(BiFunction<String, Runnable, Thread> threads) {
        this.executor = new ThreadPoolExecutor(
                1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> threads.apply("MssqlCdcReader", work));
    }

    /** The work runs after all that was submitted before it. */
    <T> Future<T> submit(Callable<T> work) {
        return executor.submit(work);
    }

    /** Returns the result, or throws what the work threw. Returns null if the wait is no longer wanted; the work goes on. */
    <T> @Nullable T await(Future<T> work, BooleanSupplier wanted) throws InterruptedException {
        while (wanted.getAsBoolean()) {
            try {
                return work.get(50, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillWorking) {
                // A full heap may have ended the thread, and kept the executor from replacing it.
                executor.prestartCoreThread();
            } catch (ExecutionException e) {
                throw unchecked(Objects.requireNonNull(e.getCause()));
            }
        }
        return null;
    }

    /** For throwing, on this thread, what another has caught. */
    static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException exception ? exception : new IllegalStateException(failure);
    }

    void close() {
        executor.shutdownNow();
    }
}
