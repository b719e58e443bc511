package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.MssqlCdcConstants;
import io.github.mssqlcdc.change.ValueText;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/** Prints each change on one line: its position, its operation, its table, and its row or what an update has changed. */
public final class ChangePrinter implements Processor {
    private final Terminal terminal;

    /** Makes one for bodies that are Maps. */
    public ChangePrinter(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void process(Exchange exchange) {
        Message change = exchange.getMessage();
        terminal.print(String.format(
                "  %s  %-8s %-14s %s",
                change.getHeader(MssqlCdcConstants.LSN, change.getHeader(MssqlCdcConstants.VERSION)),
                change.getHeader(MssqlCdcConstants.OPERATION),
                change.getHeader(MssqlCdcConstants.SCHEMA) + "." + change.getHeader(MssqlCdcConstants.TABLE),
                describe(change)));
    }

    private static String describe(Message change) {
        Map<?, ?> before = change.getHeader(MssqlCdcConstants.BEFORE, Map.class);
        if (before == null) {
            return change.getBody(String.class);
        }
        Map<?, ?> after = change.getBody(Map.class);
        List<?> changed = change.getHeader(MssqlCdcConstants.CHANGED_COLUMNS, List.class);
        return change.getHeader(MssqlCdcConstants.KEY, "", String.class)
                + changed.stream()
                        .map(column ->
                                " " + column + ": " + (before.containsKey(column) ? show(before.get(column)) : "?")
                                        + " -> " + show(after.get(column)))
                        .collect(Collectors.joining(","));
    }

    private static String show(@Nullable Object value) {
        return value == null
                ? "NULL"
                : value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : ValueText.of(value);
    }
}
