package io.github.mssqlcdc.example.jms;

import io.github.mssqlcdc.change.KeyText;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Map;
import org.apache.camel.Message;
import org.apache.camel.builder.RouteBuilder;
import org.springframework.stereotype.Component;

/** Sends each change to a queue, and logs what arrives there. */
@Component
final class ChangeRoutes extends RouteBuilder {
    @Override
    public void configure() {
        // No dead letter channel: while the broker is away, the change must fail, so that it is sent again.
        from("mssql-cdc:{{camel.component.mssql-cdc.tables}}")
                .routeId("changes")
                // The broker drops a message whose id it has seen, such as a repeat after a crash.
                .setHeader("_AMQ_DUPL_ID", header("CamelMssqlCdcEventId"))
                // One consumer gets all of a group, so the changes of a row stay in order.
                .setHeader("JMSXGroupID")
                .message(ChangeRoutes::group)
                // JMS drops the headers that start with Camel. These copies are for selectors.
                .setHeader("operation", header("CamelMssqlCdcOperation"))
                .setHeader("tableName", header("CamelMssqlCdcTable"))
                .to("jms:queue:changes?deliveryPersistent=true");

        from("jms:queue:changes?transacted=true")
                .routeId("print")
                .autoStartup("{{example.print}}")
                .log("${header.operation} ${header.JMSXGroupID} ${body}");
    }

    private static String group(Message change) {
        Map<?, ?> key = change.getHeader("CamelMssqlCdcKey", Map.of(), Map.class);
        // deepToString, because a binary key's own toString differs from one change to the next.
        return "%s.%s.%s%s"
                .formatted(
                        change.getHeader("CamelMssqlCdcDatabase"),
                        change.getHeader("CamelMssqlCdcSchema"),
                        change.getHeader("CamelMssqlCdcTable"),
                        Arrays.deepToString(
                                key.values().stream().map(ChangeRoutes::folded).toArray()));
    }

    /** The server may hold abc and ABC for one key. */
    private static Object folded(Object value) {
        return value instanceof String || value instanceof OffsetDateTime ? KeyText.fold(value.toString()) : value;
    }
}
