package io.github.mssqlcdc.change;

/** A statement got no answer in time. It is given longer at the next attempt. */
public final class SlowStatementException extends UnavailableException {
    private static final long serialVersionUID = 1L;

    public SlowStatementException(String message, Throwable cause) {
        super(message, cause);
    }
}
