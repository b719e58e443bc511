package io.github.mssqlcdc.change;

/** The server cannot open the database. A mistyped name and a database that is offline look the same. */
public final class ClosedDatabaseException extends SetupException {
    private static final long serialVersionUID = 1L;

    public ClosedDatabaseException(String message, Throwable cause) {
        super(message, cause);
    }
}
