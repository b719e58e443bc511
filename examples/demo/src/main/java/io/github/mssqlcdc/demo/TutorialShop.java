package io.github.mssqlcdc.demo;

import io.github.mssqlcdc.testkit.CdcSimulator;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.UUID;

/** Runs the tutorial's two servers until the process is stopped: a simulated shop without CDC, and an empty PostgreSQL. */
public final class TutorialShop {
    private static final Path SETTINGS = Path.of("shop.env");

    private static final String SHOP = """
            CREATE TABLE dbo.customers (id int PRIMARY KEY, name nvarchar(40) NOT NULL);
            CREATE TABLE dbo.orders (id int PRIMARY KEY, customer int NOT NULL, total decimal(9,2), status varchar(10));
            INSERT dbo.customers VALUES (1, N'Corner Bakery'), (2, N'Harbour Books');
            INSERT dbo.orders VALUES (1, 1, 24.50, 'paid'), (2, 2, 80.00, 'new'), (3, 1, 12.75, 'new');
            CREATE LOGIN cdc_reader WITH PASSWORD = '%s';
            CREATE USER cdc_reader FOR LOGIN cdc_reader;
            GRANT SELECT ON SCHEMA::dbo TO cdc_reader;
            """;

    private TutorialShop() {}

    public static void main(String[] args) throws Exception {
        String password = UUID.randomUUID().toString();
        // At Ctrl-C, the shutdown hook of EmbeddedPostgres stops the server and deletes its data.
        try (CdcSimulator shop = CdcSimulator.start("shop", "Latin1_General_CI_AS");
                EmbeddedPostgres postgres = EmbeddedPostgres.start()) {
            try (Connection connection = DriverManager.getConnection(shop.jdbcUrl());
                    Statement statement = connection.createStatement()) {
                for (String sql : SHOP.formatted(password).lines().toList()) {
                    statement.execute(sql);
                }
            }
            SETTINGS.toFile().deleteOnExit();
            Files.writeString(SETTINGS, """
                    export MSSQL_JDBC_URL='jdbc:sqlserver://%s:%s;databaseName=shop;trustServerCertificate=true'
                    export MSSQL_USER=cdc_reader
                    export MSSQL_PASSWORD='%s'
                    export REPLICA_URL='postgresql://postgres@localhost:%s/postgres'
                    export REPLICA_PASSWORD=postgres
                    # For ./demo sql and ./demo psql.
                    export DEMO_SQL_URL='%s'
                    export DEMO_PSQL_URL='%s'
                    """.formatted(
                            shop.host(),
                            shop.port(),
                            password,
                            postgres.getPort(),
                            shop.jdbcUrl(),
                            postgres.getJdbcUrl("postgres", "postgres")));
            System.out.println("The simulated SQL Server is at " + shop.host() + ":" + shop.port()
                    + ". Its database shop has no CDC.");
            System.out.println("PostgreSQL is at localhost:" + postgres.getPort() + ". It is empty.");
            System.out.println("The addresses and passwords are in " + SETTINGS + ". Ctrl-C stops both servers.");
            Thread.currentThread().join();
        }
    }
}
