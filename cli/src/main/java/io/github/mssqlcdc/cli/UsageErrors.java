package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.support.DidYouMean;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.OverwrittenOptionException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line. No argument's value is repeated, because a stray value may be a password. */
record UsageErrors(Terminal terminal) implements IParameterExceptionHandler {
    private static final int MOST_EDITS = 2;
    private static final Pattern ADDRESS = Pattern.compile("(?i)jdbc:|://|(password|pwd)\\s*=");

    /** A message may repeat any other argument than --url and --to, so no other argument may hold an address. */
    static void refuseStrayAddresses(ParseResult parsed) {
        for (ParseResult level = parsed; level != null; level = level.subcommand()) {
            for (ArgSpec argument : level.matchedArgs()) {
                if (!Set.of("--url", "--to").contains(nameOf(argument))
                        && argument.originalStringValues().stream().anyMatch(ADDRESS.asPredicate())) {
                    throw new UsageException(
                            level.commandSpec(),
                            "An address stands in the place of " + nameOf(argument)
                                    + ". The address belongs after --url or --to, in quotes.");
                }
            }
        }
    }

    @Override
    public int handleParseException(ParameterException failure, String[] args) {
        terminal.tell(explain(failure));
        terminal.tell("See " + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
        return MssqlCdcCommand.USAGE;
    }

    private static String explain(ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        if (failure instanceof UsageException) {
            return String.valueOf(failure.getMessage());
        }
        if (failure instanceof UnmatchedArgumentException unmatched) {
            return unknown(unmatched.getUnmatched().get(0).split("=", 2)[0], command);
        }
        if (failure instanceof OverwrittenOptionException twice) {
            return "Give " + nameOf(twice.getOverwritten()) + " only once.";
        }
        if (failure instanceof MissingParameterException missing) {
            return missing.getMissing().stream()
                    .map(argument -> argument.isOption()
                            ? nameOf(argument) + " needs a value."
                            : "Give " + nameOf(argument) + ".")
                    .collect(Collectors.joining(" "));
        }
        return command.getSubcommands().isEmpty()
                ? "The value of " + nameOf(failure.getArgSpec()) + " is not understood."
                : "Give a subcommand: "
                        + String.join(", ", command.getSubcommands().keySet()) + ".";
    }

    private static String nameOf(@Nullable ArgSpec argument) {
        return argument instanceof OptionSpec option
                ? option.longestName()
                : argument == null ? "an option" : argument.paramLabel();
    }

    private static String unknown(String typed, CommandLine command) {
        if (typed.matches("(?i)--?(p|pwd|[\\w-]*password)")) {
            return "There is no option for a password, because other users could see the password on the command line. Set MSSQL_PASSWORD or REPLICA_PASSWORD.";
        }
        if (typed.matches("--[\\w-]{1,60}")) {
            List<String> flags = command.getCommandSpec().options().stream()
                    .map(OptionSpec::longestName)
                    .filter(flag -> flag.equals(flag.toLowerCase(Locale.ROOT)))
                    .toList();
            return "Unknown option " + typed + "." + suggestion(typed, flags);
        }
        return command.getSubcommands().isEmpty() || typed.startsWith("-")
                ? "An argument was not understood."
                : "Unknown subcommand."
                        + suggestion(typed, command.getSubcommands().keySet());
    }

    private static String suggestion(String typed, Collection<String> names) {
        List<String> longer = names.stream()
                .filter(name -> name.regionMatches(true, 0, typed, 0, typed.length()))
                .toList();
        List<String> near = longer.isEmpty()
                ? DidYouMean.nearest(typed, names, MOST_EDITS).stream().toList()
                : longer;
        return near.isEmpty() ? "" : " Did you mean " + String.join(" or ", near) + "?";
    }
}
