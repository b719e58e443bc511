package io.github.mssqlcdc.kamelets;

/** A failure that sending again will not fix, and so one for a dead letter channel. Others are IOExceptions. */
public final class ChangeRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes one whose message holds no value of a row. */
    public ChangeRefusedException(String message) {
        super(message);
    }
}
