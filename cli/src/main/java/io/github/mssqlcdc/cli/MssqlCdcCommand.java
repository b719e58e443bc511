package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.change.SetupException;
import java.util.Objects;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reads the command line, and turns what goes wrong into a message and an exit code. */
@Command(
        name = "mssql-cdc",
        description = "Checks, follows and replicates SQL Server's change data.",
        footer = {
            "",
            "Example:",
            "  export MSSQL_PASSWORD=...",
            "  mssql-cdc check --url 'jdbc:sqlserver://host;databaseName=shop' --user cdc_reader",
            "",
            "Exit codes: 0 all is well, 1 a problem or a difference, 2 a wrong command line, 3 undecided."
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

    private MssqlCdcCommand() {}

    /** Runs a command, and exits with its code. */
    public static void main(String[] args) {
        // The drivers log URLs, which can hold a password.
        LogManager.getLogManager().reset();
        System.exit(run(Terminal.system(), args));
    }

    /** Runs a command, and returns its exit code. */
    public static int run(Terminal terminal, String... args) {
        CommandLine checkpoint = new CommandLine(new CheckpointCommand(terminal));
        CommandLine line = new CommandLine(new MssqlCdcCommand())
                .addSubcommand(new CheckCommand(terminal))
                .addSubcommand(new TailCommand(terminal))
                .addSubcommand(new ReplicateCommand(terminal))
                .addSubcommand(new VerifyCommand(terminal))
                .addSubcommand(checkpoint);
        Stream.concat(line.getSubcommands().values().stream(), checkpoint.getSubcommands().values().stream())
                .filter(command -> command.getSubcommands().isEmpty())
                .forEach(command -> EndpointOptions.addTo(command.getCommandSpec()));
        return line.setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setOptionsCaseInsensitive(true)
                .setSubcommandsCaseInsensitive(true)
                .setUsageHelpWidth(120)
                .setParameterExceptionHandler((failure, unused) -> usage(terminal, failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> fail(terminal, failure))
                .execute(args);
    }

    /** No argument's value is repeated, because a stray one may be a password. */
    private static int usage(Terminal terminal, ParameterException failure) {
        if (failure instanceof UnmatchedArgumentException unmatched) {
            String first = unmatched.getUnmatched().get(0).split("=", 2)[0];
            terminal.tell(
                    first.matches("(?i)--?(p|.*password)")
                            ? "There is no option for a password, which other users could see. Set MSSQL_PASSWORD or REPLICA_PASSWORD."
                            : first.matches("--[\\w-]+")
                                    ? "Unknown option " + first + "."
                                    : "An argument was not understood.");
            unmatched.printSuggestions(terminal.err());
        } else {
            terminal.tell(String.valueOf(failure.getMessage()).replaceFirst("(?is)('|=)jdbc:.*", "$1jdbc:..."));
        }
        terminal.tell("See " + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
        return USAGE;
    }

    private static int fail(Terminal terminal, Exception failure) {
        terminal.tell(Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(cause -> cause.getClass().getPackageName().equals(SetupException.class.getPackageName()))
                .findFirst()
                .map(Throwable::getMessage)
                .orElse("The command failed with " + failure.getClass().getName() + ", at " + failure.getStackTrace()[0]
                        + "."));
        return FAILED;
    }

    static String withoutUrl(@Nullable String message) {
        return String.valueOf(message).replaceFirst("(?is)(jdbc:\\w*).*", "$1...");
    }
}
