package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.sqlserver.Grants;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.TableColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A call that enables or disables a capture instance. These are the only statements that write to the source. */
final class InstanceCall {
    private static final Logger LOG = LoggerFactory.getLogger(InstanceCall.class);

    // The application queues up behind a call that waits for its lock. The settings end with the batch, because that
    // has parameters.
    private static final String BATCH =
            "SET LOCK_TIMEOUT 500; SET DEADLOCK_PRIORITY LOW;\n%s\nIF @@TRANCOUNT > 0 ROLLBACK;\nSELECT 1;";

    // The procedures report a deadlock and a lock time-out under an error number of their own.
    private static final Pattern LOCKED = Pattern.compile("\\b(1205|1222)\\b");

    private final String procedure;
    private final Map<String, @Nullable Object> arguments = new LinkedHashMap<>();

    private InstanceCall(String verb, TableName table, String instance) {
        procedure = "sys.sp_cdc_" + verb + "_table";
        arguments.put("source_schema", table.schema());
        arguments.put("source_name", table.name());
        arguments.put("capture_instance", instance);
    }

    static InstanceCall disable(TableName table, String instance) {
        return new InstanceCall("disable", table, instance);
    }

    /** With the settings of the model, if there is one. */
    static InstanceCall enable(
            TableName table,
            String instance,
            List<TableColumn> columns,
            @Nullable InstanceRow model,
            @Nullable String index) {
        InstanceCall call = new InstanceCall("enable", table, instance);
        call.arguments.put("role_name", model == null ? null : model.role());
        call.arguments.put("index_name", index);
        call.arguments.put("filegroup_name", model == null ? null : model.filegroup());
        call.arguments.put("allow_partition_switch", model == null || model.allowsPartitionSwitch() ? 1 : 0);
        call.arguments.put("supports_net_changes", 0);
        // Always listed, so that a column that is added at this moment is not captured unchecked.
        call.arguments.put(
                "captured_column_list",
                columns.stream().map(column -> TableName.quote(column.name())).collect(Collectors.joining(", ")));
        return call;
    }

    /** Throws {@code UnavailableException} if another attempt may well succeed. */
    void run(Session session) {
        LOG.info("Running: {}", text(Grants::literal));
        try {
            session.exists(
                    BATCH.formatted(text(value -> "?")),
                    arguments.values().stream().filter(String.class::isInstance).toArray());
        } catch (SetupException e) {
            throw LOCKED.matcher(String.valueOf(e.getMessage())).find()
                    ? new UnavailableException(String.valueOf(e.getMessage()), e)
                    : e;
        }
    }

    private String text(UnaryOperator<String> quoted) {
        return arguments.entrySet().stream()
                .map(argument -> "@" + argument.getKey() + " = "
                        + (argument.getValue() instanceof String value
                                ? quoted.apply(value)
                                : Objects.toString(argument.getValue(), "NULL")))
                .collect(Collectors.joining(", ", "EXEC " + procedure + " ", ";"));
    }
}
