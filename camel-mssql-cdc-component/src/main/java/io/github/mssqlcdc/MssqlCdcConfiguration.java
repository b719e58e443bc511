package io.github.mssqlcdc;

import io.github.mssqlcdc.change.GapPolicy;
import io.github.mssqlcdc.change.GroupBy;
import io.github.mssqlcdc.format.BodyFormat;
import io.github.mssqlcdc.format.DecimalHandlingMode;
import io.github.mssqlcdc.format.TimePrecisionMode;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options that can be set on an endpoint, and on the component for all its endpoints. */
@UriParams
public final class MssqlCdcConfiguration implements Cloneable {
    static final int DEFAULT_PAGE = 5000;

    @UriParam(
            label = "common",
            description =
                    "The source database. One connection is kept while the consumer runs. It is found by itself when"
                            + " the registry holds exactly one DataSource.")
    @Metadata(autowired = true)
    private @Nullable DataSource dataSource;

    @UriParam(
            label = "common",
            secret = true,
            description =
                    "The source database as a JDBC URL, such as jdbc:sqlserver://host:1433;databaseName=shop. Use it"
                            + " instead of dataSource. Its TLS settings are used as given.")
    private @Nullable String jdbcUrl;

    @UriParam(label = "security", secret = true, description = "The login for jdbcUrl.")
    private @Nullable String username;

    @UriParam(
            label = "security",
            secret = true,
            description = "The password for jdbcUrl. In a URI, write it as RAW(...).")
    private @Nullable String password;

    @UriParam(
            label = "checkpoint",
            description = "A file that keeps the checkpoint. It must be on a disk that outlives the process.")
    private @Nullable String checkpointFile;

    @UriParam(
            label = "checkpoint",
            defaultValue = "1s",
            description = "How often the checkpoint is saved; 0 saves after every change. It is always saved at a clean"
                    + " stop.")
    private String checkpointInterval = "1s";

    @UriParam(
            label = "consumer",
            defaultValue = "snapshot",
            description =
                    "Where to begin when there is no checkpoint: snapshot, earliest, latest, an LSN (inclusive),"
                            + " an event id or lsn:seqval (after that change), or an ISO instant. Other methods of capture take a version in place of an LSN.")
    private String startFrom = "snapshot";

    @UriParam(
            label = "consumer",
            description =
                    "The operations to deliver, from insert, update and delete; all of them by default. An update of"
                            + " a key or a unique column counts as a delete and an insert.")
    private @Nullable String operations;

    @UriParam(
            label = "consumer",
            defaultValue = "false",
            description = "Whether an update makes two Exchanges, UPDATE_BEFORE and then UPDATE_AFTER.")
    private boolean splitUpdates;

    @UriParam(
            label = "consumer",
            enums = "map,json,debezium,debeziumWithSchema",
            defaultValue = "map",
            description =
                    "The body: the row as a Map, an envelope of JSON text that also repeats the headers, or Debezium's JSON without or with its schema.")
    private BodyFormat bodyFormat = BodyFormat.MAP;

    @UriParam(
            label = "consumer,debezium",
            defaultValue = "mssql",
            description = "In Debezium's format, the first part of topic and schema names.")
    private String topicPrefix = "mssql";

    @UriParam(
            label = "consumer,debezium",
            enums = "precise,string",
            defaultValue = "precise",
            description = "In Debezium's format, whether decimals are base64 or text.")
    private DecimalHandlingMode decimalHandlingMode = DecimalHandlingMode.PRECISE;

    @UriParam(
            label = "consumer,debezium",
            enums = "adaptive,isostring,isoLocal",
            defaultValue = "adaptive",
            description =
                    "In Debezium's format, whether dates and times are numbers, its ISO text that ends in Z, or ISO text as Flink reads it.")
    private TimePrecisionMode timePrecisionMode = TimePrecisionMode.ADAPTIVE;

    @UriParam(
            label = "consumer",
            defaultValue = "5000",
            description =
                    "The most changes that one poll delivers, and the most rows that one statement reads. Pages are"
                            + " also bounded in bytes. Only at 5000 may a statement read more: up to four times as many, from a distant server or in a snapshot on several connections. 0 reads as 5000 does, and lifts the limit on a poll.")
    private int maxMessagesPerPoll = DEFAULT_PAGE;

    @UriParam(
            label = "checkpoint",
            description = "Any durable IdempotentRepository keeps the checkpoint. It is never autowired, stopped or"
                    + " cleared.")
    private @Nullable IdempotentRepository idempotentRepository;

    @UriParam(
            label = "checkpoint",
            description = "A table that keeps the checkpoint, created if it is missing. It needs checkpointName.")
    private @Nullable String checkpointTable;

    @UriParam(
            label = "checkpoint",
            description =
                    "The database of checkpointTable, if that is not the source database: SQL Server, PostgreSQL or DuckDB.")
    private @Nullable DataSource checkpointDataSource;

    @UriParam(
            label = "checkpoint",
            defaultValue = "false",
            description =
                    "Whether each Exchange runs in a transaction on checkpointDataSource that also saves the checkpoint, so that what the route writes there happens exactly once.")
    private boolean transacted;

    @UriParam(
            label = "checkpoint",
            defaultValue = "default",
            description =
                    "The identity of this consumer among those that share a file, a table or a repository. Required"
                            + " with checkpointTable.")
    private @Nullable String checkpointName;

    @UriParam(
            label = "consumer",
            enums = "fail,snapshot,skip",
            defaultValue = "fail",
            description = "What to do when the server no longer holds what comes next: stop delivering, copy the"
                    + " affected tables again, or log it and go on.")
    private GapPolicy onGap = GapPolicy.FAIL;

    @UriParam(
            label = "consumer",
            description =
                    "Makes a job that finishes any snapshot, saves and stops its route: caughtUp, an LSN or a version (inclusive)"
                            + " or an ISO instant. By default the consumer runs for ever.")
    private @Nullable String stopAt;

    @UriParam(
            label = "consumer,advanced",
            description = "A comma-separated list of capture instances to read. It pins them, so their tables do not"
                    + " switch to a newer instance.")
    private @Nullable String captureInstances;

    @UriParam(
            label = "consumer",
            defaultValue = "false",
            description =
                    "Whether the consumer enables CDC on its tables, and rotates their capture instances when columns change. It needs db_owner.")
    private boolean manageCaptureInstances;

    @UriParam(
            label = "consumer",
            description =
                    "A comma-separated list of column, table.column or schema.table.column that are never read from"
                            + " the server. A key column is refused.")
    private @Nullable String excludeColumns;

    @UriParam(
            label = "consumer",
            description = "A comma-separated list of the tables that a wildcard leaves out, written as in the path.")
    private @Nullable String excludeTables;

    @UriParam(
            label = "consumer",
            defaultValue = "false",
            description =
                    "Whether to deliver, of each page, only the last change of each key. A sink that upserts ends in"
                            + " the same state.")
    private boolean netChanges;

    @UriParam(
            label = "consumer",
            defaultValue = "false",
            description =
                    "Whether the first snapshot of a table is framed by SNAPSHOT_BEGIN and SNAPSHOT_END, each with"
                            + " an empty row. A repeated snapshot always is.")
    private boolean snapshotMarkers;

    @UriParam(
            label = "consumer",
            defaultValue = "1",
            description =
                    "How many connections a snapshot reads with, up to 32: several key ranges of a large table, or several small tables, at once.")
    private int snapshotConcurrency = 1;

    @UriParam(
            label = "consumer,advanced",
            description =
                    "The time zone of the server, such as Europe/Berlin or W. Europe Standard Time. By default the"
                            + " server is asked.")
    private @Nullable String serverTimeZone;

    @UriParam(
            label = "consumer",
            enums = "change,transaction,batch",
            defaultValue = "change",
            description =
                    "What makes one Exchange. The body of a transaction or a batch is a List of envelopes, or a JSON"
                            + " array. A group has at most maxMessagesPerPoll changes and about 8 MB.")
    private GroupBy groupBy = GroupBy.CHANGE;

    @UriParam(
            label = "consumer",
            defaultValue = "1",
            description =
                    "How many Exchanges may be in flight, up to 1000. Order then holds per table and key. Not with"
                            + " groupBy.")
    private int concurrency = 1;

    @UriParam(
            label = "consumer",
            description = "A comma-separated list of columns, such as the aggregate id of an outbox. Changes with equal"
                    + " values in them also keep their order across lanes and tables.")
    private @Nullable String partitionBy;

    @UriParam(
            label = "consumer",
            enums = "cdc,changeTracking,rowversion",
            defaultValue = "cdc",
            description =
                    "How the server records the changes: Change Data Capture, Change Tracking, or a rowversion column, which shows no deletes.")
    private CaptureMethod captureMethod = CaptureMethod.CDC;

    // Told of a URL at once, because Camel Main prints its summary before any endpoint exists.
    private Consumer<@Nullable String> jdbcUrlListener = url -> {};

    /** Makes a configuration with the default options. */
    public MssqlCdcConfiguration() {}

    void onJdbcUrl(Consumer<@Nullable String> listener) {
        jdbcUrlListener = listener;
    }

    /** A copy for an endpoint. Where options exclude each other, the endpoint's own choice replaces this one's. */
    MssqlCdcConfiguration copyFor(Set<String> endpointOptions) {
        MssqlCdcConfiguration copy;
        try {
            copy = (MssqlCdcConfiguration) super.clone();
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException(e);
        }
        Set<String> own = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        endpointOptions.forEach(name -> own.add(name.replace("-", "")));
        if (own.contains("dataSource")) {
            copy.jdbcUrl = null;
        }
        if (Stream.of("checkpointFile", "checkpointTable", "idempotentRepository")
                .anyMatch(own::contains)) {
            copy.checkpointFile = null;
            copy.checkpointTable = null;
            copy.idempotentRepository = null;
        }
        return copy;
    }

    public @Nullable DataSource getDataSource() {
        return dataSource;
    }

    public void setDataSource(@Nullable DataSource dataSource) {
        this.dataSource = dataSource;
    }

    public @Nullable String getJdbcUrl() {
        return jdbcUrl;
    }

    public void setJdbcUrl(@Nullable String jdbcUrl) {
        this.jdbcUrl = jdbcUrl;
        jdbcUrlListener.accept(jdbcUrl);
    }

    public @Nullable String getUsername() {
        return username;
    }

    public void setUsername(@Nullable String username) {
        this.username = username;
    }

    public @Nullable String getPassword() {
        return password;
    }

    public void setPassword(@Nullable String password) {
        this.password = password;
    }

    public @Nullable String getCheckpointFile() {
        return checkpointFile;
    }

    public void setCheckpointFile(@Nullable String checkpointFile) {
        this.checkpointFile = checkpointFile;
    }

    public String getCheckpointInterval() {
        return checkpointInterval;
    }

    public void setCheckpointInterval(String checkpointInterval) {
        this.checkpointInterval = checkpointInterval;
    }

    public String getStartFrom() {
        return startFrom;
    }

    public void setStartFrom(String startFrom) {
        this.startFrom = startFrom;
    }

    public @Nullable String getOperations() {
        return operations;
    }

    public void setOperations(@Nullable String operations) {
        this.operations = operations;
    }

    public boolean isSplitUpdates() {
        return splitUpdates;
    }

    public void setSplitUpdates(boolean splitUpdates) {
        this.splitUpdates = splitUpdates;
    }

    public BodyFormat getBodyFormat() {
        return bodyFormat;
    }

    public void setBodyFormat(BodyFormat bodyFormat) {
        this.bodyFormat = bodyFormat;
    }

    public int getMaxMessagesPerPoll() {
        return maxMessagesPerPoll;
    }

    public void setMaxMessagesPerPoll(int maxMessagesPerPoll) {
        this.maxMessagesPerPoll = maxMessagesPerPoll;
    }

    public @Nullable IdempotentRepository getIdempotentRepository() {
        return idempotentRepository;
    }

    public void setIdempotentRepository(@Nullable IdempotentRepository idempotentRepository) {
        this.idempotentRepository = idempotentRepository;
    }

    public @Nullable String getCheckpointTable() {
        return checkpointTable;
    }

    public void setCheckpointTable(@Nullable String checkpointTable) {
        this.checkpointTable = checkpointTable;
    }

    public @Nullable DataSource getCheckpointDataSource() {
        return checkpointDataSource;
    }

    public void setCheckpointDataSource(@Nullable DataSource checkpointDataSource) {
        this.checkpointDataSource = checkpointDataSource;
    }

    public boolean isTransacted() {
        return transacted;
    }

    public void setTransacted(boolean transacted) {
        this.transacted = transacted;
    }

    public @Nullable String getCheckpointName() {
        return checkpointName;
    }

    public void setCheckpointName(@Nullable String checkpointName) {
        this.checkpointName = checkpointName;
    }

    public GapPolicy getOnGap() {
        return onGap;
    }

    public void setOnGap(GapPolicy onGap) {
        this.onGap = onGap;
    }

    public @Nullable String getStopAt() {
        return stopAt;
    }

    public void setStopAt(@Nullable String stopAt) {
        this.stopAt = stopAt;
    }

    public @Nullable String getCaptureInstances() {
        return captureInstances;
    }

    public void setCaptureInstances(@Nullable String captureInstances) {
        this.captureInstances = captureInstances;
    }

    public boolean isManageCaptureInstances() {
        return manageCaptureInstances;
    }

    public void setManageCaptureInstances(boolean manageCaptureInstances) {
        this.manageCaptureInstances = manageCaptureInstances;
    }

    public @Nullable String getExcludeColumns() {
        return excludeColumns;
    }

    public void setExcludeColumns(@Nullable String excludeColumns) {
        this.excludeColumns = excludeColumns;
    }

    public @Nullable String getExcludeTables() {
        return excludeTables;
    }

    public void setExcludeTables(@Nullable String excludeTables) {
        this.excludeTables = excludeTables;
    }

    public boolean isNetChanges() {
        return netChanges;
    }

    public void setNetChanges(boolean netChanges) {
        this.netChanges = netChanges;
    }

    public boolean isSnapshotMarkers() {
        return snapshotMarkers;
    }

    public void setSnapshotMarkers(boolean snapshotMarkers) {
        this.snapshotMarkers = snapshotMarkers;
    }

    public @Nullable String getServerTimeZone() {
        return serverTimeZone;
    }

    public void setServerTimeZone(@Nullable String serverTimeZone) {
        this.serverTimeZone = serverTimeZone;
    }

    public GroupBy getGroupBy() {
        return groupBy;
    }

    public void setGroupBy(GroupBy groupBy) {
        this.groupBy = groupBy;
    }

    public int getConcurrency() {
        return concurrency;
    }

    public void setConcurrency(int concurrency) {
        this.concurrency = concurrency;
    }

    public @Nullable String getPartitionBy() {
        return partitionBy;
    }

    public void setPartitionBy(@Nullable String partitionBy) {
        this.partitionBy = partitionBy;
    }

    public CaptureMethod getCaptureMethod() {
        return captureMethod;
    }

    public void setCaptureMethod(CaptureMethod captureMethod) {
        this.captureMethod = captureMethod;
    }

    public String getTopicPrefix() {
        return topicPrefix;
    }

    public void setTopicPrefix(String topicPrefix) {
        this.topicPrefix = topicPrefix;
    }

    public DecimalHandlingMode getDecimalHandlingMode() {
        return decimalHandlingMode;
    }

    public void setDecimalHandlingMode(DecimalHandlingMode decimalHandlingMode) {
        this.decimalHandlingMode = decimalHandlingMode;
    }

    public TimePrecisionMode getTimePrecisionMode() {
        return timePrecisionMode;
    }

    public void setTimePrecisionMode(TimePrecisionMode timePrecisionMode) {
        this.timePrecisionMode = timePrecisionMode;
    }

    public int getSnapshotConcurrency() {
        return snapshotConcurrency;
    }

    public void setSnapshotConcurrency(int snapshotConcurrency) {
        this.snapshotConcurrency = snapshotConcurrency;
    }
}
