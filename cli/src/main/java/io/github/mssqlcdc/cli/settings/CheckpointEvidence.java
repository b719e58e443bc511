package io.github.mssqlcdc.cli.settings;

import io.github.mssqlcdc.CaptureMethod;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.DeliveredColumns;
import io.github.mssqlcdc.checkpoint.ExcludedColumn;
import io.github.mssqlcdc.checkpoint.TableState;
import io.github.mssqlcdc.options.ColumnName;
import io.github.mssqlcdc.options.Names;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.source.Catalog;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a run with what a checkpoint shows of earlier runs. A checkpoint knows tables and columns by id, so a rename hides nothing. */
final class CheckpointEvidence {
    private final Checkpoint checkpoint;
    private final PlannedRun run;
    private final Map<Integer, TableState> followed;
    private final Map<String, ColumnName> exclusions;

    CheckpointEvidence(Checkpoint checkpoint, PlannedRun run) {
        this.checkpoint = checkpoint;
        this.run = run;
        this.followed = checkpoint.tables().stream()
                .filter(table -> table.membership() != TableState.Membership.LEFT)
                .collect(Collectors.toMap(TableState::id, table -> table));
        // A checkpoint stores an entry in lower case.
        this.exclusions = run.settings().excludedColumns().stream()
                .collect(Collectors.toMap(
                        entry -> entry.toString().toLowerCase(Locale.ROOT), entry -> entry, (one, same) -> one));
    }

    /** What a run that goes on from this checkpoint would harm. */
    Stream<Wording> harms() {
        return Stream.of(exposedColumns(), erasedColumns(), ofSharedTables(this::otherInstance), abandonedTables())
                .flatMap(harms -> harms);
    }

    boolean sharesTables() {
        return run.capturedTables().stream().anyMatch(table -> followed.containsKey(table.id()));
    }

    /** By the table's present name, or by its name before a rename. */
    boolean follows(TableName table) {
        return followed.values().stream().anyMatch(known -> known.name().matches(table.toString()))
                || ofSharedTables((known, now) -> Stream.of(now.schema().table()))
                        .anyMatch(table::equals);
    }

    /** Whether a column of a followed table stays as it is: delivered before, or still not captured. */
    boolean isUnchanged(ColumnName column) {
        return ofSharedTables((known, now) -> Stream.of(now.schema().table().equals(column.table())
                        && (known.columns() == null
                                || known.columns().hadNameOf(DeliveredColumns.code(column.column(), ""))
                                || now.uncapturedColumns().contains(column.column()))))
                .anyMatch(unchanged -> unchanged);
    }

    private <T> Stream<T> ofSharedTables(BiFunction<TableState, CaptureInstance, Stream<T>> comparison) {
        return run.capturedTables().stream()
                .flatMap(table -> Stream.ofNullable(followed.get(table.id()))
                        .flatMap(known -> comparison.apply(known, table.newest())));
    }

    /** A column that is missing although its entry is still there has been dropped. */
    Stream<Wording> exposedColumns() {
        return ofSharedTables((known, now) -> known.excluded().stream()
                .filter(column -> !hasId(now.excludedColumns(), column)
                        && !exclusions.containsKey(column.name().textOr("")))
                .map(column -> Harm.copies("The column " + column.name().textOr("") + " of "
                        + now.schema().table())));
    }

    /** The replica clears a column once it is excluded. */
    Stream<Wording> erasedColumns() {
        return ofSharedTables(this::erasedColumns);
    }

    private Stream<Wording> erasedColumns(TableState known, CaptureInstance now) {
        DeliveredColumns delivered = known.columns();
        return now.excludedColumns().stream()
                .filter(column -> !hasId(known.excluded(), column)
                        && known.excluded().stream().noneMatch(old -> old.name().equals(column.name())))
                .flatMap(
                        column -> Stream.ofNullable(exclusions.get(column.name().textOr(""))))
                .filter(entry -> delivered != null && delivered.hadNameOf(DeliveredColumns.code(entry.column(), "")))
                .map(entry -> Harm.erases(new ColumnName(now.schema().table(), entry.column())));
    }

    private static boolean hasId(List<ExcludedColumn> columns, ExcludedColumn wanted) {
        return columns.stream().anyMatch(column -> column.id() == wanted.id());
    }

    private Stream<Wording> otherInstance(TableState known, CaptureInstance now) {
        return run.settings().pinnedInstances().stream()
                .filter(pin -> pin.equalsIgnoreCase(now.schema().captureInstance())
                        && !known.instance().matches(now.identity())
                        && known.columns() != null
                        && !known.columns().isSameAs(now.columns()))
                .limit(1)
                .map(pin -> Wording.of(
                        "%s would be read from the capture instance %s, which has other columns.",
                        now.schema().table(), pin));
    }

    /** A table that the run still asks for under its old name has been renamed. The settings are not the cause of that. */
    private Stream<Wording> abandonedTables() {
        Catalog catalog = run.source().catalog();
        TableList wanted = run.settings().tables();
        Set<Integer> chosen = catalog.tables().stream().map(Catalog.Table::id).collect(Collectors.toSet());
        return followed.values().stream()
                .filter(table -> catalog.others().contains(table.id()) && !chosen.contains(table.id()))
                .map(table -> Names.oneTable("tables", table.name().textOr("")))
                .filter(name -> !wanted.takes(name) || differsOnlyInCase(name))
                .map(TableName::toString)
                .sorted()
                .map(name -> Wording.of("%s would no longer be followed.", name));
    }

    /** Under a collation that tells case apart, the run then names another table. */
    private boolean differsOnlyInCase(TableName name) {
        return run.tables().noneMatch(name::equals) && run.tables().anyMatch(other -> TableList.isSame(other, name));
    }

    /** The tables that a wildcard of the run takes, and that the earlier runs must have left out. */
    Stream<Wording> exposedTables(Predicate<TableName> among) {
        boolean listForgotten = !run.settings().has("tables")
                && followed.values().stream().allMatch(table -> table.membership() == TableState.Membership.NAMED);
        Set<String> names =
                followed.values().stream().map(table -> table.name().textOr("")).collect(Collectors.toSet());
        return run.only(among).capturedTables().stream()
                .filter(table ->
                        table.byWildcard() && !followed.containsKey(table.id()) && !names.contains(table.name()))
                .filter(table -> listForgotten || wasCapturedBefore(table))
                .map(table -> Harm.copies(table.name()));
    }

    /** Nothing shows since when a table has had its rowversion column. */
    private boolean wasCapturedBefore(Catalog.Table table) {
        return !checkpoint.identity().method().equals(CaptureMethod.ROWVERSION.name())
                && table.instances().stream()
                        .map(CaptureInstance::lowWater)
                        // The position of another method of capture cannot be compared.
                        .anyMatch(start -> start.getClass().isInstance(checkpoint.position())
                                && checkpoint.position().isAfter(start));
    }
}
