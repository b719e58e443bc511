package io.github.mssqlcdc;

import org.apache.camel.Exchange;
import org.apache.camel.spi.Metadata;

/** The names of the headers. */
public final class MssqlCdcConstants {
    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "INSERT, UPDATE, DELETE or SNAPSHOT; with splitUpdates, UPDATE_BEFORE and UPDATE_AFTER; and"
                    + " the markers SNAPSHOT_BEGIN and SNAPSHOT_END.")
    public static final String OPERATION = "CamelMssqlCdcOperation";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The LSN of the commit, as 20 lower-case hex digits.")
    public static final String LSN = "CamelMssqlCdcLsn";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The sequence value of the change in its transaction, as 20 lower-case hex digits.")
    public static final String SEQ_VAL = "CamelMssqlCdcSeqVal";

    @Metadata(
            label = "consumer",
            javaType = "Long",
            description = "The version under Change Tracking, or the rowversion, in place of the LSN.")
    public static final String VERSION = "CamelMssqlCdcVersion";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "Unique, the same on redelivery and, per key, sorted as text in delivery order.")
    public static final String EVENT_ID = "CamelMssqlCdcEventId";

    @Metadata(label = "consumer", javaType = "String", description = "The name of the database.")
    public static final String DATABASE = "CamelMssqlCdcDatabase";

    @Metadata(label = "consumer", javaType = "String", description = "The schema of the table.")
    public static final String SCHEMA = "CamelMssqlCdcSchema";

    @Metadata(label = "consumer", javaType = "String", description = "The name of the table.")
    public static final String TABLE = "CamelMssqlCdcTable";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The capture instance that the change was read from.")
    public static final String CAPTURE_INSTANCE = "CamelMssqlCdcCaptureInstance";

    @Metadata(
            label = "consumer",
            javaType = "java.util.Map",
            description = "The key columns and their values. Absent for a table without a key.")
    public static final String KEY = "CamelMssqlCdcKey";

    @Metadata(
            label = "consumer",
            javaType = "java.util.Map",
            description = "The partitionBy columns and their values, if the table has them.")
    public static final String PARTITION = "CamelMssqlCdcPartition";

    @Metadata(
            label = "consumer",
            javaType = "java.util.List",
            description = "A Column for each: name, sqlType, nullable and masked.")
    public static final String COLUMNS = "CamelMssqlCdcColumns";

    @Metadata(label = "consumer", javaType = "java.util.Map", description = "The row before an UPDATE.")
    public static final String BEFORE = "CamelMssqlCdcBefore";

    @Metadata(
            label = "consumer",
            javaType = "java.util.List",
            description = "The names of the columns that an update changed.")
    public static final String CHANGED_COLUMNS = "CamelMssqlCdcChangedColumns";

    @Metadata(label = "consumer", javaType = "java.time.Instant", description = "When the transaction committed.")
    public static final String COMMIT_TIME = "CamelMssqlCdcCommitTime";

    @Metadata(
            label = "consumer",
            javaType = "Boolean",
            description = "True on the last delivered change of its transaction.")
    public static final String LAST_IN_TRANSACTION = "CamelMssqlCdcLastInTransaction";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "In Debezium's format, the topic: prefix.database.schema.table.")
    public static final String TOPIC = "CamelMssqlCdcTopic";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "In Debezium's format, the record's key as JSON. Absent for a table without a key.")
    public static final String RECORD_KEY = "CamelMssqlCdcRecordKey";

    @Metadata(label = "consumer", javaType = "long", description = "The commit time in milliseconds since 1970.")
    public static final String MESSAGE_TIMESTAMP = Exchange.MESSAGE_TIMESTAMP;

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The operation. JMS, HTTP and Kafka pass on the headers that start with cdc.")
    public static final String CDC_OPERATION = "cdcOperation";

    @Metadata(label = "consumer", javaType = "String", description = "The name of the database.")
    public static final String CDC_DATABASE = "cdcDatabase";

    @Metadata(label = "consumer", javaType = "String", description = "The schema of the table.")
    public static final String CDC_SCHEMA = "cdcSchema";

    @Metadata(label = "consumer", javaType = "String", description = "The name of the table.")
    public static final String CDC_TABLE = "cdcTable";

    @Metadata(label = "consumer", javaType = "String", description = "The LSN of the commit.")
    public static final String CDC_LSN = "cdcLsn";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "The version under Change Tracking, or the rowversion, in place of cdcLsn.")
    public static final String CDC_VERSION = "cdcVersion";

    @Metadata(label = "consumer", javaType = "String", description = "The event id.")
    public static final String CDC_EVENT_ID = "cdcEventId";

    private MssqlCdcConstants() {}
}
