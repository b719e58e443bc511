package io.github.mssqlcdc.kamelets;

/**
 * Thrown by a sink Kamelet when sending the change again would not help. Such a change belongs in a dead letter
 * channel. For all other failures, a sink throws an IOException.
 */
public final class ChangeRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes the exception. The message must not hold any value of a row. */
    public ChangeRefusedException(String message) {
        super(message);
    }
}
