package io.github.mssqlcdc;

import io.github.mssqlcdc.change.CaptureMethod;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.engine.DeliveryOptions;
import io.github.mssqlcdc.engine.GroupBy;
import io.github.mssqlcdc.feed.FeedOptions;
import io.github.mssqlcdc.feed.GapPolicy;
import io.github.mssqlcdc.format.BodyFormat;
import io.github.mssqlcdc.sqlserver.ColumnName;
import io.github.mssqlcdc.sqlserver.Names;
import io.github.mssqlcdc.sqlserver.Selection;
import io.github.mssqlcdc.sqlserver.ServerUrl;
import io.github.mssqlcdc.sqlserver.SourceOptions;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;

/** An endpoint's options, checked and parsed. */
record Settings(
        SourceOptions source,
        DataSource dataSource,
        CheckpointChoice checkpoint,
        Duration checkpointInterval,
        FeedOptions feed,
        DeliveryOptions delivery,
        BodyFormat bodyFormat) {

    private static final int MOST_LANES = 1000;

    static Settings of(CamelContext context, String tables, MssqlCdcConfiguration options, boolean slowsWhenIdle) {
        Selection selection = Selection.parse(tables);
        DataSource dataSource = dataSource(options);
        CaptureMethod method = OptionValues.captureMethod(options.getCaptureMethod());
        int limit = options.getMaxMessagesPerPoll();
        FeedOptions feed = new FeedOptions(
                OptionValues.startPoint(options.getStartFrom(), method),
                OptionValues.stopPoint(options.getStopAt(), method),
                OptionValues.choice("onGap", options.getOnGap(), GapPolicy.values()),
                OptionValues.operations(options.getOperations()),
                options.isSplitUpdates(),
                options.isNetChanges(),
                options.isSnapshotMarkers(),
                limit > 0 ? limit : MssqlCdcConfiguration.DEFAULT_PAGE);
        SourceOptions source = new SourceOptions(
                method,
                selection,
                Names.simple("captureInstances", Objects.requireNonNullElse(options.getCaptureInstances(), "")),
                ColumnName.parse("excludeColumns", Objects.requireNonNullElse(options.getExcludeColumns(), "")),
                Names.simple("partitionBy", Objects.requireNonNullElse(options.getPartitionBy(), "")),
                OptionValues.zone(options.getServerTimeZone()),
                method == CaptureMethod.CHANGE_TRACKING || feed.readsTables());
        if (method == CaptureMethod.CHANGE_TRACKING) {
            refuseWhatNeedsCdc(source, feed);
        }
        return new Settings(
                source,
                dataSource,
                CheckpointChoice.of(context, options, dataSource),
                Durations.parse("checkpointInterval", options.getCheckpointInterval(), TimeUnit.MILLISECONDS),
                feed,
                delivery(options, feed.pageRows(), slowsWhenIdle),
                OptionValues.choice("bodyFormat", options.getBodyFormat(), BodyFormat.values()));
    }

    private static void refuseWhatNeedsCdc(SourceOptions source, FeedOptions feed) {
        List<String> refused = Stream.of(
                        feed.splitUpdates() ? "splitUpdates (there is no before-image)" : "",
                        feed.operations().equals(OptionValues.operations(null))
                                ? ""
                                : "operations (an insert can arrive as an update)",
                        source.partitionBy().isEmpty() ? "" : "partitionBy (a delete has only its key)",
                        source.captureInstances().isEmpty() ? "" : "captureInstances (there are none)",
                        source.serverTimeZone() == null ? "" : "serverTimeZone (there are no commit times)")
                .filter(option -> !option.isEmpty())
                .toList();
        if (!refused.isEmpty()) {
            throw new SetupException(
                    "With captureMethod=changeTracking, leave out " + String.join(", ", refused) + ".");
        }
    }

    private static DeliveryOptions delivery(MssqlCdcConfiguration options, int pageRows, boolean slowsWhenIdle) {
        GroupBy groupBy = OptionValues.choice("groupBy", options.getGroupBy(), GroupBy.values());
        int lanes = options.getConcurrency();
        if (lanes < 1 || lanes > MOST_LANES) {
            throw new SetupException("concurrency must be from 1 to " + MOST_LANES + ".");
        }
        if (lanes > 1 && groupBy != GroupBy.CHANGE) {
            throw new SetupException(
                    "concurrency and groupBy cannot be combined, because a group holds many keys. Choose one.");
        }
        return new DeliveryOptions(
                groupBy,
                pageRows,
                lanes,
                options.getMaxMessagesPerPoll() > 0 ? pageRows : Integer.MAX_VALUE,
                slowsWhenIdle);
    }

    private static DataSource dataSource(MssqlCdcConfiguration options) {
        // The URL comes first, because a data source may be there only by autowiring.
        String url = options.getJdbcUrl();
        DataSource dataSource = url == null
                ? options.getDataSource()
                : ServerUrl.dataSource(url, options.getUsername(), options.getPassword());
        if (dataSource == null) {
            throw new SetupException(
                    "The endpoint has no connection. Set dataSource=#bean, or jdbcUrl with username and"
                            + " password. A DataSource is found by itself only when the registry holds exactly one.");
        }
        return dataSource;
    }
}
