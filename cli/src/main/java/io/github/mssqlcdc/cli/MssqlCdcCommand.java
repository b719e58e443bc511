package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.change.ExplainedException;
import io.github.mssqlcdc.change.Wording;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** Reads the command line, and turns what goes wrong into a message and an exit code. */
@Command(
        name = "mssql-cdc",
        description = "Reads the changes of SQL Server tables. It can check the setup, print the changes, and"
                + " keep a replica.",
        footer = {
            "",
            "Example:",
            "  export MSSQL_PASSWORD=...",
            "  mssql-cdc check --url 'jdbc:sqlserver://host;databaseName=shop' --user cdc_reader",
            "",
            "Exit codes:",
            "  0  The command succeeded.",
            "  1  The command failed, or it found a problem or a wrong row.",
            "  2  The command line is not valid.",
            "  3  verify found no wrong row, but could not prove that everything is equal."
        })
public final class MssqlCdcCommand {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int USAGE = 2;
    static final int UNDECIDED = 3;

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @CommandLine.Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Shows the version.")
    boolean version;

    private MssqlCdcCommand() {}

    /** Runs a command, and exits with its code. */
    public static void main(String[] args) {
        // The drivers log URLs, which can hold a password.
        LogManager.getLogManager().reset();
        System.exit(run(Terminal.system(), args));
    }

    /** Runs a command, and returns its exit code. */
    public static int run(Terminal terminal, String... args) {
        try (StopSignal signal = new StopSignal();
                LogLines log = new LogLines(terminal)) {
            CommandLine line = commands(terminal, signal)
                    .setOut(terminal.out())
                    .setErr(terminal.err())
                    .setExpandAtFiles(false)
                    .setOptionsCaseInsensitive(true)
                    .setSubcommandsCaseInsensitive(true)
                    .setUsageHelpWidth(120)
                    .setUsageHelpLongOptionsMaxWidth(32)
                    .setExecutionStrategy(parsed -> {
                        UsageErrors.refuseStrayAddresses(parsed);
                        return new CommandLine.RunLast().execute(parsed);
                    })
                    .setParameterExceptionHandler(new UsageErrors(terminal))
                    .setExecutionExceptionHandler((failure, command, parsed) -> fail(terminal, failure));
            if (args.length == 0) {
                line.usage(terminal.err());
                return USAGE;
            }
            return line.execute(args);
        }
    }

    private static CommandLine commands(Terminal terminal, StopSignal signal) {
        CommandLine line = new CommandLine(new MssqlCdcCommand());
        for (EndpointOptions.Listing command : List.of(
                new CheckCommand(terminal),
                new TailCommand(terminal, signal),
                new ReplicateCommand(terminal, signal),
                new VerifyCommand(terminal),
                new CheckpointCommand(terminal))) {
            CommandLine added = new CommandLine(command);
            Collection<CommandLine> leaves = added.getSubcommands().isEmpty()
                    ? List.of(added)
                    : added.getSubcommands().values();
            for (CommandLine leaf : leaves) {
                EndpointOptions.addTo(leaf.getCommandSpec(), command);
                leaf.getCommandSpec().usageMessage().abbreviateSynopsis(true).sortOptions(false);
            }
            line.addSubcommand(added);
        }
        line.getCommandSpec().version("mssql-cdc " + EndpointOptions.componentVersion());
        return line;
    }

    private static int fail(Terminal terminal, Exception failure) {
        terminal.log(Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(ExplainedException.class::isInstance)
                .findFirst()
                .map(explained -> Wording.messageOf(explained).in(FlagTerms.FLAGS))
                .orElse("The command failed with " + failure.getClass().getName() + ", at " + failure.getStackTrace()[0]
                        + "."));
        return FAILED;
    }
}
