package io.github.mssqlcdc.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.Rows;
import io.github.mssqlcdc.engine.Replicas;
import io.github.mssqlcdc.format.EnvelopeWriter;
import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.support.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultConsumer;
import org.junit.jupiter.api.Test;

class ExchangeSenderTest {
    private final EnvelopeWriter json = new EnvelopeWriter();

    @Test
    void writesBodiesAheadOnlyUntilDeliveryWaitsForThem() throws Exception {
        List<ChangeBatch> page =
                IntStream.rangeClosed(1, 4).mapToObj(ExchangeSenderTest::batch).toList();
        AtomicInteger asked = new AtomicInteger();
        try (CamelContext context = new DefaultCamelContext()) {
            DefaultConsumer consumer = new DefaultConsumer(context.getEndpoint("direct:in"), exchange -> {});
            ExchangeSender sender = new ExchangeSender(
                    consumer,
                    new SendOptions(json, false, false, false, false),
                    new Replicas(null, Clock.SYSTEM),
                    true);

            List<ChangeBatch> prepared = sender.prepare(page, Long.MAX_VALUE, () -> asked.incrementAndGet() > 2);

            assertThat(prepared)
                    .extracting(ChangeBatch::last)
                    .isEqualTo(page.stream().map(ChangeBatch::last).toList());
            assertThat(prepared)
                    .extracting(ChangeBatch::body)
                    .containsExactly(
                            json.of(page.get(0).last()), json.of(page.get(1).last()), null, null);
            assertThat(sender.prepare(page, 1, () -> false))
                    .as("with room for one character")
                    .extracting(ChangeBatch::body)
                    .containsExactly(json.of(page.get(0).last()), null, null, null);
        }
    }

    private static ChangeBatch batch(int lsn) {
        return new ChangeBatch(
                List.of(new Change("run", 0, Rows.insert(Rows.table(1), lsn), true)),
                null,
                List.of(),
                null,
                null,
                null);
    }
}
