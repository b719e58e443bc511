package io.github.mssqlcdc.warehouse;

import com.zaxxer.hikari.HikariDataSource;
import io.github.mssqlcdc.MssqlCdcComponent;
import io.github.mssqlcdc.shop.Shop;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.main.Main;

/** Copies the database in MSSQL_JDBC_URL to POSTGRES_URL or, without them, a shop to a local PostgreSQL. */
public final class WarehouseExample {
    private WarehouseExample() {}

    public static void main(String[] args) throws Exception {
        String postgresUrl = System.getenv("POSTGRES_URL");
        if ((System.getenv("MSSQL_JDBC_URL") == null) != (postgresUrl == null)) {
            // A forgotten URL must not send the sample shop to a real warehouse, or real rows to a temporary one.
            System.err.println("Set both MSSQL_JDBC_URL and POSTGRES_URL, or neither to simulate.");
            System.exit(2);
        } else if (postgresUrl == null) {
            simulate();
        } else {
            try (HikariDataSource postgres = pool(postgresUrl)) {
                postgres.setUsername(System.getenv("POSTGRES_USER"));
                postgres.setPassword(System.getenv("POSTGRES_PASSWORD"));
                run(postgres, Map.of());
            }
        }
    }

    private static void simulate() throws Exception {
        try (Shop shop = new Shop();
                EmbeddedPostgres server = EmbeddedPostgres.start();
                HikariDataSource postgres = pool(server.getJdbcUrl("postgres", "postgres"))) {
            Map<String, String> settings = new HashMap<>(shop.connection());
            // Each simulator is a new database, which an earlier checkpoint would not fit.
            Path directory = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "shop-");
            settings.put(
                    "camel.component.mssql-cdc.checkpointFile",
                    directory.resolve("checkpoint").toString());
            System.out.printf(
                    "A shop on the simulator is copied to PostgreSQL. Ctrl-C ends. To look:%n"
                            + "  psql -h localhost -p %d -U postgres -c 'TABLE dbo.orders' -c 'TABLE dbo_history.orders'%n",
                    server.getPort());
            shop.keepSelling();
            run(postgres, settings);
        }
    }

    private static HikariDataSource pool(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(1);
        // The pool logs the exception of a broken connection, in which the driver would quote the row.
        pool.addDataSourceProperty("logServerErrorDetail", "false");
        return pool;
    }

    private static void run(HikariDataSource postgres, Map<String, String> overrides) throws Exception {
        // Not a property: Camel would take braces in the password for a placeholder, and print it in the error.
        MssqlCdcComponent cdc = new MssqlCdcComponent();
        cdc.getConfiguration().setPassword(System.getenv("MSSQL_PASSWORD"));
        Main main = new Main();
        main.bind("mssql-cdc", cdc);
        main.bind("warehouse", postgres);
        main.configure().addRoutesBuilder(new WarehouseRoute());
        overrides.forEach(main::addOverrideProperty);
        main.run();
    }
}
