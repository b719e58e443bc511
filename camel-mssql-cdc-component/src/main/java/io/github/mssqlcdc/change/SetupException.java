package io.github.mssqlcdc.change;

import org.jspecify.annotations.Nullable;

/** Something is configured wrongly, and a person must fix it. It fails a start; a running consumer keeps trying. */
public class SetupException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SetupException(String message) {
        super(message);
    }

    public SetupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** The same problem, with the table that it was met in. */
    public SetupException whileReading(TableName table) {
        return this instanceof ClosedDatabaseException
                ? this
                : new SetupException("Cannot read " + table + ". " + getMessage(), this);
    }
}
