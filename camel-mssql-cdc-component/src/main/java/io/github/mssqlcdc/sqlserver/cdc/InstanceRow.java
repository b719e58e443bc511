package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.sqlserver.Session;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A capture instance, with what it takes to make another like it.
 *
 * @param start null until the server has set it
 * @param statements how many rows it has in cdc.ddl_history
 * @param halfMade whether a failed enabling has left it
 */
record InstanceRow(
        int tableId,
        int changeTableId,
        String name,
        LocalDateTime created,
        @Nullable Lsn start,
        @Nullable String role,
        @Nullable String index,
        @Nullable String filegroup,
        boolean allowsPartitionSwitch,
        int statements,
        boolean halfMade) {
    // Capture has long passed a whole instance that would still lack its start.
    private static final String ALL = """
            SELECT ct.source_object_id, ct.object_id, ct.capture_instance, ct.create_date, ct.start_lsn, ct.role_name,
              ct.index_name, ct.filegroup_name, ct.partition_switch,
              (SELECT COUNT(*) FROM cdc.ddl_history AS h WHERE h.object_id = ct.object_id),
              CASE WHEN c.object_id IS NULL
                OR NOT EXISTS (SELECT 1 FROM cdc.captured_columns AS cc WHERE cc.object_id = ct.object_id)
                OR (ct.start_lsn IS NULL AND DATEADD(MINUTE, 1, ct.create_date)
                  < (SELECT TOP (1) m.tran_end_time FROM cdc.lsn_time_mapping AS m ORDER BY m.start_lsn DESC)) THEN 1 ELSE 0 END
            FROM cdc.change_tables AS ct LEFT JOIN sys.tables AS c ON c.object_id = ct.object_id
            ORDER BY ct.source_object_id, ct.create_date, ct.start_lsn""";

    /** Those of each table, the older first. */
    static Map<Integer, List<InstanceRow>> byTable(Session session) {
        return session
                .list(
                        ALL,
                        row -> new InstanceRow(
                                row.getInt(1),
                                row.getInt(2),
                                row.getString(3),
                                row.getObject(4, LocalDateTime.class),
                                Lsn.read(row, 5),
                                row.getString(6),
                                row.getString(7),
                                row.getString(8),
                                row.getBoolean(9),
                                row.getInt(10),
                                row.getInt(11) == 1))
                .stream()
                .collect(Collectors.groupingBy(InstanceRow::tableId));
    }

    /** Whether a run that resumes from this checkpoint reads this instance, and no older one. */
    boolean isReadFrom(Checkpoint checkpoint) {
        return start != null
                && !CdcPosition.endOf(start).beforeCommit().isAfter(checkpoint.position())
                && checkpoint.tables().stream()
                        .anyMatch(table ->
                                table.id() == tableId && table.instance().matches(CdcInstance.identity(name, created)));
    }
}
