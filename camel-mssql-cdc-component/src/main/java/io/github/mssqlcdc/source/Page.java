package io.github.mssqlcdc.source;

import java.util.List;

/**
 * What one read has found.
 *
 * @param snapshotRows about how many rows the table has whose snapshot is under way
 */
public record Page(
        List<ChangeBatch> batches,
        PollResult result,
        CaptureStatus capture,
        long snapshotRows,
        List<UncapturedColumn> uncaptured) {
    public Page withBatches(List<ChangeBatch> others) {
        return new Page(others, result, capture, snapshotRows, uncaptured);
    }

    /** What follows a page. */
    public enum PollResult {
        MORE,
        IDLE,
        END
    }
}
