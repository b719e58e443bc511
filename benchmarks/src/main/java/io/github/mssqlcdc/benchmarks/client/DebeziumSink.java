package io.github.mssqlcdc.benchmarks.client;

import io.debezium.connector.jdbc.JdbcSinkConnectorTask;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.camel.CamelContext;
import org.apache.camel.component.debezium.DebeziumEndpoint;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's engine, which hands its batches straight to Debezium's JDBC sink. Both are tuned, and no broker is between them. */
final class DebeziumSink implements DebeziumEngine.ChangeConsumer<ChangeEvent<SourceRecord, SourceRecord>> {
    private static final String BATCHES = "&maxBatchSize=5000&maxQueueSize=10000&tombstonesOnDelete=false";

    private final JdbcSinkConnectorTask task = new JdbcSinkConnectorTask();
    private final Tally tally;
    private long offset;

    private DebeziumSink(String target, Tally tally) {
        this.tally = tally;
        Map<String, String> settings = new HashMap<>(Map.of(
                "name",
                "benchmark",
                "task.id",
                "0",
                "connection.url",
                target + "&reWriteBatchedInserts=true",
                "connection.username",
                "postgres",
                "connection.password",
                "unused"));
        settings.putAll(Map.of(
                "insert.mode",
                "upsert",
                "delete.enabled",
                "true",
                "primary.key.mode",
                "record_key",
                "collection.name.format",
                "dbo.orders0",
                "batch.size",
                "5000",
                "use.reduction.buffer",
                "true"));
        task.start(settings);
    }

    static void run(String url, String target, Job job, Tally tally) throws Exception {
        Properties settings;
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            settings = ((DebeziumEndpoint<?>) context.getEndpoint(DebeziumRoute.uri(url, job) + BATCHES))
                    .getConfiguration()
                    .createDebeziumConfiguration()
                    .asProperties();
        }
        try (var engine = DebeziumEngine.create(Connect.class)
                .using(settings)
                .notifying(new DebeziumSink(target, tally))
                .build()) {
            new Thread(engine).start();
            tally.await();
        }
    }

    @Override
    public void handleBatch(
            List<ChangeEvent<SourceRecord, SourceRecord>> events,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        List<SinkRecord> records = new ArrayList<>();
        for (ChangeEvent<SourceRecord, SourceRecord> event : events) {
            SourceRecord change = event.value();
            if (change.valueSchema() != null && change.valueSchema().field("op") != null) {
                tally.begin();
                records.add(new SinkRecord(
                        change.topic(),
                        0,
                        change.keySchema(),
                        change.key(),
                        change.valueSchema(),
                        change.value(),
                        offset++));
            }
        }
        task.put(records);
        if (task.getLastProcessingException() != null) {
            throw new IllegalStateException(task.getLastProcessingException());
        }
        for (SinkRecord record : records) {
            Struct envelope = (Struct) record.value();
            int operation = DebeziumRoute.operation(envelope.getString("op"));
            Struct row = envelope.getStruct(operation == Digest.DELETE ? "before" : "after");
            tally.add(operation, row.getInt32("id"), row.getInt32("quantity"));
        }
        if (!events.isEmpty()) {
            committer.markProcessed(events.get(events.size() - 1));
        }
        committer.markBatchFinished();
    }
}
