package io.github.mssqlcdc;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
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

    /** Of a row, an envelope, or an envelope as JSON. */
    static int value(Exchange exchange) {
        if (exchange.getMessage().getBody() instanceof Map<?, ?> body) {
            return (int) (body.get("after") instanceof Map<?, ?> row ? row : body).get("v");
        }
        Matcher json = JSON.matcher(exchange.getMessage().getBody(String.class));
        return json.find() ? Integer.parseInt(json.group(1)) : -1;
    }

    boolean fails(Exchange exchange) {
        return value(exchange) == 4 && failures.getAndDecrement() > 0;
    }

    @Override
    public void process(Exchange exchange) {
        if (fails(exchange)) {
            throw down;
        }
        values.add(value(exchange));
    }
}
