package io.github.mssqlcdc;

import io.github.mssqlcdc.change.GroupBy;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.CheckpointCopies;
import io.github.mssqlcdc.engine.DeliveryOptions;
import io.github.mssqlcdc.engine.ReplicaOptions;
import io.github.mssqlcdc.format.Bodies;
import io.github.mssqlcdc.format.BodyFormat;
import io.github.mssqlcdc.format.DebeziumBodies;
import io.github.mssqlcdc.format.EnvelopeWriter;
import io.github.mssqlcdc.options.ColumnName;
import io.github.mssqlcdc.options.Durations;
import io.github.mssqlcdc.options.Names;
import io.github.mssqlcdc.options.OptionValues;
import io.github.mssqlcdc.options.Selection;
import io.github.mssqlcdc.source.ReadOptions;
import io.github.mssqlcdc.sqlserver.CaptureStrategy;
import io.github.mssqlcdc.sqlserver.ServerUrl;
import io.github.mssqlcdc.sqlserver.SourceDatabase;
import io.github.mssqlcdc.sqlserver.SourceOptions;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;

/** An endpoint's options, checked and parsed. */
record EndpointSettings(
        CaptureStrategy strategy,
        SourceOptions source,
        ReadOptions reading,
        DeliveryOptions delivery,
        Bodies bodies,
        CheckpointLocation checkpoint,
        ReplicaOptions replicas,
        Duration checkpointInterval) {

    private static final int MOST_LANES = 1000;
    private static final int MOST_SNAPSHOT_CONNECTIONS = 32;

    static EndpointSettings of(
            CamelContext context, String tables, MssqlCdcConfiguration options, boolean slowsWhenIdle) {
        SourceOptions source = source(tables, options);
        ReadOptions reading = reading(options);
        int limit = options.getMaxMessagesPerPoll();
        return new EndpointSettings(
                options.getCaptureMethod().strategy(),
                source,
                reading,
                new DeliveryOptions(lanes(options), limit > 0 ? limit : Integer.MAX_VALUE, slowsWhenIdle),
                bodies(options),
                CheckpointLocation.of(context, options, source.dataSource()),
                new ReplicaOptions(
                        CheckpointLocation.consumerName(options),
                        options.isTransacted()
                                ? Objects.requireNonNullElse(options.getCheckpointDataSource(), source.dataSource())
                                : null,
                        reading,
                        new CheckpointCopies(CaptureMethod.STORED)),
                Durations.parse("checkpointInterval", options.getCheckpointInterval(), TimeUnit.MILLISECONDS));
    }

    static ReadOptions reading(MssqlCdcConfiguration options) {
        CaptureStrategy strategy = options.getCaptureMethod().strategy();
        int limit = options.getMaxMessagesPerPoll();
        return new ReadOptions(
                strategy.anyStartPoint(options.getStartFrom()),
                OptionValues.stopPoint(options.getStopAt(), strategy::stopPoint),
                options.getOnGap(),
                OptionValues.operations(options.getOperations()),
                options.isSplitUpdates(),
                options.isNetChanges(),
                options.isSnapshotMarkers(),
                options.getGroupBy(),
                limit > 0 ? limit : MssqlCdcConfiguration.DEFAULT_PAGE,
                limit <= 0 || limit == MssqlCdcConfiguration.DEFAULT_PAGE,
                false);
    }

    static SourceOptions source(String tables, MssqlCdcConfiguration options) {
        Selection selection = Selection.parse(tables);
        if (options.getSnapshotConcurrency() < 1 || options.getSnapshotConcurrency() > MOST_SNAPSHOT_CONNECTIONS) {
            throw new SetupException(
                    Wording.of("{snapshotConcurrency} must be from 1 to %s.", MOST_SNAPSHOT_CONNECTIONS));
        }
        return new SourceOptions(
                options.getCaptureMethod().name(),
                dataSource(options),
                selection,
                selection.parseExclusions(Objects.requireNonNullElse(options.getExcludeTables(), "")),
                Names.simple("captureInstances", Objects.requireNonNullElse(options.getCaptureInstances(), "")),
                ColumnName.parse("excludeColumns", Objects.requireNonNullElse(options.getExcludeColumns(), "")),
                Names.simple("partitionBy", Objects.requireNonNullElse(options.getPartitionBy(), "")),
                Objects.requireNonNullElse(options.getServerTimeZone(), ""),
                options.getSnapshotConcurrency(),
                options.isManageCaptureInstances() ? CheckpointLocation.management(options) : null);
    }

    private static Bodies bodies(MssqlCdcConfiguration options) {
        BodyFormat format = options.getBodyFormat();
        if (!format.isDebezium()) {
            return format == BodyFormat.MAP ? Bodies.MAP : new EnvelopeWriter();
        }
        if (options.isSplitUpdates() || options.isSnapshotMarkers()) {
            throw new SetupException(
                    Wording.of(
                            "Debezium's format cannot represent a split update or a snapshot marker. Leave out {splitUpdates} and {snapshotMarkers}."));
        }
        return new DebeziumBodies(
                format == BodyFormat.DEBEZIUM_WITH_SCHEMA,
                options.getTopicPrefix(),
                options.getDecimalHandlingMode(),
                options.getTimePrecisionMode());
    }

    private static int lanes(MssqlCdcConfiguration options) {
        int lanes = options.getConcurrency();
        if (lanes < 1 || lanes > MOST_LANES) {
            throw new SetupException(Wording.of("{concurrency} must be from 1 to %s.", MOST_LANES));
        }
        if (lanes > 1 && options.getGroupBy() != GroupBy.CHANGE) {
            throw new SetupException(Wording.of(
                    "{concurrency} and {groupBy} cannot be combined, because a group holds many keys. Choose one."));
        }
        if (lanes > 1 && options.isTransacted()) {
            throw new SetupException(
                    Wording.of(
                            "{concurrency} and {transacted} cannot be combined, because a transaction belongs to one thread. For speed, use {groupBy=batch}."));
        }
        return lanes;
    }

    static DataSource dataSource(MssqlCdcConfiguration options) {
        // The URL comes first, because a data source may be there only by autowiring.
        String url = options.getJdbcUrl();
        if (url != null) {
            return ServerUrl.dataSource(url, options.getUsername(), options.getPassword());
        }
        DataSource dataSource = options.getDataSource();
        if (dataSource == null) {
            throw new SetupException(
                    "The endpoint has no connection. Set dataSource=#bean, or jdbcUrl with username and"
                            + " password. A DataSource is found automatically only when the registry holds exactly one.");
        }
        return new SourceDatabase(dataSource);
    }
}
