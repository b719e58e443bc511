package io.github.mssqlcdc.testkit.cdc;

import io.github.mssqlcdc.testkit.catalog.CaptureInstance;
import io.github.mssqlcdc.testkit.catalog.Catalog;
import io.github.mssqlcdc.testkit.catalog.Column;
import io.github.mssqlcdc.testkit.catalog.Index;
import io.github.mssqlcdc.testkit.catalog.Lsn;
import io.github.mssqlcdc.testkit.catalog.ServerClock;
import io.github.mssqlcdc.testkit.catalog.Table;
import io.github.mssqlcdc.testkit.error.SqlError;
import io.github.mssqlcdc.testkit.storage.Store;
import io.github.mssqlcdc.testkit.storage.StoreConnection;
import io.github.mssqlcdc.testkit.tsql.BatchParser;
import io.github.mssqlcdc.testkit.tsql.ObjectName;
import io.github.mssqlcdc.testkit.types.Datum;
import io.github.mssqlcdc.testkit.types.SqlType;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The system procedures that administer CDC. */
public record CdcProcedures(Catalog catalog, Store store, TransactionLog log, CaptureJob job, ServerClock clock) {
    private static final int LONGEST_INSTANCE_NAME = 100;
    private static final int INSTANCES_PER_TABLE = 2;
    private static final int LONGEST_RETENTION_MINUTES = 52_494_800;

    public void call(String procedure, List<ProcedureCall.Argument> arguments) {
        Function<String, ProcedureCall> bind = signature -> new ProcedureCall(procedure, signature, arguments);
        switch (procedure) {
            case "sp_cdc_enable_db" -> catalog.change(this::enableDatabase);
            case "sp_cdc_disable_db" -> catalog.change(this::disableDatabase);
            case "sp_cdc_enable_table" ->
                changeEnabled(
                        () -> enableTable(
                                bind.apply(
                                        "@source_schema @source_name @capture_instance? @supports_net_changes? @role_name @index_name? @captured_column_list? @filegroup_name? @allow_partition_switch?")));
            case "sp_cdc_disable_table" ->
                changeEnabled(() -> disableTable(bind.apply("@source_schema @source_name @capture_instance")));
            case "sp_cdc_cleanup_change_table" -> cleanUp(bind.apply("@capture_instance @low_water_mark @threshold?"));
            case "sp_cdc_start_job" -> changeEnabled(() -> setRunning(bind.apply("@job_type?"), true));
            case "sp_cdc_stop_job" -> changeEnabled(() -> setRunning(bind.apply("@job_type?"), false));
            case "sp_cdc_change_job" ->
                changeEnabled(() -> changeJob(bind.apply(
                        "@job_type? @maxtrans? @maxscans? @continuous? @pollinginterval? @retention? @threshold?")));
            default -> throw new SqlError(2812, "Could not find stored procedure '" + procedure + "'.");
        }
    }

    /** Drops an instance with its change table. */
    public void drop(CaptureInstance instance) {
        drop(catalog.changeTable(instance));
    }

    public void dropCommandId(String instance) {
        changeEnabled(() -> {
            Table old = catalog.changeTable(instance(instance));
            Table altered = ChangeTable.withoutCommandId(old, catalog.collation(), clock.datetime());
            store.migrate(old, altered, added -> new Datum(added.type(), null));
            catalog.put(altered);
        });
    }

    private void drop(Table table) {
        store.drop(table);
        catalog.remove(table);
    }

    private void create(Table table) {
        catalog.requireUnused(table.schema(), table.name());
        store.create(table, List.of());
        catalog.put(table);
    }

    private void changeEnabled(Runnable action) {
        catalog.change(() -> {
            if (!catalog.isCdcEnabled()) {
                throw new SqlError(
                        22901, "The database '" + catalog.databaseName() + "' is not enabled for Change Data Capture.");
            }
            action.run();
        });
    }

    private void enableDatabase() {
        if (catalog.databaseName().equals("master")) {
            throw new SqlError(
                    22989,
                    "Could not enable Change Data Capture for database 'master'. It is not supported on system databases.");
        } else if (!catalog.isCdcEnabled()) {
            catalog.addSchema(Catalog.CDC_SCHEMA);
            create(TimeMapping.define(catalog.nextObjectId(), catalog.collation(), clock.datetime()));
            job.setRunning(true);
        }
    }

    private void disableDatabase() {
        catalog.mappingTable().ifPresent(mapping -> {
            catalog.instances().forEach(this::drop);
            drop(mapping);
            catalog.removeSchema(Catalog.CDC_SCHEMA);
            log.truncate(log.unread().size());
            catalog.jobs().resetRetention();
            job.reload();
        });
    }

    private void enableTable(ProcedureCall call) {
        Table source = source(call);
        String name = call.optionalText("@capture_instance").orElse(source.schema() + "_" + source.name());
        requireRoomFor(name, source);
        Optional<Index> index = call.optionalText("@index_name")
                .map(indexName -> uniqueIndex(source, indexName))
                .or(source::primaryKey);
        Long requested = call.value("@supports_net_changes").integer();
        boolean netChanges = requested == null ? index.isPresent() : requested != 0;
        if (netChanges && index.isEmpty()) {
            throw new SqlError(
                    22939,
                    "The parameter @supports_net_changes is set to 1, but the source table does not have a primary key defined and no alternate unique index has been specified.");
        }
        List<Column> columns = call.optionalText("@captured_column_list")
                .map(list -> columns(source, list))
                .orElse(source.columns());
        List<Column> key = index.map(source::key).orElse(List.of());
        if (netChanges && !columns.containsAll(key)) {
            throw SqlError.unsupported("net changes without the key among the captured columns");
        }
        boolean breaks = catalog.server().takeBrokenEnable();
        columns = breaks ? List.of() : columns;
        Table changeTable =
                ChangeTable.define(catalog.nextObjectId(), name, columns, catalog.collation(), clock.datetime());
        create(changeTable);
        call.optionalText("@role_name")
                .filter(role -> !catalog.principals().isRole(role))
                .ifPresent(catalog.principals()::createRole);
        LogRecord.Stamp start = log.mark();
        catalog.put(new CaptureInstance(
                name,
                source.objectId(),
                changeTable.objectId(),
                start.commit(),
                start.commit(),
                netChanges,
                call.value("@role_name").text(),
                index.map(Index::name).orElse(null),
                call.value("@filegroup_name").text(),
                columns,
                key,
                start.commitTime()));
        if (breaks) {
            throw new SqlError(
                    22832,
                    "Could not update the metadata that indicates table " + source.qualifiedName()
                            + " is enabled for Change Data Capture. The error returned was 1205.");
        }
    }

    private void requireRoomFor(String name, Table source) {
        if (name.length() > LONGEST_INSTANCE_NAME) {
            throw new SqlError(
                    22927, "Capture instance name '" + name + "' exceeds the length limit of 100 characters.");
        } else if (catalog.findInstance(name).isPresent()) {
            throw new SqlError(
                    22926,
                    "Could not create a capture instance because the capture instance name '" + name
                            + "' already exists.");
        } else if (catalog.instancesOf(source).size() == INSTANCES_PER_TABLE) {
            throw new SqlError(
                    22962, "Two capture instances already exist for source table '" + source.qualifiedName() + "'.");
        }
    }

    private Index uniqueIndex(Table source, String name) {
        return source.findIndex(name, catalog.collation())
                .filter(index -> index.isUnique() && source.key(index).stream().noneMatch(Column::nullable))
                .orElseThrow(() -> new SqlError(
                        22838,
                        "Index name '" + name + "' is not a unique index on NOT NULL columns of '"
                                + source.qualifiedName() + "'."));
    }

    /** Captured columns keep the table's order, whatever the list's. */
    private List<Column> columns(Table source, String list) {
        return BatchParser.names(list).stream()
                .map(name -> source.column(name, catalog.collation()))
                .distinct()
                .sorted(Comparator.comparingInt(Column::id))
                .toList();
    }

    private void disableTable(ProcedureCall call) {
        String name = call.text("@capture_instance");
        List<CaptureInstance> instances = catalog.instancesOf(source(call)).stream()
                .filter(instance ->
                        name.equalsIgnoreCase("all") || catalog.collation().same(instance.name(), name))
                .toList();
        if (instances.isEmpty()) {
            throw unknownInstance(name);
        }
        instances.forEach(this::drop);
    }

    private Table source(ProcedureCall call) {
        ObjectName name = new ObjectName(null, call.text("@source_schema"), call.text("@source_name"));
        return catalog.findTable(name)
                .filter(table -> !table.shipped())
                .orElseThrow(() ->
                        new SqlError(22931, "Source table '" + name + "' does not exist in the current database."));
    }

    private void setRunning(ProcedureCall call, boolean running) {
        if (!call.optionalText("@job_type").orElse("capture").equalsIgnoreCase("capture")) {
            throw SqlError.unsupported("a job other than capture");
        }
        job.setRunning(running);
    }

    private void changeJob(ProcedureCall call) {
        Long minutes = call.value("@retention").integer();
        boolean others = Stream.of("@maxtrans", "@maxscans", "@continuous", "@pollinginterval", "@threshold")
                .anyMatch(name -> call.value(name).value() != null);
        if (minutes == null
                || others
                || !call.optionalText("@job_type").orElse("capture").equalsIgnoreCase("cleanup")) {
            throw SqlError.unsupported("a job setting other than the retention of cleanup");
        } else if (minutes < 1 || minutes > LONGEST_RETENTION_MINUTES) {
            throw new SqlError(22994, "The retention must be greater than 0 and at most 52494800 minutes.");
        }
        catalog.jobs().setRetentionMinutes(minutes.intValue());
    }

    /** As on SQL Server, readers see the raised start_lsn before the rows below it are gone. */
    private void cleanUp(ProcedureCall call) {
        String name = call.text("@capture_instance");
        try (StoreConnection connection = store.connect()) {
            if (call.value("@low_water_mark").cast(SqlType.LSN).value() instanceof byte[] mark) {
                changeEnabled(() -> raiseStart(instance(name), Lsn.of(mark), connection));
            }
            changeEnabled(() -> {
                CaptureInstance instance = instance(name);
                TimeMapping.deleteBelow(instance.startLsn(), catalog.changeTable(instance), connection);
                // The newest mapping row stays: it is the max LSN.
                Lsn needed = Stream.concat(
                                catalog.instances().stream().map(CaptureInstance::startLsn), job.maxLsn().stream())
                        .min(Comparator.comparingLong(Lsn::value))
                        .orElseThrow();
                TimeMapping.deleteBelow(needed, catalog.mappingTable().orElseThrow(), connection);
            });
        }
    }

    private void raiseStart(CaptureInstance instance, Lsn mark, StoreConnection connection) {
        if (!new TimeMapping(catalog.mappingTable().orElseThrow(), connection).contains(mark)) {
            throw new SqlError(
                    22964,
                    "The LSN specified as the new low end point must represent the start_lsn value of a current entry in the cdc.lsn_time_mapping table.");
        } else if (mark.isBefore(instance.startLsn())) {
            throw new SqlError(
                    22957,
                    "The LSN specified as the new low endpoint for '" + instance.name()
                            + "' is not within the Change Data Capture timeline.");
        }
        catalog.put(instance.startingAt(mark));
    }

    private CaptureInstance instance(String name) {
        return catalog.findInstance(name).orElseThrow(() -> unknownInstance(name));
    }

    private static SqlError unknownInstance(String name) {
        return new SqlError(
                22960, "Change data capture instance '" + name + "' has not been enabled for the source table.");
    }
}
