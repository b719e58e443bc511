package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.support.KnownCause;
import java.util.Optional;
import org.apache.camel.Exchange;
import org.apache.camel.util.ObjectHelper;
import org.jspecify.annotations.Nullable;

/**
 * How an Exchange failed.
 *
 * @param exception null for a rollback
 */
record Failure(@Nullable Throwable exception, boolean seenByErrorHandler) {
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
