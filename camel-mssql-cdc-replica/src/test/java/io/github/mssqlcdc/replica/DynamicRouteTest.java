package io.github.mssqlcdc.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.camel.builder.Builder;
import org.apache.camel.model.ProcessorDefinition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The start cannot see that the route leads to the replica. */
@Tag("slow")
class DynamicRouteTest extends Scenario {
    private static final String JOB = "*?snapshotMarkers=true&groupBy=batch";
    private static final String NOWHERE = "";

    enum Way {
        TO_D(route -> route.toD("${variable.target}")),
        RECIPIENT_LIST(route -> route.recipientList(Builder.variable("target"))),
        PRODUCER_TEMPLATE(route -> route.process(exchange -> exchange.getContext()
                .createProducerTemplate()
                .sendBody(
                        exchange.getVariable("target", String.class),
                        exchange.getMessage().getBody())));

        final Consumer<ProcessorDefinition<?>> send;

        Way(Consumer<ProcessorDefinition<?>> send) {
            this.send = send;
        }
    }

    private final List<String> delivered = new CopyOnWriteArrayList<>();

    private void run(Way way, String target) {
        run(
                JOB,
                route -> way.send.accept(route.setVariable("target", Builder.constant(target))
                        .process(exchange -> delivered.add(exchange.getMessage().getHeader("cdcEventId", String.class)))
                        .filter(exchange -> !target.equals(NOWHERE))));
    }

    @ParameterizedTest
    @EnumSource
    void aJobWithoutNewChangesRepairsARestoredReplica(Way way) {
        orders(1, 2, 3);
        run(way, HISTORY);
        Runnable restore = backUp();
        db.execute("UPDATE dbo.orders SET note = N'paid' WHERE id = 1", "DELETE dbo.orders WHERE id = 2");
        run(way, HISTORY);
        restore.run();

        run(way, HISTORY);

        assertThat(orderRows()).containsExactly("1 paid", "3 new");
        assertThat(versions()).containsExactly("1 new false", "1 paid true", "2 new false", "3 new true");
    }

    @Test
    void aRunThatSendsTheReplicaNothingCausesNoRepeats() {
        orders(1);
        run(Way.TO_D, HISTORY);
        db.execute("INSERT dbo.orders VALUES (2, N'elsewhere')");
        run(Way.TO_D, NOWHERE);
        db.execute("INSERT dbo.orders VALUES (3, N'new')");

        run(Way.TO_D, HISTORY);

        assertThat(delivered).doesNotHaveDuplicates();
        assertThat(orderRows()).containsExactly("1 new", "3 new");
    }

    @Test
    void aUriThatCamelHasEncodedLeadsToTheSameReplicaAgain() {
        String target = REPLICA + "?schema=RAW(my shop)";
        orders(1);
        run(Way.TO_D, target);
        delivered.clear();

        run(Way.TO_D, target);

        assertThat(delivered).isEmpty();
    }

    @Test
    void aDroppedTableIsCopiedAgainForAProducerTemplate() {
        orders(1, 2);
        run(Way.PRODUCER_TEMPLATE, HISTORY);
        execute("DROP TABLE dbo.orders");
        db.execute("INSERT dbo.orders VALUES (3, N'new')");

        run(Way.PRODUCER_TEMPLATE, HISTORY);

        assertEqualToSource("id, note", "orders");
    }

    @Test
    void aReplicaWhoseDataSourceIsGoneIsForgotten() {
        orders(1);
        run(
                JOB,
                route -> route.process(
                                exchange -> exchange.getContext().getRegistry().bind("retired", warehouse))
                        .toD("mssql-cdc-replica:retired"));
        assertThat(checkpoint()).content().contains("retired");
        db.execute("INSERT dbo.orders VALUES (2, N'new')");

        run(Way.TO_D, NOWHERE);

        assertThat(delivered).hasSize(1);
        assertThat(checkpoint()).content().doesNotContain("retired");
    }
}
