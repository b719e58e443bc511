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
 * The parts of a checkpoint that an operator may see. The summary holds no key of a row.
 *
 * @param database the name of the source database
 * @param captureMethod the capture method, spelled as in the option
 * @param position the commit that the consumer has reached, such as {@code LSN 0000002d000005880003}
 * @param eventId the checkpoint's position as an event id. Give this id to {@code moveTo} to return to the position
 * @param tables the tables that the consumer reads
 * @param pendingSnapshots the tables that are still to be copied
 * @param snapshotRows the number of rows that the running snapshot has delivered
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's hidden tag.
public record CheckpointSummary(
        String database,
        String captureMethod,
        String position,
        String eventId,
        List<String> tables,
        List<String> pendingSnapshots,
        long snapshotRows) {
    /**
     * Sums up a checkpoint.
     *
     * @hidden
     */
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

    /** Returns the summary's fields by name, for JMX and JSON. */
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
