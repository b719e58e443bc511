package io.github.mssqlcdc.change;

/** An endpoint that is told where each snapshot begins and ends, so that its route needs no markers. */
public interface SnapshotListener {
    /**
     * Is called in order with the changes, in the consumer's transaction if there is one, and again if it throws.
     *
     * @param boundary also of a table whose rows the route keeps from this endpoint
     */
    void onBoundary(SnapshotBoundary boundary);
}
