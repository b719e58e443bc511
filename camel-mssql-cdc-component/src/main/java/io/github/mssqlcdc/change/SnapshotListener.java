package io.github.mssqlcdc.change;

import java.util.List;

/**
 * An endpoint that is told what it needs to sweep after a snapshot, whatever its route lets through. It is called in order with the changes, in
 * the consumer's transaction if there is one, and again if it throws. A family tells two databases of one name apart, and is 0 if it is not known.
 */
public interface SnapshotListener {
    /** Also of a table whose rows the route keeps from this endpoint. */
    void onBoundary(SnapshotBoundary boundary, int family);

    /** The route has finished with these rows of a snapshot, and has filtered them out or handled their failure. */
    void onMissedRows(List<Change> rows, int family);
}
