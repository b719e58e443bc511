package io.github.mssqlcdc.sqlserver.changetracking;

import io.github.mssqlcdc.sqlserver.InstanceDefinition;
import java.time.LocalDateTime;

/**
 * A row of sys.change_tracking_tables. A TRUNCATE, and disabling and enabling again, each move its begin version, and so make a
 * new instance. The minimum valid version alone would not show them to a consumer that has caught up.
 *
 * @param created when the table was
 * @param filledAtBegin whether the begin version is still the current one, and sys.partitions counts rows. See {@link FirstRows}
 */
record TrackingDefinition(CapturedTable table, long beginVersion, LocalDateTime created, boolean filledAtBegin)
        implements InstanceDefinition {
    @Override
    public String name() {
        return "tracking of " + table.id() + " from version " + beginVersion;
    }
}
