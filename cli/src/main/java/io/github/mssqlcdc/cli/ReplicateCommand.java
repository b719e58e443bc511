package io.github.mssqlcdc.cli;

import com.zaxxer.hikari.HikariDataSource;
import io.github.mssqlcdc.MssqlCdcConfiguration;
import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.SourceAccess;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.replica.MssqlCdcReplicaEndpoint;
import io.github.mssqlcdc.source.Catalog;
import io.github.mssqlcdc.support.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.camel.CamelContext;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "replicate",
        description =
                "Copies the tables into DuckDB or PostgreSQL, and keeps them in step, exactly once. Run it again to go on.",
        footer = {
            "",
            EndpointOptions.HELP,
            "The checkpoint is in the replica's table cdc_checkpoints, under the source database's name or --checkpoint-name.",
            "",
            "Example:",
            "  mssql-cdc replicate --url 'jdbc:sqlserver://host;databaseName=shop' --user cdc_reader \\",
            "    --to jdbc:duckdb:shop.duckdb --history --until-caught-up"
        })
final class ReplicateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    SourceArguments source = new SourceArguments();

    @Mixin
    TargetArguments target = new TargetArguments();

    @Mixin
    LayoutArguments layout = new LayoutArguments();

    @Parameters(paramLabel = "<table>", description = SourceArguments.TABLES)
    List<String> tables = new ArrayList<>();

    @CommandLine.Option(names = "--history", description = "Keeps every version of each row too.")
    boolean history;

    @CommandLine.Option(names = "--soft-delete", description = "Flags a deleted row, and keeps it.")
    boolean softDelete;

    @CommandLine.Option(names = "--until-caught-up", description = "Ends once all that is captured is in the replica.")
    boolean untilCaughtUp;

    ReplicateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws Exception {
        source.refuse("checkpointFile", "transacted", "concurrency", "bodyFormat", "operations");
        Map<String, Object> defaults = new HashMap<>(
                Map.of("groupBy", "batch", "transacted", "true", "checkpointTable", TargetArguments.CHECKPOINT_TABLE));
        if (untilCaughtUp) {
            source.refuse("stopAt");
            defaults.put("stopAt", "caughtUp");
        }
        ReplicaProgress progress = new ReplicaProgress(terminal);
        try (HikariDataSource pool = new HikariDataSource();
                CamelContext context = SourceArguments.newContext()) {
            MssqlCdcEndpoint endpoint = source.endpoint(context, terminal, tables, defaults);
            String database = RunningRoute.databaseOf(endpoint);
            requireKeys(endpoint);
            pool.setDataSource(target.open(source, terminal, TargetArguments.Access.CREATE));
            pool.setMaximumPoolSize(2);
            MssqlCdcConfiguration options = endpoint.getConfiguration();
            options.setCheckpointDataSource(pool);
            options.setCheckpointName(
                    Objects.requireNonNullElse(options.getCheckpointName(), layout.checkpointName(database)));
            MssqlCdcReplicaEndpoint replica = layout.endpoint(context, pool);
            replica.getConfiguration().setHistory(history);
            replica.getConfiguration().setSoftDelete(softDelete);
            try {
                new RunningRoute(endpoint, steps -> steps.to(replica).process(progress::count))
                        .await(progress::tell, progress::show);
            } finally {
                progress.clear();
            }
        }
        progress.printTotals(source.json);
        return MssqlCdcCommand.OK;
    }

    /** The replica would refuse such a table only at its first row, which may be hours away. */
    private static void requireKeys(MssqlCdcEndpoint endpoint) {
        try (SourceAccess access = new SourceAccess(endpoint)) {
            List<String> keyless = access.source().inspect().catalog().tables().stream()
                    .filter(table ->
                            table.isCaptured() && table.newest().schema().keyIndexes().length == 0)
                    .map(Catalog.Table::name)
                    .toList();
            if (!keyless.isEmpty()) {
                throw new SetupException(
                        "A replica needs a key, and these tables have none. Give each a primary key and then a new capture instance, or leave it out with --exclude-tables:"
                                + Texts.list(keyless));
            }
        }
    }
}
