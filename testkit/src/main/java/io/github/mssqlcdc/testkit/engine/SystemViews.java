package io.github.mssqlcdc.testkit.engine;

import io.github.mssqlcdc.testkit.catalog.Catalog;
import io.github.mssqlcdc.testkit.catalog.Rights;
import io.github.mssqlcdc.testkit.catalog.Server;
import io.github.mssqlcdc.testkit.catalog.SystemRows;
import io.github.mssqlcdc.testkit.catalog.SystemView;
import io.github.mssqlcdc.testkit.catalog.Table;
import io.github.mssqlcdc.testkit.cdc.TransactionLog;
import io.github.mssqlcdc.testkit.storage.Store;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/** Stores a system view in H2 when it is read, and again whenever the catalog has changed. */
final class SystemViews {
    private final Catalog catalog;
    private final Store store;
    private final TransactionLog log;
    private final Map<Copy, Table> definitions = new HashMap<>();
    private final Map<Integer, Long> storedVersions = new HashMap<>();
    private final Map<Integer, OptionalLong> countedAt = new HashMap<>();

    /** Logins see different rows, so each has its own copy of a view. */
    private record Copy(SystemView view, String login) {}

    SystemViews(Catalog catalog, Store store, TransactionLog log) {
        this.catalog = catalog;
        this.store = store;
        this.log = log;
    }

    synchronized Table definition(SystemView view) {
        return definition(new Copy(view, Server.ADMINISTRATOR));
    }

    private Table definition(Copy copy) {
        // System objects have negative ids.
        int nextId = -1 - definitions.size();
        return definitions.computeIfAbsent(copy, absent -> copy.view().definition(nextId, catalog.collation()));
    }

    /** Safe under the catalog's read lock: no statement that began at an older version still runs. */
    synchronized Table current(SystemView view, Rights rights) {
        if (view == SystemView.DM_SERVER_SERVICES) {
            rights.requireServerState();
        } else if (view == SystemView.DM_CDC_ERRORS || view == SystemView.DM_CDC_LOG_SCAN_SESSIONS) {
            rights.requireDatabaseState();
        } else if (view == SystemView.MSDB_CDC_JOBS) {
            rights.requireMsdb();
        }
        Table table = definition(new Copy(view, rights.login()));
        // Counting thousands of tables for each query would be slow.
        OptionalLong commits = store.commits().count();
        boolean recounts = !commits.equals(countedAt.put(table.objectId(), commits)) || commits.isEmpty();
        Long stored = storedVersions.put(table.objectId(), catalog.version());
        if (stored == null) {
            store.create(table, SystemRows.of(view, rights, store::count, log::hasUnread));
        } else if (stored != catalog.version() || (view == SystemView.PARTITIONS ? recounts : view.isLive())) {
            store.replaceRows(table, SystemRows.of(view, rights, store::count, log::hasUnread));
        }
        return table;
    }
}
