package io.github.mssqlcdc.replica.plan;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.replica.spi.ReplicaTable;
import io.github.mssqlcdc.replica.spi.SchemaChange;
import io.github.mssqlcdc.replica.spi.StoredTable;
import io.github.mssqlcdc.replica.spi.TableState;
import io.github.mssqlcdc.replica.spi.TargetReader;
import io.github.mssqlcdc.replica.spi.TargetRules;
import io.github.mssqlcdc.replica.spi.TargetType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what makes a table and its history fit their source. It changes nothing. */
public final class Definitions {
    private static final List<TableFitter.Wanted> OF_VERSION = List.of(
            new TableFitter.Wanted("event_id", TargetType.TEXT, SchemaChange.Role.KEY),
            new TableFitter.Wanted("valid_from", TargetType.INSTANT, SchemaChange.Role.REQUIRED),
            new TableFitter.Wanted("valid_to", TargetType.INSTANT, SchemaChange.Role.VALUE),
            new TableFitter.Wanted("is_current", TargetType.BOOLEAN, SchemaChange.Role.REQUIRED));

    private final TargetReader target;
    private final Names names;
    private final TableSchema source;
    private final Set<Integer> exactKeys;
    private final TableName rowsName;
    private final TableName historyName;
    private final List<TableState> sharers;
    private final @Nullable ColumnLedger ledger;
    private final List<String> withdrawn;
    private final ColumnMatch match;
    // The index in a source row of each column, in the order of the replica's columns.
    private final List<Integer> indexes = new ArrayList<>();
    private final List<SchemaChange> changes = new ArrayList<>();
    private @Nullable StoredTable rows;
    private @Nullable StoredTable history;

    /**
     * The result.
     *
     * @param columns the table's ledger once the changes are made
     * @param lacksValues whether the table or one of its columns has to be created again
     * @param reused the columns of the replica that a new source column takes over
     */
    public record Plan(
            ReplicaTable table, List<SchemaChange> changes, String columns, boolean lacksValues, List<String> reused) {}

    /**
     * Reads the replica's definitions.
     *
     * @param name the source name that the replica has the table under
     * @param state null if the replica knows nothing of the table
     * @param exactKeys the indexes of key columns that must be text, because a value is finer than the replica's times
     */
    public Definitions(
            TargetReader target,
            Names names,
            TableSchema source,
            TableName name,
            @Nullable TableState state,
            Set<Integer> exactKeys) {
        requireUsableKey(source);
        this.target = target;
        this.names = names;
        this.source = source;
        this.exactKeys = exactKeys;
        this.rowsName = names.replica(name);
        this.historyName = names.history(name);
        this.rows = target.describe(rowsName);
        this.history = target.describe(historyName);
        this.ledger = state == null || rows == null ? null : ColumnLedger.of(state);
        this.withdrawn = Stream.ofNullable(ledger)
                .flatMap(known -> known.withdrawn(source, names.layout().softDelete()).stream())
                .map(ColumnLedger.Entry::column)
                .toList();
        this.sharers = TableClaims.sharers(target, names, name, source.database());
        this.match = new ColumnMatch(
                names, source, ledger, rows, to -> sharers.isEmpty() && !has(history, names.inHistory(to)));
        if (names.databaseColumn() != null) {
            indexes.add(ReplicaTable.NOT_IN_SOURCE);
        }
        IntStream.range(0, source.fields().size())
                .filter(i -> source.fields().get(i).id() != 0)
                .forEach(indexes::add);
    }

    /** Throws if the replica could not tell the rows of a table apart. */
    public static void requireUsableKey(TableSchema source) {
        int[] key = source.keyIndexes();
        if (key.length == 0
                || Arrays.stream(key).anyMatch(i -> source.types().get(i).name().equals("sql_variant"))) {
            throw new SetupException(Wording.of(
                    "%s has %s, so the replica could not tell its rows apart. Give the table a primary key of plain columns, and then a new capture instance. Or leave the table out, with {excludeTables}.",
                    source.table(), key.length == 0 ? "no key" : "a sql_variant in its key"));
        }
    }

    /** The table as the next write would make it, but for its history. A column that is still to be renamed has its old name. */
    public ReplicaTable preview() {
        return fit(rowsName, rows, wanted(storedNames(rowsName), i -> TableFitter.Freedom.WIDEN), List.of());
    }

    /** Gives the name that a column has until the planned changes are made. */
    private UnaryOperator<String> storedNames(TableName table) {
        UnaryOperator<String> naming = table.equals(rowsName) ? name -> name : names::inHistory;
        Map<String, String> oldNames = new HashMap<>();
        match.renamed().forEach((from, to) -> oldNames.put(naming.apply(to), naming.apply(from)));
        return name -> oldNames.getOrDefault(name, name);
    }

    /** Call once. Throws if the table cannot be made to fit. */
    public Plan plan() {
        boolean isMissing = rows == null;
        if (!names.layout().history() && has(history, "is_current")) {
            throw new SetupException(Wording.of(
                    "The history in %s would go stale. Set {history=true}, or drop or rename that table.",
                    historyName));
        }
        match.renamed().forEach(this::rename);
        List<TableFitter.Wanted> wanted = wanted(name -> name, i -> freedom(i, TableFitter.Freedom.CONVERT));
        if (rows != null) {
            ObstacleCheck.requireNone(
                    rowsName, rows, name -> withdrawn.contains(name) ? Optional.of(true) : takesNull(wanted, name));
        }
        boolean hasFlag = names.layout().softDelete() || has(rows, ReplicaTable.DELETED);
        ReplicaTable table = fit(
                rowsName,
                rows,
                wanted,
                hasFlag
                        ? List.of(new TableFitter.Wanted(
                                ReplicaTable.DELETED, TargetType.BOOLEAN, SchemaChange.Role.DELETED_FLAG))
                        : List.of());
        ReplicaTable versions = names.layout().history() ? fitHistory(table) : null;
        if (rows != null) {
            correctValues(rows, table, versions);
        }
        return new Plan(
                versions == null ? table : table.withHistory(versions),
                changes,
                nextLedger(table).text(),
                isMissing || match.lacksValues() || hasLostAColumn(),
                match.reused());
    }

    /** Whether someone has dropped the column of soft deletes, or a column of the history. */
    private boolean hasLostAColumn() {
        return ledger != null
                && ((ledger.hasFlag() && !has(rows, ReplicaTable.DELETED))
                        || (names.layout().history()
                                && history != null
                                && ColumnLedger.delivered(source).stream()
                                        .anyMatch(field -> ledger.hasUnrenamed(field)
                                                && !has(history, names.inHistory(match.columnOf(field))))));
    }

    private void rename(String from, String to) {
        changes.add(new SchemaChange.RenameColumn(rowsName, from, to));
        rows = Objects.requireNonNull(rows).renaming(from, to);
        if (history != null && has(history, names.inHistory(from))) {
            changes.add(new SchemaChange.RenameColumn(historyName, names.inHistory(from), names.inHistory(to)));
            history = history.renaming(names.inHistory(from), names.inHistory(to));
        }
    }

    private List<TableFitter.Wanted> wanted(UnaryOperator<String> naming, IntFunction<TableFitter.Freedom> freedom) {
        List<TableFitter.Wanted> wanted = new ArrayList<>();
        for (int index : indexes) {
            if (index == ReplicaTable.NOT_IN_SOURCE) {
                wanted.add(new TableFitter.Wanted(
                        naming.apply(Objects.requireNonNull(names.databaseColumn())),
                        TargetType.TEXT,
                        SchemaChange.Role.KEY));
            } else {
                wanted.add(new TableFitter.Wanted(
                        naming.apply(match.columnOf(source.fields().get(index))),
                        exactKeys.contains(index) ? TargetType.TEXT : sourceType(index),
                        isInKey(index) ? SchemaChange.Role.KEY : SchemaChange.Role.VALUE,
                        freedom.apply(index)));
            }
        }
        return wanted;
    }

    /**
     * A key only widens. A text column that the user has chosen stays text, and so does a column into which another database still writes
     * another type.
     */
    private TableFitter.Freedom freedom(int index, TableFitter.Freedom most) {
        TableSchema.Field field = source.fields().get(index);
        String column = match.columnOf(field);
        StoredTable.Column stored = rows == null ? null : rows.column(column, names.rules());
        boolean isChosenText = !match.isRetyped(field)
                && stored != null
                && stored.type() != null
                && stored.type().kind() == TargetType.Kind.TEXT;
        boolean isContested = sharers.stream()
                .map(ColumnLedger::of)
                .anyMatch(other -> other == null
                        || other.entries().stream()
                                .anyMatch(entry -> entry.column().equals(column)
                                        && !entry.type().equals(field.column().sqlType())));
        return isInKey(index) || isChosenText || isContested ? TableFitter.Freedom.WIDEN : most;
    }

    /** The history's key has the types of the table's key, and a new history must hold the rows that it begins with. */
    private ReplicaTable fitHistory(ReplicaTable table) {
        Map<Integer, TargetType> rowTypes = table.columns().stream()
                .collect(Collectors.toMap(ReplicaTable.Column::index, ReplicaTable.Column::type));
        List<TableFitter.Wanted> wanted = wanted(
                names::inHistory,
                i -> match.isRetyped(source.fields().get(i)) || ledger == null
                        ? freedom(i, TableFitter.Freedom.CONVERT_OR_ROUND)
                        : TableFitter.Freedom.WIDEN);
        for (int i = 0; i < wanted.size(); i++) {
            TableFitter.Wanted column = wanted.get(i);
            if (history == null || column.role() == SchemaChange.Role.KEY) {
                wanted.set(
                        i,
                        new TableFitter.Wanted(
                                column.name(), Objects.requireNonNull(rowTypes.get(indexes.get(i))), column.role()));
            }
        }
        return fit(historyName, history, wanted, OF_VERSION);
    }

    /** @param more the columns that the source does not have, after the others */
    private ReplicaTable fit(
            TableName name,
            @Nullable StoredTable present,
            List<TableFitter.Wanted> wanted,
            List<TableFitter.Wanted> more) {
        List<TableFitter.Wanted> all =
                Stream.concat(wanted.stream(), more.stream()).toList();
        requireDistinctNames(name, all);
        List<Integer> keyPlaces = IntStream.concat(
                        IntStream.of(ReplicaTable.NOT_IN_SOURCE), Arrays.stream(source.keyIndexes()))
                .mapToObj(indexes::indexOf)
                .filter(place -> place >= 0)
                .toList();
        List<String> key = Stream.concat(
                        keyPlaces.stream().map(wanted::get),
                        more.stream().filter(column -> column.role() == SchemaChange.Role.KEY))
                .map(TableFitter.Wanted::name)
                .toList();
        TableFitter fitter = new TableFitter(target, name, present, storedNames(name));
        if (!fitter.hasKey(key)) {
            throw new SetupException(Wording.of(
                    "The replica's table %s must have the primary key (%s). Add that primary key to the table. Or drop the table%s, and %s is copied again.",
                    name,
                    key.stream().map(TargetRules::quote).collect(Collectors.joining(", ")),
                    names.layout().history() ? " and rename its history" : "",
                    source.table()));
        }
        List<TargetType> types = fitter.fit(all, key, changes);
        List<ReplicaTable.Column> columns = IntStream.range(0, wanted.size())
                .mapToObj(i -> new ReplicaTable.Column(
                        wanted.get(i).name(), types.get(i), indexes.get(i), formOf(indexes.get(i))))
                .toList();
        return new ReplicaTable(
                source,
                name,
                keyPlaces.stream().map(columns::get).toList(),
                columns.stream().filter(column -> !isInKey(column.index())).toList(),
                more.stream().anyMatch(column -> column.role() == SchemaChange.Role.DELETED_FLAG),
                names.rules().holdsNul(),
                null);
    }

    /** These changes come last, because they change rows. */
    private void correctValues(StoredTable present, ReplicaTable table, @Nullable ReplicaTable versions) {
        if (ledger == null) {
            changes.addAll(ValueCorrections.trimming(table));
        }
        changes.addAll(new ValueCorrections(present, names.rules(), match, withdrawn).of(table));
        if (versions != null && history == null) {
            changes.add(new SchemaChange.BeginHistory(table, versions));
        } else if (versions != null && ledger == null) {
            changes.addAll(ValueCorrections.trimming(versions));
        }
    }

    private ColumnLedger nextLedger(ReplicaTable table) {
        List<ColumnLedger.Entry> entries = new ArrayList<>();
        for (ReplicaTable.Column column : table.columns()) {
            if (column.index() != ReplicaTable.NOT_IN_SOURCE) {
                TableSchema.Field field = source.fields().get(column.index());
                entries.add(new ColumnLedger.Entry(
                        field.id(),
                        field.column().name(),
                        column.name(),
                        field.column().sqlType(),
                        !isInKey(column.index())
                                && (match.isRetyped(field) || changesTypeOf(column))
                                && !column.type().comparesLike(sourceType(column.index()))));
            }
        }
        ColumnLedger before = Objects.requireNonNullElse(ledger, ColumnLedger.EMPTY);
        Set<String> used = entries.stream().map(ColumnLedger.Entry::column).collect(Collectors.toSet());
        before.kept(source, names.layout().softDelete()).stream()
                .filter(entry -> !used.contains(entry.column()))
                .forEach(entries::add);
        return before.holding(entries, table.hasFlag());
    }

    private boolean changesTypeOf(ReplicaTable.Column column) {
        return changes.stream()
                .anyMatch(change -> change instanceof SchemaChange.ChangeType retyping
                        && retyping.table().equals(rowsName)
                        && retyping.column().name().equals(column.name()));
    }

    private void requireDistinctNames(TableName table, List<TableFitter.Wanted> wanted) {
        Set<String> seen = new HashSet<>();
        for (TableFitter.Wanted column : wanted) {
            if (!seen.add(names.rules().fold(column.name()))) {
                throw new SetupException(Wording.of(
                        "Two columns would be named %s in the replica's table %s. Put one of the columns into {excludeColumns}%s.",
                        column.name(),
                        table,
                        names.databaseColumn() == null ? "" : Wording.of(", or choose another {databaseColumn}")));
            }
        }
    }

    /** Empty for a column that the replica does not write. */
    private Optional<Boolean> takesNull(List<TableFitter.Wanted> wanted, String column) {
        return IntStream.range(0, wanted.size())
                .filter(i -> names.rules()
                        .fold(wanted.get(i).name())
                        .equals(names.rules().fold(column)))
                .mapToObj(indexes::get)
                .map(index -> !isInKey(index) && source.columns().get(index).nullable())
                .findFirst();
    }

    private ReplicaTable.Form formOf(int index) {
        if (index == ReplicaTable.NOT_IN_SOURCE || sourceType(index).kind() != TargetType.Kind.TEXT) {
            return ReplicaTable.Form.OTHER;
        }
        return Set.of("char", "nchar").contains(source.types().get(index).name())
                ? ReplicaTable.Form.PADDED_TEXT
                : ReplicaTable.Form.TEXT;
    }

    private TargetType sourceType(int index) {
        return TargetType.of(source.types().get(index));
    }

    private boolean isInKey(int index) {
        return index == ReplicaTable.NOT_IN_SOURCE
                || Arrays.stream(source.keyIndexes()).anyMatch(part -> part == index);
    }

    private boolean has(@Nullable StoredTable table, String column) {
        return table != null && table.column(column, names.rules()) != null;
    }
}
