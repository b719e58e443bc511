package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.SourceAccess;
import io.github.mssqlcdc.change.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "tail",
        description = "Prints each new change until you press Ctrl-C. With --json, each line is the JSON"
                + " envelope of one change.",
        footer = {
            "",
            "With --checkpoint-file, the next run continues where this run stopped.",
            "",
            "Example:",
            "  mssql-cdc tail --url 'jdbc:sqlserver://host;databaseName=shop' --user cdc_reader dbo.orders \\",
            "    --start-from earliest --stop-at caughtUp --json"
        })
final class TailCommand implements Callable<Integer>, EndpointOptions.Listing {
    private final Terminal terminal;
    private final StopSignal signal;
    private final AtomicLong printed = new AtomicLong();

    @Mixin
    SourceArguments source = new SourceArguments();

    @Parameters(paramLabel = "<table>", description = SourceArguments.TABLES)
    List<String> tables = new ArrayList<>();

    TailCommand(Terminal terminal, StopSignal signal) {
        this.terminal = terminal;
        this.signal = signal;
    }

    @Override
    public List<String> listedOptions() {
        return EndpointOptions.ofARouteAnd(
                "operations",
                "splitUpdates",
                "snapshotMarkers",
                "bodyFormat",
                "topicPrefix",
                "decimalHandlingMode",
                "timePrecisionMode",
                "checkpointFile",
                "checkpointInterval");
    }

    @Override
    public Map<String, Object> defaults() {
        return Map.of("startFrom", "latest");
    }

    @Override
    public Integer call() throws Exception {
        source.refuse("groupBy", "concurrency");
        boolean asText = source.json || source.options().containsKey("bodyFormat");
        Map<String, Object> defaults = new HashMap<>(defaults());
        defaults.put("bodyFormat", asText ? "json" : "map");
        if (!source.options().containsKey("checkpointFile") && !source.options().containsKey("checkpointTable")) {
            defaults.put("checkpointFile", temporaryCheckpoint().toString());
        }
        Processor printer = asText
                ? exchange -> terminal.print(exchange.getMessage().getBody(String.class))
                : new ChangePrinter(terminal);
        try (CamelContext context = SourceArguments.newContext()) {
            MssqlCdcEndpoint endpoint = source.endpoint(context, terminal, tables, defaults);
            String database = databaseOf(endpoint);
            RunningRoute route = new RunningRoute(
                    endpoint,
                    signal,
                    steps -> steps.process(printer).process(exchange -> {
                        if (terminal.out().checkError()) {
                            throw new SetupException("The output is closed.");
                        }
                        printed.incrementAndGet();
                    }));
            terminal.log("Following " + endpoint.getTables() + " of database " + database + ".");
            route.await(terminal, control -> {});
        }
        if (signal.hasArrived()) {
            terminal.log(String.format(Locale.ROOT, "Stopped. Changes printed: %,d.", printed.get()));
        }
        return MssqlCdcCommand.OK;
    }

    /** Fails where a consumer would keep trying, as for a mistyped host. */
    private static String databaseOf(MssqlCdcEndpoint endpoint) {
        try (SourceAccess access = new SourceAccess(endpoint)) {
            return access.source().identity().database().textOr("");
        }
    }

    private static Path temporaryCheckpoint() throws IOException {
        Path directory = Files.createTempDirectory("mssql-cdc");
        Path file = directory.resolve("checkpoint");
        List.of(directory, file, directory.resolve("checkpoint.lock"))
                .forEach(path -> path.toFile().deleteOnExit());
        return file;
    }
}
