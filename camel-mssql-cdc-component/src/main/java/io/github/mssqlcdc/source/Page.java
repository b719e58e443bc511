package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.TableSchema;
import java.util.List;
import java.util.Map;

/**
 * What one read has found.
 *
 * @param snapshotRows about how many rows the table has whose snapshot is under way
 * @param waiting the names of the new tables that wait for a decision
 * @param tables the captured tables by object id, as the catalog has them now
 */
public record Page(
        List<ChangeBatch> batches,
        PollResult result,
        CaptureStatus capture,
        long snapshotRows,
        List<UncapturedColumn> uncaptured,
        List<String> waiting,
        Map<Integer, TableSchema> tables) {
    public Page withBatches(List<ChangeBatch> others) {
        return new Page(others, result, capture, snapshotRows, uncaptured, waiting, tables);
    }

    /** What follows a page. */
    public enum PollResult {
        MORE,
        IDLE,
        END
    }
}
