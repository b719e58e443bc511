package io.github.mssqlcdc.warehouse;

import org.apache.camel.builder.RouteBuilder;

/** Writes each batch to the replica and its history. One that fails is rolled back, and the consumer sends it again. */
final class WarehouseRoute extends RouteBuilder {
    @Override
    public void configure() {
        from("mssql-cdc:{{mssql.tables}}?groupBy=batch&onGap=snapshot")
                .routeId("warehouse")
                .to("mssql-cdc-replica:warehouse?history=true")
                .log("Committed up to ${header.CamelMssqlCdcEventId}");
    }
}
