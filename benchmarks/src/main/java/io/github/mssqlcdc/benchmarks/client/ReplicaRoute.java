package io.github.mssqlcdc.benchmarks.client;

import com.zaxxer.hikari.HikariDataSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** The manual's route into a replica. The job's options are the replica's. */
final class ReplicaRoute {
    private ReplicaRoute() {}

    static void run(String url, String target, Job job, Tally tally) throws Exception {
        try (HikariDataSource pool = new HikariDataSource();
                CamelContext context = new DefaultCamelContext()) {
            pool.setJdbcUrl(target);
            pool.setMaximumPoolSize(2);
            context.getRegistry().bind("warehouse", pool);
            RouteBuilder.addRoutes(
                    context,
                    routes -> routes.from(
                                    "mssql-cdc:" + job.tableList() + "?jdbcUrl=RAW(" + url
                                            + ")&startFrom=earliest&groupBy=batch&transacted=true"
                                            + "&checkpointDataSource=#warehouse&checkpointTable=cdc_checkpoints&checkpointName=benchmark")
                            .process(exchange -> tally.begin())
                            .to("mssql-cdc-replica:warehouse" + job.options())
                            .process(exchange -> {
                                for (Object change : exchange.getMessage().getMandatoryBody(List.class)) {
                                    Map<?, ?> envelope = (Map<?, ?>) change;
                                    Map<?, ?> row = (Map<?, ?>)
                                            Objects.requireNonNullElse(envelope.get("after"), envelope.get("before"));
                                    tally.add(
                                            ComponentRoute.operation(String.valueOf(envelope.get("operation"))),
                                            ComponentRoute.integer(row, "id"),
                                            ComponentRoute.integer(row, "quantity"));
                                }
                            }));
            context.start();
            tally.await();
        }
    }
}
