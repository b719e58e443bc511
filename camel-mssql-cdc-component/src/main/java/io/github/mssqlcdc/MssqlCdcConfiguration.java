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

/**
 * The options of an mssql-cdc endpoint. On the component, they are the defaults of all endpoints. The manual describes
 * each option in docs/options.md.
 */
@UriParams
public final class MssqlCdcConfiguration implements Cloneable {
    static final int DEFAULT_PAGE = 5000;

    @UriParam(
            label = "common",
            description = "The DataSource of the source database. The consumer keeps one connection open while it"
                    + " runs. If the registry holds exactly one DataSource, you can omit this option.")
    @Metadata(autowired = true)
    private @Nullable DataSource dataSource;

    @UriParam(
            label = "common",
            secret = true,
            description = "The JDBC URL of the source database, such as"
                    + " jdbc:sqlserver://host:1433;databaseName=shop. Use this option instead of dataSource. The"
                    + " consumer does not change the URL's TLS settings.")
    private @Nullable String jdbcUrl;

    @UriParam(label = "security", secret = true, description = "The login that the consumer uses with jdbcUrl.")
    private @Nullable String username;

    @UriParam(
            label = "security",
            secret = true,
            description = "The password that the consumer uses with jdbcUrl. In a URI, write it as RAW(...).")
    private @Nullable String password;

    @UriParam(
            label = "checkpoint",
            description = "The file that stores the checkpoint. Put the file on a disk that keeps its data when the"
                    + " process or its container ends.")
    private @Nullable String checkpointFile;

    @UriParam(
            label = "checkpoint",
            defaultValue = "1s",
            description = "The time between two saves of the checkpoint. With 0, the consumer saves after every"
                    + " change. The consumer always saves at a clean stop.")
    private String checkpointInterval = "1s";

    @UriParam(
            label = "consumer",
            defaultValue = "snapshot",
            description = "Sets where the consumer begins when it has no checkpoint. With snapshot, it copies the"
                    + " tables and delivers all later changes. With earliest, it begins at the oldest change"
                    + " that the server holds. With latest, it begins at the next change. With an LSN or an ISO"
                    + " instant, it begins at the first commit at or after that point. With an event id or"
                    + " lsn:seqval, it begins after that change. Change Tracking and rowversion take a version"
                    + " instead of an LSN.")
    private String startFrom = "snapshot";

    @UriParam(
            label = "consumer",
            description = "The operations to deliver, as a comma-separated list of insert, update and delete. By"
                    + " default, the consumer delivers all three. An update of a key counts as a delete and an"
                    + " insert. An update of a unique column can count in the same way.")
    private @Nullable String operations;

    @UriParam(
            label = "consumer",
            defaultValue = "false",
            description = "Delivers each update as two Exchanges: first UPDATE_BEFORE with the old row, then"
                    + " UPDATE_AFTER with the new row.")
    private boolean splitUpdates;

    @UriParam(
            label = "consumer",
            enums = "map,json,debezium,debeziumWithSchema",
            defaultValue = "map",
            description = "Sets the format of the body. With map, the body is the row as a Map. With json, the body"
                    + " is the envelope: JSON text with the row and the values of the headers. With debezium,"
                    + " the body is Debezium's JSON. With debeziumWithSchema, that JSON also holds its schema.")
    private BodyFormat bodyFormat = BodyFormat.MAP;

    @UriParam(
            label = "consumer,debezium",
            defaultValue = "mssql",
            description = "The first part of the topic names and schema names. This option applies only to"
                    + " Debezium's format.")
    private String topicPrefix = "mssql";

    @UriParam(
            label = "consumer,debezium",
            enums = "precise,string",
            defaultValue = "precise",
            description = "Sets how Debezium's format writes decimals. With precise, a decimal is its unscaled"
                    + " value in base64. With string, a decimal is its digits as text.")
    private DecimalHandlingMode decimalHandlingMode = DecimalHandlingMode.PRECISE;

    @UriParam(
            label = "consumer,debezium",
            enums = "adaptive,isostring,isoLocal",
            defaultValue = "adaptive",
            description = "Sets how Debezium's format writes dates and times. With adaptive, they are numbers. With"
                    + " isostring, they are ISO text that ends in Z. With isoLocal, they are ISO text in the"
                    + " form that Flink reads.")
    private TimePrecisionMode timePrecisionMode = TimePrecisionMode.ADAPTIVE;

    @UriParam(
            label = "consumer",
            defaultValue = "5000",
            description = "Limits how many changes one poll delivers, and how many rows one statement reads. A"
                    + " statement reads fewer rows if the rows are large. With 0, a poll has no limit, and"
                    + " statements keep their default size. The default size is 5000 rows. It can grow to 20000"
                    + " rows if the server is distant, or if a snapshot uses several connections. Any value"
                    + " other than 0 or 5000 is a fixed limit.")
    private int maxMessagesPerPoll = DEFAULT_PAGE;

    @UriParam(
            label = "checkpoint",
            description = "An IdempotentRepository that stores the checkpoint. The repository must keep its keys"
                    + " across restarts. You must name the repository, because it is never autowired. The"
                    + " consumer never stops or clears the repository.")
    private @Nullable IdempotentRepository idempotentRepository;

    @UriParam(
            label = "checkpoint",
            description = "The table that stores the checkpoint. The consumer creates the table if it is missing."
                    + " In a route, you must also set checkpointName.")
    private @Nullable String checkpointTable;

    @UriParam(
            label = "checkpoint",
            description = "The DataSource of the database that holds checkpointTable. The database can be SQL"
                    + " Server, PostgreSQL or DuckDB. By default, the table is in the source database.")
    private @Nullable DataSource checkpointDataSource;

    @UriParam(
            label = "checkpoint",
            defaultValue = "false",
            description = "Runs each Exchange in a transaction on checkpointDataSource, and saves the checkpoint in"
                    + " the same transaction. The route's writes to that DataSource then happen exactly once.")
    private boolean transacted;

    @UriParam(
            label = "checkpoint",
            defaultValue = "default",
            description = "The name under which the checkpoint is stored. Consumers that share a file, a table or a"
                    + " repository need different names. A route that uses checkpointTable must set the name.")
    private @Nullable String checkpointName;

    @UriParam(
            label = "consumer",
            enums = "fail,snapshot,skip",
            defaultValue = "fail",
            description = "Sets what the consumer does at a gap, which means that the server no longer holds the"
                    + " next changes. With fail, the consumer stops delivering. With snapshot, it copies the"
                    + " affected tables again. With skip, it logs the gap and continues without the lost"
                    + " changes.")
    private GapPolicy onGap = GapPolicy.FAIL;

    @UriParam(
            label = "consumer",
            description = "Sets where the consumer ends. The consumer finishes any snapshot, saves its checkpoint"
                    + " and stops its route. With caughtUp, it ends when it has caught up with the captured"
                    + " changes. With an LSN or a version, it ends after that commit. With an ISO instant, it"
                    + " ends after the last commit up to that time. By default, the consumer runs until you stop"
                    + " it.")
    private @Nullable String stopAt;

    @UriParam(
            label = "consumer,advanced",
            description = "The capture instances to read, as a comma-separated list. The consumer stays on these"
                    + " instances, even if their tables get newer instances.")
    private @Nullable String captureInstances;

    @UriParam(
            label = "consumer",
            defaultValue = "false",
            description = "Lets the consumer enable CDC on its tables, and replace a table's capture instance when"
                    + " the columns change. The login must be a member of db_owner.")
    private boolean manageCaptureInstances;

    @UriParam(
            label = "consumer",
            description = "The columns that the consumer never reads from the server, as a comma-separated list."
                    + " Write each name as column, table.column or schema.table.column. You cannot exclude a key"
                    + " column.")
    private @Nullable String excludeColumns;

    @UriParam(
            label = "consumer",
            description = "The tables that a wildcard leaves out, as a comma-separated list. Write the names in the"
                    + " same way as the tables to read.")
    private @Nullable String excludeTables;

    @UriParam(
            label = "consumer",
            defaultValue = "false",
            description = "Delivers only the last change of each key in a page. A page is the set of changes that"
                    + " the consumer reads at one time. A sink that upserts ends with the same rows as without"
                    + " this option.")
    private boolean netChanges;

    @UriParam(
            label = "consumer",
            defaultValue = "false",
            description = "Sends a SNAPSHOT_BEGIN marker before the first snapshot of a table, and a SNAPSHOT_END"
                    + " marker after that snapshot. A marker has an empty row. A snapshot after a gap or on"
                    + " request has markers without this option. The Debezium formats have no markers.")
    private boolean snapshotMarkers;

    @UriParam(
            label = "consumer",
            defaultValue = "1",
            description = "The number of connections that read a snapshot, from 1 to 32. Several connections read"
                    + " different key ranges of a large table, or different small tables, at the same time.")
    private int snapshotConcurrency = 1;

    @UriParam(
            label = "consumer,advanced",
            description = "The time zone of the server, such as Europe/Berlin or W. Europe Standard Time. By"
                    + " default, the consumer asks the server for its time zone.")
    private @Nullable String serverTimeZone;

    @UriParam(
            label = "consumer",
            enums = "change,transaction,batch",
            defaultValue = "change",
            description = "Sets how many changes one Exchange holds. With change, each change has its own Exchange."
                    + " With transaction, an Exchange holds the changes of one transaction. With batch, an"
                    + " Exchange holds the changes that were read together. The body of such a group is a List"
                    + " of envelopes, or a JSON array. A group holds at most maxMessagesPerPoll changes, and at"
                    + " most about 8 MB.")
    private GroupBy groupBy = GroupBy.CHANGE;

    @UriParam(
            label = "consumer",
            defaultValue = "1",
            description = "The number of Exchanges that the route may process at the same time, from 1 to 1000."
                    + " Above 1, only the changes with the same table and key stay in order. You cannot combine"
                    + " a value above 1 with groupBy.")
    private int concurrency = 1;

    @UriParam(
            label = "consumer",
            description = "The columns that keep related changes in order under concurrency, as a comma-separated"
                    + " list. Changes with equal values in these columns stay in order, even across tables. An"
                    + " example is the aggregate id of an outbox table.")
    private @Nullable String partitionBy;

    @UriParam(
            label = "consumer",
            enums = "cdc,changeTracking,rowversion",
            defaultValue = "cdc",
            description = "Sets how the consumer finds the changes. With cdc, it reads Change Data Capture. With"
                    + " changeTracking, it reads Change Tracking. With rowversion, it reads each table's"
                    + " rowversion column, and cannot see deletes.")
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
