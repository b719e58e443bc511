package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.change.ValueText;
import io.github.mssqlcdc.format.DebeziumGroup;
import io.github.mssqlcdc.format.DebeziumRecord;
import io.github.mssqlcdc.format.Group;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/**
 * Lets plain jms: take any row. Camel makes a MapMessage of a Map, which holds no decimal, time or UUID, and no other Map; and
 * Camel has no type converter on that path. So the body is replaced for the time of the send.
 */
final class JmsBodies {
    private static final String REPLACED = "CamelMssqlCdcJmsBody";

    private record Replaced(Object body, Object sent) {}

    private JmsBodies() {}

    static void beforeSend(Exchange exchange, Endpoint endpoint) {
        if (!Endpoints.isJms(endpoint)) {
            return;
        }
        Message message = exchange.getMessage();
        Object body = message.getBody();
        Object type = message.getHeader("CamelJmsMessageType", Endpoints.option(endpoint, "getJmsMessageType"));
        if ((body instanceof Row
                        || body instanceof Group
                        || body instanceof DebeziumGroup
                        || body instanceof DebeziumRecord)
                && (type == null || type.toString().equals("Map"))) {
            Object sent = body instanceof Row row && row.values().stream().noneMatch(Map.class::isInstance)
                    ? flat(row)
                    : exchange.getContext().getTypeConverter().convertTo(String.class, body);
            exchange.setProperty(REPLACED, new Replaced(body, sent));
            message.setBody(sent);
        }
    }

    private static Map<String, @Nullable Object> flat(Row row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        row.forEach((name, value) -> values.put(name, value == null || fits(value) ? value : ValueText.of(value)));
        return values;
    }

    private static boolean fits(Object value) {
        return value instanceof Boolean
                || value instanceof byte[]
                || (value instanceof Number && !(value instanceof BigDecimal));
    }

    @SuppressWarnings("ReferenceEquality") // A reply stays, even if it is equal.
    static void afterSend(Exchange exchange) {
        if (exchange.removeProperty(REPLACED) instanceof Replaced replaced
                && exchange.getIn().getBody() == replaced.sent) {
            exchange.getIn().setBody(replaced.body);
        }
    }
}
