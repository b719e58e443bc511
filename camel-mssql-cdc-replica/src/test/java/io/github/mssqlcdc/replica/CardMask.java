package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.format.Group;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;

final class CardMask implements Processor {
    private static final String COLUMN = "card";

    @Override
    public void process(Exchange exchange) {
        Message message = exchange.getMessage();
        refuseInKey(message.getHeader("CamelMssqlCdcKey"));
        if (message.getBody() instanceof Group group) {
            group.forEach(CardMask::mask);
        } else if (message.getBody() instanceof Row row) {
            mask(row);
        } else {
            throw new IllegalArgumentException("Only a Row or a Group can be masked.");
        }
        rows(message.getHeaders().values().stream()).forEach(CardMask::mask);
    }

    /** Takes a table's row, or an envelope. Only an envelope has rows inside it. */
    private static void mask(Row row) {
        refuseInKey(row.get("key"));
        List<Row> inner = rows(row.values().stream());
        if (inner.isEmpty()) {
            row.replaceAll((name, value) -> COLUMN.equalsIgnoreCase(name) && value != null ? "****" : value);
        }
        inner.forEach(CardMask::mask);
    }

    private static void refuseInKey(Object key) {
        if (key instanceof Row row && row.keySet().stream().anyMatch(COLUMN::equalsIgnoreCase)) {
            throw new IllegalArgumentException("A masked key would merge different rows.");
        }
    }

    private static List<Row> rows(Stream<Object> values) {
        return values.filter(Row.class::isInstance).map(Row.class::cast).toList();
    }
}
