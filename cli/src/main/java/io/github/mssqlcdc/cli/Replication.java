package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.checkpoint.DatabaseIdentity;
import io.github.mssqlcdc.cli.address.Address;
import io.github.mssqlcdc.cli.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** The arguments and the two endpoints of a replication. replicate runs the endpoints, and check --to looks at the same ones. */
final class Replication {
    /** For the help. */
    static final Map<String, Object> CHECKPOINT_DEFAULTS = Map.of(
            "checkpointTable",
            Settings.CHECKPOINT_TABLE + " in the replica",
            "checkpointName",
            "the source database's name");

    @Mixin
    TargetArguments target = new TargetArguments();

    @Mixin
    LayoutArguments layout = new LayoutArguments();

    @CommandLine.Option(
            names = "--history",
            description = "Also keeps every version of each row, in a schema whose name ends in _history.")
    @Nullable
    Boolean history;

    @CommandLine.Option(
            names = "--soft-delete",
            description = "Keeps a deleted row in the replica, and sets the row's cdc_deleted column to true.")
    @Nullable
    Boolean softDelete;

    @CommandLine.Option(
            names = "--change-settings",
            description = "Accepts a change of settings that would otherwise be refused. Such a change can copy"
                    + " excluded data, erase data in the replica, or stop following a table.")
    boolean changeSettings;

    @CommandLine.Option(
            names = "--until-caught-up",
            description = "Ends the command when all captured changes are in the replica. By default, the command"
                    + " runs until you press Ctrl-C.")
    boolean untilCaughtUp;

    /** The source's endpoint with the settings of the command line alone. */
    MssqlCdcEndpoint source(SourceArguments source, CamelContext context, Terminal terminal, List<String> tables) {
        source.refuse("checkpointFile", "transacted", "concurrency", "bodyFormat", "operations");
        // A mistake in --to is named before anything connects.
        Address unused = target.address(source, terminal);
        if (untilCaughtUp) {
            source.refuse("stopAt");
        }
        return source.endpoint(context, terminal, tables, defaults());
    }

    private Map<String, Object> defaults() {
        Map<String, Object> defaults = new HashMap<>(Map.of("groupBy", "batch", "transacted", "true"));
        if (untilCaughtUp) {
            defaults.put("stopAt", "caughtUp");
        }
        return defaults;
    }

    /** @param asGiven the endpoint that {@link #source} has made */
    ReplicaJob job(
            SourceArguments source,
            List<String> tables,
            MssqlCdcEndpoint asGiven,
            DatabaseIdentity identity,
            DataSource database) {
        Map<String, @Nullable Object> switches = new HashMap<>();
        switches.put("history", history);
        switches.put("softDelete", softDelete);
        return ReplicaJob.forWriting(
                identity,
                layout.settings(source, tables, switches),
                database,
                settings -> source.withSettings(asGiven, defaults(), settings));
    }
}
