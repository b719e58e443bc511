package io.github.mssqlcdc.route;

import io.github.mssqlcdc.support.Savepoints;
import java.util.concurrent.RejectedExecutionException;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/** One Exchange in one step. */
final class StepCall extends Scope implements AsyncCallback {

    /** The step that is running on this thread. */
    private static final ThreadLocal<@Nullable StepCall> RUNNING = new ThreadLocal<>();

    private final StepGuard guard;
    private final Scope around;
    private final Exchange exchange;
    private final AsyncCallback callback;
    private @Nullable Thread inside;
    private boolean calledBack;
    private Savepoints.@Nullable Step step;
    private @Nullable Object unstoredKey;
    private boolean hasKey;
    private volatile boolean inFallback;
    private @Nullable Object caught;

    StepCall(StepGuard guard, Scope around, Exchange exchange, AsyncCallback callback) {
        super(around.tracked, around);
        this.guard = guard;
        this.around = around;
        this.exchange = exchange;
        this.callback = callback;
    }

    static @Nullable StepCall runningOnThisThread() {
        return RUNNING.get();
    }

    static boolean runUntracked(AsyncProcessor processor, Exchange exchange, AsyncCallback callback) {
        StepCall before = RUNNING.get();
        RUNNING.set(null);
        try {
            return processor.process(exchange, callback);
        } finally {
            RUNNING.set(before);
        }
    }

    boolean hasFixedEndpoint() {
        return guard.hasFixedEndpoint();
    }

    boolean run(AsyncProcessor processor) {
        StepCall before = RUNNING.get();
        RUNNING.set(this);
        try {
            return begin() ? call(processor) : skip();
        } finally {
            RUNNING.set(before);
        }
    }

    /** Returns false if the step must not run. */
    private boolean begin() {
        around.beforeStep(guard, exchange);
        enter(exchange);
        tracked.attempt.reached(exchange);
        if (guard.role == StepGuard.Role.CIRCUIT_BREAKER) {
            exchange.removeProperty(ExchangePropertyKey.CIRCUIT_BREAKER_RESPONSE_REJECTED);
        } else if (guard.role == StepGuard.Role.ON_EXCEPTION) {
            caught = exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT);
        }
        try {
            step = guard.handling == null ? null : tracked.attempt.beginStep(guard, guard.handling, exchange);
        } catch (RejectedExecutionException e) {
            exchange.setRollbackOnly(true);
            return false;
        }
        if (guard.idempotent != null && isInHandler()) {
            tracked.attempt.keys.forgetAround(this, guard.idempotent.getIdempotentRepository());
        }
        unstoredKey = guard.idempotent == null ? null : HeldKeys.unstoredKey(guard.idempotent, exchange);
        if (guard.idempotent != null && unstoredKey != null && tracked.attempt.keys.contains(unstoredKey)) {
            exchange.setProperty(ExchangePropertyKey.DUPLICATE_MESSAGE, true);
            return !guard.idempotent.isSkipDuplicate();
        }
        return true;
    }

    private boolean skip() {
        finish(true);
        return true;
    }

    /** When a step throws an Error, Camel first calls back as for a success. So that call is held until the step returns. */
    private boolean call(AsyncProcessor processor) {
        boolean sync = true;
        inside = Thread.currentThread();
        try {
            sync = processor.process(exchange, this);
        } catch (Error e) {
            // Not for the route to handle: a full heap must not turn good changes into dead letters.
            new Failure(e, true).passTo(exchange);
            tracked.attempt.fail(new Failure(e, false));
            calledBack = true;
        } finally {
            inside = null;
        }
        if (calledBack) {
            finish(sync);
        }
        return sync;
    }

    @Override
    void beforeStep(StepGuard inner, Exchange entering) {
        if (!guard.hasChild(inner)) {
            return;
        }
        if (guard.idempotent != null && !hasKey) {
            hasKey = true;
            tracked.attempt.keys.take(entering, this, guard.idempotent.getIdempotentRepository(), unstoredKey);
        }
        // A circuit breaker runs its own steps on a copy, so a step that begins directly inside it is the fallback.
        boolean beginsFallback = guard.role == StepGuard.Role.CIRCUIT_BREAKER && !inFallback;
        inFallback |= beginsFallback;
        if (beginsFallback || guard.role == StepGuard.Role.FAILOVER) {
            crossOffAll(guard.takes);
        }
    }

    /** A call that has timed out may fail after the fallback has taken its place. */
    @Override
    void noteOfCopy(Failure failure) {
        if (!inFallback) {
            note(failure);
        }
    }

    @Override
    public void done(boolean doneSync) {
        if (doneSync && Thread.currentThread().equals(inside)) {
            calledBack = true;
            return;
        }
        try {
            finish(doneSync);
        } catch (Error e) {
            if (RUNNING.get() != null) {
                throw e;
            }
            // The rest of the route ran inside that call, and no step is there to catch this.
            tracked.attempt.unwind(e, tracked);
        }
    }

    private void finish(boolean sync) {
        if (isClosed()) {
            return;
        }
        try {
            switch (guard.role) {
                case CIRCUIT_BREAKER -> failIfRejected();
                case AGGREGATES_ON_EXCEPTION -> crossOffAll(guard.takes);
                case ON_EXCEPTION -> undoInnerHandlers();
                case PLAIN, FAILOVER -> {}
            }
            Failure failure = close(exchange);
            if (failure != null) {
                around.note(failure);
            }
            if (step != null) {
                step.end(exchange.getException() != null);
            }
        } catch (RuntimeException | Error e) {
            tracked.attempt.fail(new Failure(e, false));
        }
        around.enter(exchange);
        callback.done(sync);
    }

    /** By default an open circuit breaker skips its steps, and the Exchange looks successful. */
    private void failIfRejected() {
        if (!inFallback
                && exchange.getException() == null
                && Boolean.TRUE.equals(exchange.getProperty(ExchangePropertyKey.CIRCUIT_BREAKER_RESPONSE_REJECTED))) {
            exchange.setException(new RejectedExecutionException("A circuit breaker is open, and has no fallback"));
        }
    }

    /**
     * Camel is about to put the exception back, unless the clause handles it. It does not if another handler has marked the Exchange as
     * handled, or if a step has removed the property that holds the exception.
     */
    private void undoInnerHandlers() {
        boolean marked = Boolean.TRUE.equals(exchange.getExchangeExtension().getErrorHandlerHandled());
        if (marked) {
            exchange.getExchangeExtension().setErrorHandlerHandled(null);
        }
        if (marked || exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT) == null) {
            exchange.setProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, caught);
        }
    }
}
