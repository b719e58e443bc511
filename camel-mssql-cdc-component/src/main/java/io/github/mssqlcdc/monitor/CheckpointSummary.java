package io.github.mssqlcdc.monitor;

import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.SnapshotCursor;
import io.github.mssqlcdc.checkpoint.TableState;
import io.github.mssqlcdc.support.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What an operator may see of a checkpoint. It has no key of a row.
 *
 * @param captureMethod as the option spells it
 * @param position the commit that has been reached, such as {@code LSN 0000002d000005880003}
 * @param eventId what the last finished change has or would have as its id. {@code moveTo} takes it, to come back here
 * @param tables those that are read
 * @param pendingSnapshots those that are still to be copied
 * @param snapshotRows how many rows the snapshot that is under way has delivered
 */
public record CheckpointSummary(
        String database,
        String captureMethod,
        String position,
        String eventId,
        List<String> tables,
        List<String> pendingSnapshots,
        long snapshotRows) {
    /** Sums up a checkpoint. */
    public static CheckpointSummary of(Checkpoint checkpoint) {
        SnapshotCursor cursor = checkpoint.cursor();
        return new CheckpointSummary(
                checkpoint.identity().database().textOr("unknown"),
                Texts.camelCase(checkpoint.identity().method()),
                checkpoint.position().describe(),
                checkpoint.epoch().text() + "-" + checkpoint.position(),
                names(checkpoint, table -> table.membership() != TableState.Membership.LEFT),
                names(checkpoint, TableState::awaitsSnapshot),
                cursor == null ? 0 : cursor.rows());
    }

    private static List<String> names(Checkpoint checkpoint, Predicate<TableState> which) {
        return checkpoint.tables().stream()
                .filter(which)
                .map(table -> table.name().textOr("object id " + table.id()))
                .toList();
    }

    /** Its fields by name, for JMX and JSON. */
    public Map<String, Object> toMap() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("database", database);
        fields.put("captureMethod", captureMethod);
        fields.put("position", position);
        fields.put("eventId", eventId);
        fields.put("tables", tables);
        fields.put("pendingSnapshots", pendingSnapshots);
        fields.put("snapshotRows", snapshotRows);
        return fields;
    }
}
