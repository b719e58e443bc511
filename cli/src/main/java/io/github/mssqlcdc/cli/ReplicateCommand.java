package io.github.mssqlcdc.cli;

import com.zaxxer.hikari.HikariDataSource;
import io.github.mssqlcdc.Control;
import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.SourceAccess;
import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.checkpoint.DatabaseIdentity;
import io.github.mssqlcdc.monitor.CheckpointSummary;
import io.github.mssqlcdc.replica.ReplicaCheck;
import io.github.mssqlcdc.route.Delivery;
import io.github.mssqlcdc.sqlserver.Problems;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Throttle;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.support.SynchronizationAdapter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "replicate",
        description = "Copies the tables into DuckDB or PostgreSQL, and then applies each change exactly once."
                + " If you run the command again, it continues where it stopped.",
        footer = {
            "",
            "The replica remembers its tables and settings. If you give no tables and no settings,"
                    + " the command uses the remembered settings.",
            "",
            "Example:",
            "  mssql-cdc replicate --url 'jdbc:sqlserver://host;databaseName=shop' --user cdc_reader \\",
            "    --to shop.duckdb --history --until-caught-up"
        })
final class ReplicateCommand implements Callable<Integer>, EndpointOptions.Listing {
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(5);

    private final Terminal terminal;
    private final StopSignal signal;
    private final ReplicaProgress progress = new ReplicaProgress(Clock.SYSTEM);
    private final Throttle lines = new Throttle(Clock.SYSTEM, BETWEEN_LINES);
    private String lastLine = "";

    @Mixin
    SourceArguments source = new SourceArguments();

    @Mixin
    Replication replication = new Replication();

    @Parameters(paramLabel = "<table>", description = SourceArguments.TABLES)
    List<String> tables = new ArrayList<>();

    ReplicateCommand(Terminal terminal, StopSignal signal) {
        this.terminal = terminal;
        this.signal = signal;
    }

    @Override
    public List<String> listedOptions() {
        return EndpointOptions.ofARouteAnd();
    }

    @Override
    public Map<String, Object> defaults() {
        return Replication.CHECKPOINT_DEFAULTS;
    }

    @Override
    public Integer call() throws Exception {
        try (HikariDataSource pool = new HikariDataSource();
                CamelContext context = SourceArguments.newContext()) {
            MssqlCdcEndpoint asGiven = replication.source(source, context, terminal, tables);
            DatabaseIdentity identity = ReplicaJob.identityOf(asGiven);
            pool.setDataSource(replication.target.open(source, terminal, TargetArguments.Access.CREATE));
            pool.setMaximumPoolSize(2);
            ReplicaJob job = replication.job(source, tables, asGiven, identity, pool);
            job.note().ifPresent(note -> terminal.log(note.in(FlagTerms.FLAGS)));
            check(job);
            if (job.hasNewSettings()) {
                job.remember();
            }
            new RunningRoute(
                            job.source(),
                            signal,
                            steps -> steps.routePolicy(new Counting()).to(job.replica()))
                    .await(terminal, this::showProgress);
        }
        printSummary();
        return MssqlCdcCommand.OK;
    }

    /** Fails now where a consumer would fail only at a table's first row, and after it has taken the checkpoint from a running job. */
    private void check(ReplicaJob job) {
        try (SourceAccess access = new SourceAccess(job.source())) {
            Optional.ofNullable(job.checkpoint()).ifPresent(access.source()::resume);
            Problems found = job.check(
                    access.source().inspect(),
                    job.hasNewSettings() ? ReplicaCheck.Scope.ALL_TABLES : ReplicaCheck.Scope.NEW_TABLES,
                    replication.changeSettings);
            found.throwIfAny();
            found.warnings()
                    .forEach(warning ->
                            terminal.log("Warning: " + warning.wording().in(FlagTerms.FLAGS)));
        }
    }

    /** Counts outside the route's steps, because a consumer follows renames better where its route only writes to a replica. */
    private final class Counting extends RoutePolicySupport {
        @Override
        public void onExchangeBegin(Route route, Exchange exchange) {
            // Camel does not call onExchangeDone for the batch that is finished at Ctrl-C.
            exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
                @Override
                public void onComplete(Exchange written) {
                    for (Change change :
                            Objects.requireNonNull(Delivery.of(written)).changes()) {
                        progress.count(
                                change.row().operation(), change.row().schema().table());
                    }
                }
            });
        }
    }

    private void showProgress(Control control) {
        CheckpointSummary checkpoint = control.checkpoint();
        if (checkpoint == null) {
            return;
        }
        String line = progress.line(checkpoint, control.getSnapshotProgress());
        if (terminal.isWatched()) {
            terminal.drawStatus(line);
        } else if (!line.equals(lastLine) && lines.tryAcquire()) {
            lastLine = line;
            terminal.log(line);
        }
    }

    private void printSummary() throws IOException {
        terminal.clearStatus();
        if (signal.hasArrived()) {
            int left = progress.pendingTables().size();
            terminal.log("Stopped. " + (left == 0 ? "" : "Tables still to copy: " + left + ". ")
                    + "Run the same command again to go on.");
        }
        if (source.json) {
            terminal.printJson(
                    new TreeMap<>(Map.of("copiedRows", progress.copiedRows(), "changes", progress.changes())));
        } else {
            terminal.print(String.format(
                    Locale.ROOT, "Rows copied: %,d. Changes applied: %,d.", progress.copiedRows(), progress.changes()));
        }
    }
}
