package io.github.mssqlcdc;

import org.apache.camel.Exchange;
import org.apache.camel.spi.Metadata;

/** The names of the headers that the consumer sets. The manual describes each header in docs/options.md. */
public final class MssqlCdcConstants {
    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The kind of change: INSERT, UPDATE, DELETE or SNAPSHOT. With splitUpdates, an update"
                    + " arrives as UPDATE_BEFORE and UPDATE_AFTER. A snapshot marker has the value"
                    + " SNAPSHOT_BEGIN or SNAPSHOT_END.")
    public static final String OPERATION = "CamelMssqlCdcOperation";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The log sequence number (LSN) of the commit, as 20 lower-case hexadecimal digits.")
    public static final String LSN = "CamelMssqlCdcLsn";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The sequence value that orders the change within its transaction, as 20 lower-case"
                    + " hexadecimal digits.")
    public static final String SEQ_VAL = "CamelMssqlCdcSeqVal";

    @Metadata(
            label = "consumer",
            javaType = "Long",
            description = "The Change Tracking version, or the rowversion of the row. These two capture methods set"
                    + " this header instead of the LSN.")
    public static final String VERSION = "CamelMssqlCdcVersion";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The unique id of the change. A change that is delivered again has the same id. The ids"
                    + " of one key, sorted as text, are in the order of delivery.")
    public static final String EVENT_ID = "CamelMssqlCdcEventId";

    @Metadata(label = "consumer", javaType = "String", description = "The name of the source database.")
    public static final String DATABASE = "CamelMssqlCdcDatabase";

    @Metadata(label = "consumer", javaType = "String", description = "The schema of the source table.")
    public static final String SCHEMA = "CamelMssqlCdcSchema";

    @Metadata(label = "consumer", javaType = "String", description = "The name of the source table.")
    public static final String TABLE = "CamelMssqlCdcTable";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The capture instance that the change was read from.")
    public static final String CAPTURE_INSTANCE = "CamelMssqlCdcCaptureInstance";

    @Metadata(
            label = "consumer",
            javaType = "java.util.Map",
            description =
                    "The names and values of the row's key columns. The header is absent if the table has no" + " key.")
    public static final String KEY = "CamelMssqlCdcKey";

    @Metadata(
            label = "consumer",
            javaType = "java.util.Map",
            description = "The names and values of the partitionBy columns. The header is absent if the table lacks"
                    + " any of these columns.")
    public static final String PARTITION = "CamelMssqlCdcPartition";

    @Metadata(
            label = "consumer",
            javaType = "java.util.List",
            description = "The delivered columns, as a list of Column objects. Each Column has the properties name,"
                    + " sqlType, nullable and masked.")
    public static final String COLUMNS = "CamelMssqlCdcColumns";

    @Metadata(label = "consumer", javaType = "java.util.Map", description = "The row as it was before an UPDATE.")
    public static final String BEFORE = "CamelMssqlCdcBefore";

    @Metadata(
            label = "consumer",
            javaType = "java.util.List",
            description = "The names of the columns that an update changed.")
    public static final String CHANGED_COLUMNS = "CamelMssqlCdcChangedColumns";

    @Metadata(
            label = "consumer",
            javaType = "java.time.Instant",
            description = "The time at which the transaction committed.")
    public static final String COMMIT_TIME = "CamelMssqlCdcCommitTime";

    @Metadata(
            label = "consumer",
            javaType = "Boolean",
            description = "The value is true if this change is the last change that the consumer delivers from its"
                    + " transaction.")
    public static final String LAST_IN_TRANSACTION = "CamelMssqlCdcLastInTransaction";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The name of the topic, as prefix.database.schema.table. Only Debezium's format sets this"
                    + " header.")
    public static final String TOPIC = "CamelMssqlCdcTopic";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The key of the record, as JSON. Only Debezium's format sets this header. The header is"
                    + " absent if the table has no key.")
    public static final String RECORD_KEY = "CamelMssqlCdcRecordKey";

    @Metadata(
            label = "consumer",
            javaType = "long",
            description = "The commit time, in milliseconds since the start of 1970 in UTC.")
    public static final String MESSAGE_TIMESTAMP = Exchange.MESSAGE_TIMESTAMP;

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "A copy of CamelMssqlCdcOperation. JMS, HTTP and Kafka drop the headers that start with"
                    + " Camel, but pass on the headers that start with cdc.")
    public static final String CDC_OPERATION = "cdcOperation";

    @Metadata(label = "consumer", javaType = "String", description = "A copy of CamelMssqlCdcDatabase.")
    public static final String CDC_DATABASE = "cdcDatabase";

    @Metadata(label = "consumer", javaType = "String", description = "A copy of CamelMssqlCdcSchema.")
    public static final String CDC_SCHEMA = "cdcSchema";

    @Metadata(label = "consumer", javaType = "String", description = "A copy of CamelMssqlCdcTable.")
    public static final String CDC_TABLE = "cdcTable";

    @Metadata(label = "consumer", javaType = "String", description = "A copy of CamelMssqlCdcLsn.")
    public static final String CDC_LSN = "cdcLsn";

    @Metadata(label = "consumer", javaType = "String", description = "A copy of CamelMssqlCdcVersion, as text.")
    public static final String CDC_VERSION = "cdcVersion";

    @Metadata(label = "consumer", javaType = "String", description = "A copy of CamelMssqlCdcEventId.")
    public static final String CDC_EVENT_ID = "cdcEventId";

    private MssqlCdcConstants() {}
}
