package io.github.mssqlcdc.route;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of an attempt: one Exchange in one step, or one Exchange from its start to its end. Scopes nest. A scope notes the failures of
 * the scopes inside it, and only a known handler crosses a failure off. If a scope ends with an open failure that its Exchange no longer
 * shows, something has dropped that failure, and the scope puts the failure back.
 *
 * <p>The innermost scope is a property of the Exchange. Camel passes that property to every copy, and removeProperties does not touch it.
 */
class Scope implements SafeCopyProperty {

    private static final String PROPERTY = "CamelMssqlCdcScope";
    private static final SafeCopyProperty NONE = new SafeCopyProperty() {
        @Override
        public SafeCopyProperty safeCopy() {
            return this;
        }
    };

    final TrackedExchange tracked;
    final @Nullable Scope outer;

    private final int firstKey;
    private @Nullable List<Failure> open;
    private @Nullable Failure result;
    private volatile boolean closed;

    Scope(TrackedExchange tracked, @Nullable Scope outer) {
        this.tracked = tracked;
        this.outer = outer;
        this.firstKey = tracked.attempt.keys.count();
    }

    /** Null for an Exchange that is not a change's. */
    static @Nullable Scope of(Exchange exchange) {
        Object scope = exchange.getExchangeExtension().getSafeCopyProperty(PROPERTY, SafeCopyProperty.class);
        return scope instanceof Scope found ? found : null;
    }

    /** Leaves an Exchange, and all that is copied from it, outside the promise. */
    static void untrack(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(PROPERTY, NONE);
    }

    /** Makes this the innermost scope of an Exchange. */
    final void enter(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(PROPERTY, this);
    }

    /** When Camel copies a result back, it copies a scope that has ended with it. */
    final Scope innermostOpen() {
        return closed && outer != null ? outer.innermostOpen() : this;
    }

    final boolean isWithin(Scope other) {
        return equals(other) || (outer != null && outer.isWithin(other));
    }

    /** A step begins directly inside this scope. */
    void beforeStep(StepGuard step, Exchange exchange) {}

    /** A copy that was made directly inside this scope has failed. */
    void noteOfCopy(Failure failure) {
        note(failure);
    }

    /** If this scope has ended well, the failure counts further out. If it has failed, whoever handles that failure answers for both. */
    final void note(Failure failure) {
        synchronized (this) {
            if (!closed) {
                open = open == null ? new ArrayList<>(1) : open;
                open.add(failure);
            }
            if (!closed || result != null) {
                return;
            }
        }
        if (outer == null) {
            tracked.attempt.fail(failure);
        } else {
            outer.noteOfCopy(failure);
        }
    }

    final boolean isInHandler() {
        return this instanceof HandlerRun || (outer != null && outer.isInHandler());
    }

    /** A handler has had this exception, or the step is redelivered. Of the failures that it hid, those that the handler does not take stay open. */
    final synchronized void crossOff(@Nullable Throwable exception, Predicate<Failure> takes) {
        Failure latest = latest();
        if (open != null && latest != null && latest.isBehind(exception)) {
            open.remove(open.size() - 1);
            latest.hidden().stream().filter(takes.negate()).forEach(open::add);
        }
    }

    /** The step itself has handled every exception of these classes. */
    final synchronized void crossOffAll(Set<String> classNames) {
        if (open != null) {
            open = open.stream()
                    .flatMap(noted -> noted.isOneOf(classNames) ? noted.hidden().stream() : Stream.of(noted))
                    .filter(failure -> !failure.isOneOf(classNames))
                    .collect(Collectors.toCollection(ArrayList::new));
        }
    }

    final synchronized void crossOff(Predicate<Failure> handled) {
        if (open != null) {
            open.removeIf(handled);
        }
    }

    private @Nullable Failure latest() {
        return open == null || open.isEmpty() ? null : open.get(open.size() - 1);
    }

    /** Ends the scope, once. Returns its failure, which the Exchange then shows; null if it has ended well. */
    final @Nullable Failure close(Exchange exchange) {
        Failure failure;
        synchronized (this) {
            if (closed) {
                return result;
            }
            Failure dropped = latest();
            if (dropped != null && Failure.of(exchange) == null) {
                dropped.passTo(exchange);
            }
            Failure shown = Failure.of(exchange);
            failure = shown == null || open == null ? shown : shown.over(open);
            result = failure;
            closed = true;
        }
        if (failure != null) {
            tracked.attempt.keys.forget(this, firstKey);
        }
        return failure;
    }

    final synchronized @Nullable Failure result() {
        return result;
    }

    final boolean isClosed() {
        return closed;
    }

    @Override
    public final SafeCopyProperty safeCopy() {
        return this;
    }
}
