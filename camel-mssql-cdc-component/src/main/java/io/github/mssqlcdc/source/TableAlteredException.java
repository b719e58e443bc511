package io.github.mssqlcdc.source;

/** A statement failed because its table was altered or dropped during the read. Reading again is all that it takes. */
public final class TableAlteredException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TableAlteredException(RuntimeException cause) {
        super(cause);
    }
}
