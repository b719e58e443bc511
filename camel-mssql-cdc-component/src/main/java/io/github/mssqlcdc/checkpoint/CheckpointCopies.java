package io.github.mssqlcdc.checkpoint;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes, reads and compares the copy of a checkpoint that a replica keeps. */
public record CheckpointCopies(CaptureMethods methods) {
    /** The copy has no key of a snapshot's last row, because the route may be keeping that value from the replica. */
    public String write(Checkpoint checkpoint) {
        SnapshotCursor cursor = checkpoint.cursor();
        return CheckpointJson.write(
                checkpoint.withCursor(
                        cursor == null ? null : new SnapshotCursor(cursor.table(), cursor.rows(), List.of())),
                null);
    }

    public Checkpoint read(String text) {
        return CheckpointJson.read(text, "replica's copy of the checkpoint", methods)
                .checkpoint();
    }

    /** Whether the consumer may have delivered something after the copy and up to the checkpoint. */
    public static boolean isBehind(Checkpoint copy, Checkpoint checkpoint) {
        if (!copy.epoch().equals(checkpoint.epoch())) {
            return copy.epoch().text().compareTo(checkpoint.epoch().text()) < 0;
        }
        if (!copy.position().equals(checkpoint.position())) {
            return checkpoint.position().isAfter(copy.position());
        }
        if (copy.snapshotRun() != checkpoint.snapshotRun()) {
            return copy.snapshotRun() < checkpoint.snapshotRun();
        }
        if (copy.pendingSnapshots() != checkpoint.pendingSnapshots()) {
            return copy.pendingSnapshots() > checkpoint.pendingSnapshots();
        }
        return copiedRows(copy) < copiedRows(checkpoint);
    }

    /** Whether the consumer has begun a new epoch since the checkpoint, and has given the replica this copy in it. */
    public static boolean isOfLaterEpoch(Checkpoint copy, Checkpoint checkpoint) {
        return copy.epoch().text().compareTo(checkpoint.epoch().text()) > 0;
    }

    private static long copiedRows(Checkpoint checkpoint) {
        return checkpoint.cursor() == null ? -1 : checkpoint.cursor().rows();
    }

    /**
     * Goes back to a copy of the same epoch. A snapshot that was under way starts over, and gets new ids. The snapshots that were asked for
     * since the copy, and the tables and columns that were excluded since, stay in force.
     */
    public static Checkpoint rewind(Checkpoint now, Checkpoint copy) {
        Map<Integer, TableState> later = now.tables().stream()
                .filter(table -> !table.isFormerName())
                .collect(Collectors.toMap(TableState::id, Function.identity()));
        List<TableState> tables = copy.tables().stream()
                .map(table -> withDemandsOf(table, later.getOrDefault(table.id(), table)))
                .toList();
        return new Checkpoint(
                copy.epoch(),
                copy.identity(),
                copy.position(),
                copy.lastCommit(),
                tables,
                now.excludedTables(),
                Math.max(copy.snapshotRun(), now.snapshotRun()),
                null,
                now.replicas());
    }

    private static TableState withDemandsOf(TableState table, TableState later) {
        TableState kept = table.alsoExcluding(later.excluded());
        return later.snapshot().compareTo(table.snapshot()) > 0 ? kept.withSnapshot(later.snapshot()) : kept;
    }
}
