package io.github.mssqlcdc.replica;

import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The consumer that KillTest kills. It prints a line for each Exchange. */
final class KilledConsumer {
    private KilledConsumer() {}

    /** The arguments are the source's URI and the replica's URL. */
    public static void main(String[] arguments) throws Exception {
        DriverManagerDataSource warehouse = new DriverManagerDataSource(arguments[1]);
        CamelContext context = new DefaultCamelContext();
        context.getRegistry().bind("warehouse", warehouse);
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from(arguments[0])
                        .to(Scenario.HISTORY)
                        .split()
                        .body()
                        .process(exchange -> exchange.getMessage()
                                .setHeader(
                                        "rowKey",
                                        exchange.getMessage()
                                                .getHeader("CamelMssqlCdcKey", Map.class)
                                                .get("id")))
                        .to("sql:INSERT INTO journal VALUES (:#id, :#operation, :#rowKey)?dataSource=#warehouse")
                        .end()
                        .process(exchange -> System.out.println("exchange")));
        context.start();
        // The test's end closes this.
        System.in.read();
        Runtime.getRuntime().halt(1);
    }
}
