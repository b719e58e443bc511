package io.github.mssqlcdc.cli.settings;

import io.github.mssqlcdc.CaptureMethod;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.options.ColumnName;
import io.github.mssqlcdc.options.OptionValues;
import io.github.mssqlcdc.source.StartPoint;
import java.util.List;
import java.util.stream.Stream;

/** Compares a run with the remembered settings of its job. Each method says what a change of one option would harm. */
record SettingsChange(Settings before, PlannedRun run) {
    private Settings after() {
        return run.settings();
    }

    private static Stream<Wording> when(boolean harmful, Wording harm) {
        return harmful ? Stream.of(harm) : Stream.empty();
    }

    private boolean turnsOff(String option) {
        return before.isOn(option) && !after().isOn(option);
    }

    /** The checkpoint tells which of the present tables would be left, because it knows them through a rename. */
    Stream<Wording> ofTables() {
        return Stream.concat(
                ofOmittedTables(),
                before.tables()
                        .wildcardsBeyond(after().tables())
                        .map(wildcard -> Wording.of("New tables under %s would no longer be followed.", wildcard)));
    }

    /** A table list that is forgotten does not count as adding tables. */
    Stream<Wording> ofOmittedTables() {
        return when(
                !after().has("tables") && !before.tables().wanted().everything(),
                Wording.of("This run names no table, so every table would be copied. To add all tables, give '*'."));
    }

    /** A table that the run names is added on purpose. */
    Stream<Wording> ofExcludeTables() {
        TableList earlier = before.tables();
        TableList now = after().tables();
        return Stream.concat(
                        Stream.concat(earlier.excluded().tables().stream(), run.tables())
                                .filter(table -> earlier.excludes(table) && now.takes(table) && !now.names(table)),
                        earlier.excluded().schemas().stream()
                                .filter(now::takesNewTablesOf)
                                .map(schema -> schema + ".*"))
                .map(Harm::copies);
    }

    Stream<Wording> ofExcludeColumns() {
        return before.excludedColumns().stream()
                .filter(entry -> !staysExcluded(entry))
                .map(entry -> Wording.of(
                        "The column %s would no longer be excluded%s.",
                        entry, entry.table() == null ? " from every table" : ""));
    }

    /** For the settings of another job. A running wildcard takes a new table without any comparison. */
    Stream<Wording> ofColumnsUnderWildcards() {
        TableList theirs = before.tables();
        TableList ours = after().tables();
        return before.excludedColumns().stream()
                .filter(entry -> entry.table() == null
                        ? ours.sharesWildcardWith(theirs)
                        : ours.takes(entry.table())
                                && run.tables().noneMatch(table -> Settings.appliesTo(entry, table)))
                .filter(entry -> !staysExcluded(entry))
                .map(entry ->
                        Wording.of("A wildcard would copy the column %s once a new table has that column.", entry));
    }

    /** For the settings of another job that writes the same rows. */
    Stream<Wording> ofErasedColumns() {
        return run.tables()
                .filter(before.tables()::takes)
                .flatMap(table -> run.excludedColumnsOf(table)
                        .filter(column -> !before.excludes(table, column))
                        .map(column -> Harm.erases(new ColumnName(table, column))));
    }

    private boolean staysExcluded(ColumnName entry) {
        List<ColumnName> alike = after().excludedColumns().stream()
                .filter(other -> other.column().equalsIgnoreCase(entry.column()))
                .toList();
        if (entry.table() != null) {
            return alike.stream().anyMatch(other -> Settings.appliesTo(other, entry.table()));
        }
        // Without a wildcard, naming the column in each table that has it means the same as the bare name.
        return alike.stream().anyMatch(other -> other.table() == null)
                || (!alike.isEmpty()
                        && !after().tables().wanted().hasWildcard()
                        && run.columnsMatching(entry, table -> true).findAny().isEmpty());
    }

    Stream<Wording> ofSoftDelete() {
        return when(turnsOff("softDelete"), Harm.ERASES_KEPT_ROWS);
    }

    Stream<Wording> ofHistory() {
        return when(turnsOff("history"), Wording.of("The history would no longer be written."));
    }

    Stream<Wording> ofDatabaseColumn() {
        return when(
                !before.databaseColumn().equals(after().databaseColumn()),
                Wording.of("With another {databaseColumn}, the keys would no longer match the replica's rows."));
    }

    Stream<Wording> ofSchema() {
        return when(
                !before.schema().equals(after().schema()),
                Wording.of("With another {schema}, the tables that were written so far would go stale."));
    }

    Stream<Wording> ofCaptureInstances() {
        List<String> pinned = after().pinnedInstances();
        return before.pinnedInstances().stream()
                .filter(instance -> pinned.stream().noneMatch(instance::equalsIgnoreCase))
                .map(instance -> Wording.of(
                        "The capture instance %s would no longer be pinned, and another instance can have other columns.",
                        instance));
    }

    Stream<Wording> ofManageCaptureInstances() {
        return when(
                turnsOff("manageCaptureInstances"),
                Wording.of("Without {manageCaptureInstances=true}, new tables and columns would not be captured."));
    }

    Stream<Wording> ofCaptureMethod() {
        return when(
                method(before) != method(after()),
                Wording.of("Another {captureMethod} cannot go on from the job's checkpoint."));
    }

    private static CaptureMethod method(Settings settings) {
        return settings.has("captureMethod")
                ? OptionValues.choice("captureMethod", settings.text("captureMethod"), CaptureMethod.values())
                : CaptureMethod.CDC;
    }

    /** Once there is a checkpoint, the start point still decides which tables get a snapshot later. */
    Stream<Wording> ofStartFrom() {
        StartPoint earlier = start(before);
        StartPoint now = start(after());
        return when(
                now != earlier && (now == StartPoint.Named.LATEST || earlier == StartPoint.Named.SNAPSHOT),
                Wording.of(
                        "With {startFrom=%s}, the replica would lack old rows or values when a table or a column is added.",
                        after().text("startFrom")));
    }

    /** An LSN or a time takes later snapshots as the default does. */
    private static StartPoint start(Settings settings) {
        return OptionValues.startPoint(settings.text("startFrom"), (point, keywords) -> StartPoint.Named.SNAPSHOT);
    }
}
