package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import org.apache.camel.Processor;
import org.apache.camel.builder.Builder;
import org.apache.camel.component.seda.SedaEndpoint;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A change waits in a seda: queue, and something goes wrong with the queue. */
class RouteQueuesTest extends RouteScenario {
    private static final String TOPIC = "all?multipleConsumers=true";

    private void awaitStuck(String reason) {
        soon().untilAsserted(() -> assertThat(status().reason()).contains(reason));
    }

    private void hurry() {
        beans.put("clock", new TestClock(200));
    }

    @Test
    void aSubscriberThatStartsLateOrRestartsMissesNothing() throws Exception {
        hurry();
        build(t -> {
            cdc().to("seda:" + TOPIC);
            seda(TOPIC).process(this::record);
            seda(TOPIC).routeId("late").autoStartup(false).process(sink);
        });
        context.start();
        awaitStuck("seda:all for route late");
        context.getRouteController().startRoute("late");
        awaitCheckpointAt(db.maxLsn() + "-80000000");
        assertAllEightArrived();

        context.getRouteController().stopRoute("late");
        db.execute("UPDATE dbo.counter SET v = 9");
        awaitStuck("seda:all for route late");
        context.getRouteController().startRoute("late");

        soon().untilAsserted(() -> assertThat(sink.values).endsWith(8, 9));
    }

    /** Camel gives each spelling of the URI its own list of subscribers, and each change goes to only one list. */
    @Test
    void subscribersThatCompeteForAChangeAreNamed() {
        build(t -> {
            cdc().to("seda:" + TOPIC);
            seda(TOPIC).process(other);
            seda(TOPIC + "&purgeWhenStopping=false").process(sink);
        });

        context.start();

        awaitStuck("did not get the change from seda:all");
        assertThat(checkpointFile()).content().doesNotContain(db.maxLsn() + "-80000000");
    }

    @Tag("slow")
    @Test
    void aChangeThatIsPurgedFromTheQueueIsSentAgain() throws Exception {
        build(t -> {
            cdc().to("seda:purged");
            seda("purged").routeId("reader").autoStartup(false).process(sink);
        });
        context.start();
        SedaEndpoint queue = context.getEndpoint("seda:purged", SedaEndpoint.class);
        soon().until(() -> queue.getCurrentQueueSize() == 1);

        queue.purgeQueue();
        context.getRouteController().startRoute("reader");

        awaitTheEnd();
        assertAllEightArrived();
    }

    @Tag("slow")
    @Test
    void aQueueThatNoRouteReadsFailsTheChange() {
        build(t ->
                cdc().errorHandler(routes.deadLetterChannel("direct:handler")).to("seda:mistyped"));

        context.start();

        awaitStuck("No route reads seda:mistyped");
        assertThat(handled).isEmpty();
    }

    @Test
    void aQueueThatIsNamedAfterARowsValueStaysUnnamed() {
        hurry();
        build(t -> cdc().toD("seda:secret${body[v]}"));
        context.start();

        awaitStuck("a queue whose name the route has computed");

        assertThat(status().reason()).doesNotContain("secret");
        context.getShutdownStrategy().setTimeout(1);
    }

    @Test
    void twoQueuesThatFeedEachOtherDoNotHang() {
        CountDownLatch bothBusy = new CountDownLatch(2);
        Processor meet = exchange -> {
            bothBusy.countDown();
            bothBusy.await();
        };
        build(t -> {
            cdc().multicast().parallelProcessing().to("seda:a", "seda:b");
            for (String[] pair : new String[][] {{"a", "b"}, {"b", "a"}}) {
                seda(pair[0])
                        .choice()
                        .when(Builder.header("passed").isNull())
                        .process(meet)
                        .setHeader("passed", Builder.constant(true))
                        .to("seda:" + pair[1])
                        .otherwise()
                        .process(pair[0].equals("a") ? sink : other);
            }
        });

        runToTheEnd();

        assertAllEightArrived();
    }

    @Test
    void theStatusNamesTheStepThatDoesNotReturn() {
        hurry();
        CountDownLatch released = new CountDownLatch(1);
        build(t -> cdc().process(other).process(exchange -> released.await()).id("slow-call"));
        context.start();

        try {
            awaitStuck("slow-call in route cdc");
        } finally {
            released.countDown();
        }
    }
}
