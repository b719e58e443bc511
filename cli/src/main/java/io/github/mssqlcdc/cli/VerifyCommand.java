package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.options.Durations;
import io.github.mssqlcdc.replica.Verification;
import io.github.mssqlcdc.replica.Verifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Compares a replica with its source, row by row. Both databases may be written during the"
                + " comparison.",
        footer = {
            "",
            "The result also lists what was not compared, and which columns the replica rounds.",
            "",
            "Exit codes:",
            "  0  Everything that was compared is equal.",
            "  1  Some rows differ, or the command failed.",
            "  3  No row is proven wrong, but the command could not prove that everything is equal.",
            "",
            "Example:",
            "  mssql-cdc verify --url 'jdbc:sqlserver://host;databaseName=shop' --user cdc_reader --to shop.duckdb"
        })
final class VerifyCommand implements Callable<Integer>, EndpointOptions.Listing {
    private final Terminal terminal;

    @Mixin
    SourceArguments source = new SourceArguments();

    @Mixin
    TargetArguments target = new TargetArguments();

    @Mixin
    LayoutArguments layout = new LayoutArguments();

    @Parameters(paramLabel = "<table>", description = SourceArguments.TABLES)
    List<String> tables = new ArrayList<>();

    @CommandLine.Option(
            names = "--timeout",
            paramLabel = "<time>",
            description = "The longest time for which verify checks the differing rows again. It reports the"
                    + " remaining rows as undecided. Default: 6m.")
    String timeout = "6m";

    VerifyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public List<String> listedOptions() {
        return List.of("checkpointTable", "checkpointName");
    }

    @Override
    public Map<String, Object> defaults() {
        return Replication.CHECKPOINT_DEFAULTS;
    }

    @Override
    public Integer call() throws Exception {
        Duration wait = source.understood(() -> Durations.parse("timeout", timeout, TimeUnit.SECONDS));
        Verification result;
        try (CamelContext context = SourceArguments.newContext()) {
            MssqlCdcEndpoint asGiven = source.endpoint(context, terminal, tables, Map.of());
            DataSource database = target.open(source, terminal, TargetArguments.Access.READ);
            ReplicaJob job = new ReplicaJob(
                    ReplicaJob.identityOf(asGiven),
                    layout.settings(source, tables, Map.of()),
                    database,
                    settings -> source.withSettings(asGiven, Map.of(), settings));
            job.note().ifPresent(note -> terminal.log(note.in(FlagTerms.FLAGS)));
            result = new Verifier(job.source(), job.replica()).verify(wait, FlagTerms.FLAGS);
        }
        if (source.json) {
            terminal.printJson(result);
        } else {
            new VerificationText(result, terminal).print();
        }
        return result.isEqual()
                ? MssqlCdcCommand.OK
                : result.differs() ? MssqlCdcCommand.FAILED : MssqlCdcCommand.UNDECIDED;
    }
}
