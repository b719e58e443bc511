package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.StoredCheckpoints;
import io.github.mssqlcdc.change.GapPolicy;
import io.github.mssqlcdc.cli.address.Address;
import io.github.mssqlcdc.cli.address.SqlServerAddress;
import io.github.mssqlcdc.cli.settings.RememberedJobs;
import io.github.mssqlcdc.cli.settings.Settings;
import io.github.mssqlcdc.monitor.CheckpointSummary;
import io.github.mssqlcdc.options.OptionValues;
import io.github.mssqlcdc.replica.StoredRecords;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "checkpoint",
        description = "Shows or changes a stored checkpoint.",
        footer = {
            "",
            CheckpointCommand.WHERE,
            "",
            "Example:",
            "  mssql-cdc checkpoint show --checkpoint-file data/orders.checkpoint"
        })
final class CheckpointCommand implements EndpointOptions.Listing {
    static final String WHERE =
            "Say where the checkpoint is. Use --checkpoint-file for a file, --checkpoint-table for a"
                    + " table in the source database, or --to for a table in another database. If several"
                    + " checkpoints are stored there, add --checkpoint-name.";
    private static final String SAME =
            "Give the same tables and options as the consumer has. You can omit the settings that its"
                    + " replica remembers.";
    private static final String EXAMPLE =
            "    --url 'jdbc:sqlserver://host;databaseName=shop' --user cdc_reader --checkpoint-file data/shop.checkpoint";
    private static final String TAKE_OVER =
            "Takes a checkpoint in a table from the consumer that holds it. A running consumer halts"
                    + " until you restart it. You also need this option if the consumer was killed.";

    private final Terminal terminal;

    private interface Edit {
        void apply(StoredCheckpoints checkpoints) throws InterruptedException;
    }

    CheckpointCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public List<String> listedOptions() {
        return List.of("checkpointFile", "checkpointTable", "checkpointName");
    }

    @Command(
            name = "show",
            description = "Prints the checkpoint's position and tables. The command does not disturb a running"
                    + " consumer.",
            footer = {"", WHERE, "", "Example:", "  mssql-cdc checkpoint show --to shop.duckdb"})
    int show(
            @Mixin SourceArguments source,
            @Mixin TargetArguments target,
            @Parameters(paramLabel = "<table>", hidden = true) @Nullable List<String> tables)
            throws Exception {
        return run(source, target, tables, null);
    }

    @Command(
            name = "move-to",
            description = "Moves the checkpoint forward or back. The consumer continues from the new point at its"
                    + " next start.",
            footer = {
                "",
                WHERE,
                SAME,
                "",
                "Example:",
                "  mssql-cdc checkpoint move-to 2026-01-31T09:00:00Z 'dbo.*' \\",
                EXAMPLE
            })
    int moveTo(
            @Mixin SourceArguments source,
            @Mixin TargetArguments target,
            @CommandLine.Option(names = "--take-over", description = TAKE_OVER) boolean takeOver,
            @Parameters(
                            index = "0",
                            paramLabel = "<point>",
                            description =
                                    "The new point, which can be any value that --start-from takes. With an event id, the"
                                            + " consumer continues after that change.")
                    String point,
            @Parameters(index = "1..*", paramLabel = "<table>", description = SourceArguments.TABLES) @Nullable
                    List<String> tables)
            throws Exception {
        return run(source, target, tables, checkpoints -> checkpoints.moveTo(point, takeOver));
    }

    @Command(
            name = "snapshot-again",
            description = "Makes the consumer copy a table again at its next start.",
            footer = {
                "",
                WHERE,
                SAME,
                "",
                "Example:",
                "  mssql-cdc checkpoint snapshot-again dbo.orders 'dbo.*' \\",
                EXAMPLE
            })
    int snapshotAgain(
            @Mixin SourceArguments source,
            @Mixin TargetArguments target,
            @CommandLine.Option(names = "--take-over", description = TAKE_OVER) boolean takeOver,
            @Parameters(
                            index = "0",
                            paramLabel = "<table to copy>",
                            description = "The table to copy again. It must be one of the consumer's tables.")
                    String table,
            @Parameters(index = "1..*", paramLabel = "<table>", description = SourceArguments.TABLES) @Nullable
                    List<String> tables)
            throws Exception {
        return run(source, target, tables, checkpoints -> checkpoints.snapshotAgain(table, takeOver));
    }

    @Command(
            name = "pass-gap",
            description = "Lets the consumer continue after a gap, which means that the server no longer holds the"
                    + " next changes.",
            footer = {"", WHERE, SAME, "", "Example:", "  mssql-cdc checkpoint pass-gap snapshot 'dbo.*' \\", EXAMPLE})
    int passGap(
            @Mixin SourceArguments source,
            @Mixin TargetArguments target,
            @CommandLine.Option(names = "--take-over", description = TAKE_OVER) boolean takeOver,
            @Parameters(
                            index = "0",
                            paramLabel = "snapshot|skip",
                            description =
                                    "With snapshot, the consumer copies the affected tables again. With skip, it continues"
                                            + " without the lost changes.")
                    String how,
            @Parameters(index = "1..*", paramLabel = "<table>", description = SourceArguments.TABLES) @Nullable
                    List<String> tables)
            throws Exception {
        GapPolicy policy = source.understood(
                () -> OptionValues.choice("pass-gap", how, new GapPolicy[] {GapPolicy.SNAPSHOT, GapPolicy.SKIP}));
        return run(source, target, tables, checkpoints -> checkpoints.passGap(policy, takeOver));
    }

    private int run(SourceArguments source, TargetArguments target, @Nullable List<String> tables, @Nullable Edit edit)
            throws Exception {
        source.refuse("manageCaptureInstances");
        boolean inFile = source.options().containsKey("checkpointFile");
        if (inFile == (target.url != null || source.options().containsKey("checkpointTable"))) {
            throw source.mistake(WHERE);
        }
        Map<String, Object> defaults = inFile ? Map.of() : Map.of("checkpointTable", Settings.CHECKPOINT_TABLE);
        List<String> named = Objects.requireNonNullElse(tables, List.of());
        try (CamelContext context = SourceArguments.newContext()) {
            MssqlCdcEndpoint endpoint = edit == null && (inFile || target.url != null)
                    ? source.withoutConnection(context, defaults)
                    : source.endpoint(context, terminal, named, defaults);
            if (target.url != null) {
                Address address = target.checkpointAddress(source, terminal);
                DataSource database = target.open(
                        address,
                        source,
                        terminal,
                        edit == null ? TargetArguments.Access.READ : TargetArguments.Access.WRITE);
                // No replica is in SQL Server.
                if (!(address instanceof SqlServerAddress)) {
                    Settings given = source.settings(named, Map.of());
                    StoredRecords records = new StoredRecords(ReplicaJob.replicaOf(context, database, given));
                    endpoint = source.withSettings(
                            endpoint, defaults, RememberedJobs.read(records).resolveCheckpoint(given));
                }
                endpoint.getConfiguration().setCheckpointDataSource(database);
            }
            StoredCheckpoints checkpoints = new StoredCheckpoints(endpoint);
            if (edit != null) {
                edit.apply(checkpoints);
                terminal.tell("Saved. The consumer goes on from this at its next start.");
            }
            print(checkpoints.read(), source.json);
        }
        return MssqlCdcCommand.OK;
    }

    private void print(Map<String, CheckpointSummary> checkpoints, boolean json) throws IOException {
        if (json) {
            terminal.printJson(checkpoints);
            return;
        }
        checkpoints.forEach((name, checkpoint) -> {
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("checkpoint", name));
            checkpoint.toMap().forEach((field, value) -> rows.add(List.of("  " + field, String.valueOf(value))));
            terminal.printTable(rows);
        });
    }
}
