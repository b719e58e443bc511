package io.github.mssqlcdc.kafka;

import io.github.mssqlcdc.MssqlCdcComponent;
import io.github.mssqlcdc.shop.Shop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.main.Main;

/** Writes the database in MSSQL_JDBC_URL to KAFKA_BROKERS or, without them, a shop to a local broker. */
public final class KafkaExample {
    private KafkaExample() {}

    public static void main(String[] args) throws Exception {
        boolean ownBrokers = System.getenv("KAFKA_BROKERS") != null;
        if (ownBrokers != (System.getenv("MSSQL_JDBC_URL") != null)) {
            // A forgotten address must not send the sample shop to a real cluster, or real rows to a temporary one.
            System.err.println("Set both MSSQL_JDBC_URL and KAFKA_BROKERS, or neither to simulate.");
            System.exit(2);
        } else if (ownBrokers) {
            application(Map.of()).run();
        } else {
            simulate();
        }
    }

    private static void simulate() throws Exception {
        Path directory = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "shop-");
        try (Shop shop = new Shop();
                LocalBroker broker = new LocalBroker(directory)) {
            Map<String, String> settings = new HashMap<>(shop.connection());
            settings.put("camel.component.kafka.brokers", broker.address());
            settings.put(
                    "camel.component.mssql-cdc.checkpointFile",
                    directory.resolve("checkpoint").toString());
            System.out.printf(
                    "A shop on the simulator is written to Kafka. Ctrl-C ends. To look:%n"
                            + "  kafka-console-consumer.sh --bootstrap-server %s --topic mssql.shop.dbo.orders --from-beginning%n",
                    broker.address());
            shop.keepSelling();
            application(settings).run();
        }
    }

    static Main application(Map<String, String> overrides) {
        // Not a property: Camel would take braces in the password for a placeholder, and print it in the error.
        MssqlCdcComponent cdc = new MssqlCdcComponent();
        cdc.getConfiguration().setPassword(System.getenv("MSSQL_PASSWORD"));
        Main main = new Main();
        main.bind("mssql-cdc", cdc);
        main.configure().addRoutesBuilder(new KafkaRoute());
        overrides.forEach(main::addOverrideProperty);
        return main;
    }
}
