package io.github.mssqlcdc;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/** Keeps column v of each change that reaches it, and fails v=4 a number of times. */
final class FlakySink implements Processor {
    static final String MESSAGE = "The sink is down";
    private static final Pattern JSON = Pattern.compile("\"after\":\\{\"id\":1,\"v\":(\\d+)");

    final List<Integer> values = new CopyOnWriteArrayList<>();
    final AtomicInteger failures;
    // The same instance each time, as throwException(...) has it.
    private final RuntimeException down = new IllegalStateException(MESSAGE);

    FlakySink(int failures) {
        this.failures = new AtomicInteger(failures);
    }

    /** Of a row, an envelope, an envelope as JSON, or a list of those. */
    static List<Integer> valuesOf(Object body) {
        if (body instanceof List<?> group) {
            return group.stream().flatMap(change -> valuesOf(change).stream()).toList();
        }
        if (body instanceof Map<?, ?> map) {
            return List.of((Integer) (map.get("after") instanceof Map<?, ?> row ? row : map).get("v"));
        }
        return JSON.matcher(String.valueOf(body))
                .results()
                .map(json -> Integer.valueOf(json.group(1)))
                .toList();
    }

    boolean fails(Exchange exchange) {
        return valuesOf(exchange.getMessage().getBody()).contains(4) && failures.getAndDecrement() > 0;
    }

    void write(Exchange exchange) {
        List<Integer> written = valuesOf(exchange.getMessage().getBody());
        FakeTransactions.write(() -> values.addAll(written));
    }

    @Override
    public void process(Exchange exchange) {
        if (fails(exchange)) {
            throw down;
        }
        write(exchange);
    }
}
