package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.support.KnownCause;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.util.ObjectHelper;
import org.jspecify.annotations.Nullable;

/**
 * How an Exchange failed.
 *
 * @param exception null for a rollback
 * @param hidden the other failures that were open, one of each kind. An Exchange can show only one
 */
record Failure(@Nullable Throwable exception, boolean seenByErrorHandler, List<Failure> hidden) {
    Failure(@Nullable Throwable exception, boolean seenByErrorHandler) {
        this(exception, seenByErrorHandler, List.of());
    }

    /** Null if the Exchange has not failed. */
    static @Nullable Failure of(Exchange exchange) {
        // Camel calls a rollback complete.
        return exchange.getException() != null || exchange.isRollbackOnly() || exchange.isRollbackOnlyLast()
                ? new Failure(
                        exchange.getException(), exchange.getExchangeExtension().isFailureHandled())
                : null;
    }

    /** Whether that exception is this failure's, or wraps it. */
    @SuppressWarnings("ReferenceEquality")
    boolean isBehind(@Nullable Throwable other) {
        for (Throwable cause : ObjectHelper.createExceptionIterable(other)) {
            if (cause == exception) {
                return true;
            }
        }
        return false;
    }

    /** This failure, with the open failures that it hides. A new exception hides none, because a step has thrown it in their place. */
    Failure over(List<Failure> open) {
        if (open.stream().noneMatch(noted -> noted.isBehind(exception))) {
            return this;
        }
        Map<Set<String>, Failure> others = new LinkedHashMap<>();
        open.stream()
                .flatMap(noted -> Stream.concat(Stream.of(noted), noted.hidden.stream()))
                .filter(other -> !other.isBehind(exception))
                .forEach(other ->
                        others.putIfAbsent(other.types(), new Failure(other.exception, other.seenByErrorHandler)));
        return new Failure(exception, seenByErrorHandler, List.copyOf(others.values()));
    }

    /** Whether a handler for these classes would take this failure. No handler takes a rollback. */
    boolean isOneOf(Set<String> classNames) {
        return !Collections.disjoint(types(), classNames);
    }

    /** The classes of the exception and of its causes, with their superclasses. */
    private Set<String> types() {
        Set<String> names = new HashSet<>();
        for (Throwable cause : ObjectHelper.createExceptionIterable(exception)) {
            for (Class<?> type = cause.getClass(); type != null; type = type.getSuperclass()) {
                names.add(type.getName());
            }
        }
        return names;
    }

    /** Only the class of another's exception is told, because its message may quote the row. */
    Wording kind() {
        if (exception instanceof SetupException || exception instanceof UnavailableException) {
            return Wording.of("this error: %s", Wording.messageOf(exception));
        }
        Optional<String> known = KnownCause.of(exception);
        if (known.isPresent()) {
            return Wording.of("this error: %s", known.get());
        }
        return Wording.plain(
                exception == null ? "a rollback" : exception.getClass().getName());
    }

    /** Fails another Exchange in the same way, so that no error handler takes the failure up a second time. */
    void passTo(Exchange other) {
        if (exception == null) {
            other.setRollbackOnly(true);
        } else {
            other.setException(exception);
            other.getExchangeExtension().setErrorHandlerHandled(seenByErrorHandler ? Boolean.FALSE : null);
            other.getExchangeExtension().setFailureHandled(seenByErrorHandler);
        }
    }
}
