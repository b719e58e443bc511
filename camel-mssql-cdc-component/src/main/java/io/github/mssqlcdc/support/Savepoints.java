package io.github.mssqlcdc.support;

/** Undoes the writes of a step that fails, and leaves the transaction fit for what handles the failure. One thread uses it. */
public interface Savepoints {
    /**
     * A step begins. Steps nest.
     *
     * @param again whether an error handler may be trying it again. If so, all that its last attempt wrote is undone first
     */
    Step begin(Object step, boolean again);

    /** A step that has begun. */
    interface Step {
        void end(boolean failed);
    }
}
