package io.github.mssqlcdc.change;

/**
 * Where a table's snapshot begins or ends.
 *
 * @param marker SNAPSHOT_BEGIN or SNAPSHOT_END
 * @param rows how many the snapshot has had so far
 */
public record SnapshotBoundary(Change marker, long rows) {}
