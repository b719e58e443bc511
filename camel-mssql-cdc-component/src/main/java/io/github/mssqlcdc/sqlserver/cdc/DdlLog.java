package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.source.Catalog;
import io.github.mssqlcdc.sqlserver.Session;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what the server records of changes to the tables' definitions, from where this run began. */
final class DdlLog {
    private static final Logger LOG = LoggerFactory.getLogger(DdlLog.class);
    private static final String DDL = "SELECT ddl_lsn, source_object_id, ddl_command FROM cdc.ddl_history"
            + " WHERE ddl_lsn > CAST(? AS binary(10)) ORDER BY ddl_lsn";

    private final Session session;
    private @Nullable Lsn logged;
    private Lsn lookedAt = Lsn.ZERO;

    private record Ddl(Lsn lsn, int table, String command) {}

    DdlLog(Session session) {
        this.session = session;
    }

    /** Looks, unless the database has not moved since the last look. */
    void catchUp(Lsn position, Lsn max, Catalog catalog) {
        logged = logged == null ? position : logged;
        if (max.equals(lookedAt)) {
            return;
        }
        List<Ddl> rows = session.list(
                DDL, row -> new Ddl(Lsn.of(row.getBytes(1)), row.getInt(2), String.valueOf(row.getString(3))), (Object)
                        logged.bytes());
        // A statement has a row for each of its table's instances.
        for (Ddl ddl : new LinkedHashSet<>(rows)) {
            catalog.tables().stream()
                    .filter(table -> table.id() == ddl.table)
                    .forEach(table -> LOG.info(
                            "{} was altered at LSN {}: {}",
                            table.name(),
                            ddl.lsn,
                            ddl.command.strip().replaceAll("\\s+", " ")));
            logged = ddl.lsn;
        }
        lookedAt = max;
    }
}
