package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.StoredCheckpoints;
import io.github.mssqlcdc.change.ExplainedException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.DatabaseIdentity;
import io.github.mssqlcdc.replica.ReplicaCheck;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.camel.CamelContext;
import org.apache.camel.util.TimeUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Checks that the tables can be read, and shows how to fix each problem. With --to, it"
                + " also checks the replica. The command changes nothing.",
        footer = {
            "",
            "With --to, give the same arguments as for replicate. If check finds no problem,"
                    + " replicate can start with these arguments.",
            "",
            "Example:",
            "  mssql-cdc check --url 'jdbc:sqlserver://host;databaseName=shop' --user cdc_reader 'dbo.*'"
        })
final class CheckCommand implements Callable<Integer>, EndpointOptions.Listing {
    private final Terminal terminal;

    @Mixin
    SourceArguments source = new SourceArguments();

    @Mixin
    Replication replication = new Replication();

    @Parameters(paramLabel = "<table>", description = SourceArguments.TABLES)
    List<String> tables = new ArrayList<>();

    @CommandLine.Option(
            names = "--sql",
            description = "Prints only a SQL script that fixes the problems. Give the script to your database"
                    + " administrator.")
    boolean sql;

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public List<String> listedOptions() {
        return List.of("startFrom", "onGap", "checkpointTable", "checkpointName");
    }

    @Override
    public Map<String, Object> defaults() {
        return Replication.CHECKPOINT_DEFAULTS;
    }

    @Override
    public Integer call() throws Exception {
        if (sql && source.json) {
            throw source.mistake("Give --sql or --json, not both.");
        }
        CheckReport report;
        try (CamelContext context = SourceArguments.newContext()) {
            report = replication.target.url == null
                    ? withoutTarget(source.endpoint(context, terminal, tables, Map.of()))
                    : withTarget(replication.source(source, context, terminal, tables));
        }
        if (source.json) {
            terminal.printJson(report);
        } else if (sql) {
            new RemedyScript(terminal).print(report);
        } else {
            print(report);
        }
        return report.problems().isEmpty() ? MssqlCdcCommand.OK : MssqlCdcCommand.FAILED;
    }

    private static CheckReport withoutTarget(MssqlCdcEndpoint endpoint) throws Exception {
        return CheckReport.of(endpoint, new StoredCheckpoints(endpoint).savedIfReadable(), (found, inspection) -> {});
    }

    private CheckReport withTarget(MssqlCdcEndpoint asGiven) throws Exception {
        DatabaseIdentity identity = ReplicaJob.identityOf(asGiven);
        ReplicaJob job;
        try {
            job = replication.job(
                    source, tables, asGiven, identity, replication.target.openUnchanged(source, terminal));
        } catch (ExplainedException e) {
            return CheckReport.of(asGiven, null, (found, inspection) -> found.add(e.wording()));
        }
        job.note().ifPresent(note -> terminal.log(note.in(FlagTerms.FLAGS)));
        return CheckReport.of(job.source(), job.checkpoint(), (found, inspection) -> {
            try {
                found.addAll(
                        job.check(inspection, ReplicaCheck.Scope.ALL_TABLES, replication.changeSettings),
                        Wording.EMPTY);
                if (found.count() == 0) {
                    new StoredCheckpoints(job.source()).rehearseStart();
                }
            } catch (ExplainedException e) {
                found.add(e.wording());
            }
        });
    }

    private void print(CheckReport report) {
        terminal.print("Database " + report.database());
        if (!report.tables().isEmpty()) {
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("TABLE", "KEY", "METHOD", "INSTANCE", "UNCAPTURED COLUMNS", "OLDEST CHANGE"));
            report.tables()
                    .forEach(table -> rows.add(List.of(
                            table.name(),
                            list(table.key()),
                            table.method(),
                            Objects.requireNonNullElse(table.instance(), "-"),
                            list(table.uncapturedColumns()),
                            table.oldestChange())));
            terminal.print("");
            terminal.printTable(rows);
            terminal.print("");
            if (report.lastCapture() != null) {
                terminal.print("Last capture:  " + report.lastCapture());
                terminal.print(
                        "Capture delay: " + time(report.captureDelaySeconds(), "unknown without VIEW DATABASE STATE"));
            }
            terminal.print("Retention:     " + time(report.retentionSeconds(), "no limit"));
        }
        report.warnings().forEach(warning -> terminal.printLines("\nWarning: " + warning.text()));
        report.problems().forEach(problem -> terminal.printLines("\nProblem: " + problem.text()));
        terminal.print("");
        terminal.print(verdict(report.problems()));
    }

    private static String verdict(List<CheckReport.Finding> problems) {
        if (problems.isEmpty()) {
            return "No problems.";
        }
        boolean hasScript =
                problems.stream().anyMatch(problem -> !problem.script().isEmpty());
        return "Problems: " + problems.size() + "." + (hasScript ? " Add --sql for a script." : "");
    }

    private static String list(List<String> names) {
        return names.isEmpty() ? "-" : String.join(", ", names);
    }

    private static String time(@Nullable Long seconds, String otherwise) {
        return seconds == null
                ? otherwise
                : seconds == 0 ? "under a second" : TimeUtils.printDuration(Duration.ofSeconds(seconds));
    }
}
