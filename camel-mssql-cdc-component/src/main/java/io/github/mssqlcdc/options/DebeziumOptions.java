package io.github.mssqlcdc.options;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What to write in place of an option of camel-debezium, or of a property of Debezium's connector. */
public final class DebeziumOptions {
    // By the start of the name, in lower case and without dots or hyphens. The first that matches counts.
    private static final Map<String, String> OURS = new LinkedHashMap<>();

    static {
        put("Use username.", "databaseuser");
        put("Use password.", "databasepassword");
        put(
                "Use jdbcUrl or dataSource.",
                "databasehostname databaseport databaseinstance databasename databasedbname databaseencrypt driver");
        put("Put the tables into the URI's path.", "tableincludelist schemaincludelist");
        put("Use excludeTables.", "tableexcludelist schemaexcludelist");
        put("Use excludeColumns.", "columnexcludelist columnincludelist");
        put("Use checkpointInterval.", "offsetflush offsetcommit");
        put("Use checkpointFile, checkpointTable or idempotentRepository.", "offsetstorage");
        put("Use startFrom, onGap or stopAt.", "snapshotmode");
        put("Call the operation snapshotAgain.", "signal incrementalsnapshot");
        put("Use operations, which lists the operations to keep.", "skippedoperations");
        put("Use delay.", "pollintervalms");
        put(
                "Use maxMessagesPerPoll.",
                "maxbatchsize maxqueuesize snapshotfetchsize streamingfetchsize maxiterationtransactions");
        put("Use groupBy=transaction, or the header CamelMssqlCdcLastInTransaction.", "providetransactionmetadata");
        put(
                "Use bodyFormat=debezium or debeziumWithSchema.",
                "keyconverter valueconverter internalkeyconverter internalvalueconverter");
        put("Use topicPrefix.", "topicprefix");
        put("Use decimalHandlingMode.", "decimalhandlingmode");
        put("Use timePrecisionMode.", "timeprecisionmode");
        put("Send a tombstone from the route, as the Kafka example does.", "tombstonesondelete");
        put(
                "It is not needed.",
                "schemahistory heartbeat snapshotisolationmode snapshotlock includeschemachanges connectorclass tasksmax errorsmaxretries");
        put(
                "It has no counterpart.",
                "messagekeycolumns snapshotselectstatementoverrides converters transforms binaryhandlingmode additionalproperties");
    }

    private DebeziumOptions() {}

    private static void put(String advice, String names) {
        Pattern.compile(" ").splitAsStream(names).forEach(name -> OURS.put(name, advice));
    }

    /** Empty if the name is none of Debezium's. */
    public static Optional<String> advice(String name) {
        String letters = name.replaceAll("[.-]", "").toLowerCase(Locale.ROOT);
        String bare = letters.replaceFirst("^additionalproperties", "");
        return Stream.of(bare, letters)
                .flatMap(spelling -> OURS.entrySet().stream().filter(option -> spelling.startsWith(option.getKey())))
                .findFirst()
                .map(option -> name + " is an option of Debezium. " + option.getValue());
    }
}
