package io.github.mssqlcdc.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The consumer runs once without the replica in its route. */
@Tag("slow")
class MissedRunTest extends Scenario {
    private static final String JOB = "*?snapshotMarkers=true";

    private final AtomicInteger delivered = new AtomicInteger();

    private void run(String options, boolean dynamic, String... targets) {
        run(JOB + options, route -> {
            route.process(exchange -> delivered.incrementAndGet());
            for (String target : targets) {
                var unused = dynamic ? route.toD(target) : route.to(target);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"true, false, ''", "true, false, other", "true, true, ''", "false, true, ''", "false, true, other"})
    void theReplicaCatchesUp(boolean transacted, boolean dynamic, String otherSchema) {
        String options = transacted ? TRANSACTED : "";
        orders(1, 2, 3);
        run(options, dynamic, REPLICA);
        db.execute("DELETE dbo.orders WHERE id = 2", "INSERT dbo.orders VALUES (4, N'new')");
        run(
                options,
                dynamic,
                otherSchema.isEmpty() ? new String[0] : new String[] {REPLICA + "?schema=" + otherSchema});
        db.execute("UPDATE dbo.orders SET note = N'paid' WHERE id = 1");

        run(options, dynamic, REPLICA);

        assertThat(orderRows()).containsExactly("1 paid", "3 new", "4 new");
    }

    /** Both replicas have the same schema, so the other replica's note must not speak for this replica. */
    @Test
    void soDoesATransactedReplicaBesideAReplicaInAnotherDatabase() {
        DataSource elsewhere = new DriverManagerDataSource("jdbc:duckdb:" + directory.resolve("elsewhere.duckdb"));
        Consumer<List<String>> runWith = targets -> run(JOB + TRANSACTED, route -> {
            route.getCamelContext().getRegistry().bind("second", elsewhere);
            targets.forEach(route::to);
        });
        String second = "mssql-cdc-replica:second";
        orders(1, 2, 3);
        runWith.accept(List.of(REPLICA, second));
        db.execute("DELETE dbo.orders WHERE id = 2");
        runWith.accept(List.of(second));

        runWith.accept(List.of(REPLICA, second));

        assertThat(orderRows()).containsExactly("1 new", "3 new");
    }

    @Test
    void switchingTransactedOffAndOnRepeatsNothing() {
        orders(1, 2, 3);
        run(TRANSACTED, false, REPLICA);
        delivered.set(0);

        for (int run = 1; run <= 3; run++) {
            db.execute("UPDATE dbo.orders SET note = N'run " + run + "' WHERE id = 1");
            run(TRANSACTED.replace("transacted=true", "transacted=" + (run == 2)), false, REPLICA);
        }

        assertThat(delivered).hasValue(3);
    }
}
