package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.sqlserver.InstanceDefinition;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * A row of cdc.change_tables.
 *
 * @param created the server's local time when it was enabled
 * @param role the gating role
 */
record CdcDefinition(
        CapturedTable table,
        int changeTableId,
        String name,
        LocalDateTime created,
        @Nullable String keyIndex,
        @Nullable LocalDateTime changeTableAltered,
        @Nullable String role)
        implements InstanceDefinition {}
