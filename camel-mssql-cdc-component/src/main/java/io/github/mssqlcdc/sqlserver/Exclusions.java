package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.ExcludedTable;
import io.github.mssqlcdc.checkpoint.ExcludedTable.State;
import io.github.mssqlcdc.checkpoint.Fingerprint;
import io.github.mssqlcdc.checkpoint.TableState;
import io.github.mssqlcdc.options.ColumnName;
import io.github.mssqlcdc.sqlserver.InstanceDefinition.CapturedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one source keeps out. A copy has an id of its own, so ids alone cannot keep a copy out. A new table that may be a copy of excluded
 * data therefore waits until someone decides about it.
 */
final class Exclusions {
    private static final String TABLES = """
            SELECT t.object_id, t.schema_id, s.name, t.name
            FROM sys.tables AS t JOIN sys.schemas AS s ON s.schema_id = t.schema_id WHERE t.object_id IN (%s)""";

    /** The names under which SQL Server Management Studio and SQL Server Data Tools rebuild a table. */
    private static final Pattern REBUILD = Pattern.compile("(?is)tmp_(?:ms_xx_)?((.+?)(?:_\\d+)?)");

    private final Session session;
    private final ExcludedTables tables;
    private final ExcludedColumns columns;
    private final Map<Integer, ExcludedTable> waiting = new LinkedHashMap<>();
    private final Set<Integer> admitted = new HashSet<>();
    private final Set<Integer> gone = new HashSet<>();
    private Map<Integer, CapturedTable> existing = Map.of();
    // The last known name of each table that is read, or was.
    private final Map<Integer, Fingerprint> lastNames = new HashMap<>();
    private final Map<Integer, Wording> refused = new LinkedHashMap<>();
    // What has gone since the last review: tables with excluded columns by id, and excluded or waiting tables.
    private final Map<Integer, Fate> goneWithColumns = new HashMap<>();
    private final Map<ExcludedTable, Fate> goneUnread = new LinkedHashMap<>();
    private boolean pastFirstStart;

    /** What has become of the name of a table that has gone. */
    private enum Fate {
        /** A new table has the name, as after an ordinary rebuild. */
        REBUILT,
        UNKNOWN
    }

    Exclusions(Session session, SourceOptions options) {
        this.session = session;
        this.tables = new ExcludedTables(session, options.excludeTables());
        this.columns = new ExcludedColumns(session, options.excludeColumns());
    }

    ExcludedColumns columns() {
        return columns;
    }

    /** Takes over what an earlier run has found. */
    void resume(Checkpoint saved) {
        columns.resume(saved);
        for (TableState table : saved.tables()) {
            (table.membership() == TableState.Membership.LEFT ? gone : admitted).add(table.id());
            lastNames.put(table.id(), table.name());
        }
        for (ExcludedTable table : saved.excludedTables()) {
            if (!table.waits()) {
                tables.resume(table);
            } else if (!admitted.contains(table.id())) {
                waiting.putIfAbsent(table.id(), table);
            }
        }
        endFirstStart();
    }

    /** The user has chosen the exclusions for the tables that a first start finds. Each later table is new. */
    void endFirstStart() {
        pastFirstStart = true;
    }

    /** Follows the excluded tables and the tables of the excluded columns to their present names. */
    void resolve(List<? extends InstanceDefinition> listed, Problems missing) {
        Map<Integer, CapturedTable> found = new LinkedHashMap<>();
        listed.forEach(instance -> found.put(instance.table().id(), instance.table()));
        List<Integer> unlisted = Stream.of(
                        records().stream().map(ExcludedTable::id),
                        columns.tableIds().stream(),
                        refused.keySet().stream())
                .flatMap(ids -> ids)
                .filter(id -> !found.containsKey(id))
                .toList();
        Lookups.byId(
                        session,
                        TABLES,
                        unlisted,
                        row -> new CapturedTable(
                                row.getInt(1),
                                row.getInt(2),
                                new TableName(row.getString(3), row.getString(4)),
                                null,
                                false))
                .forEach((id, rows) -> found.put(id, rows.get(0)));
        existing = found;
        for (ExcludedTables.Vanished table : tables.resolve(listed, found, missing)) {
            goneUnread.put(
                    waitingFor(0, State.MAY_COPY_TABLE, table.entry()),
                    lastNames.keySet().containsAll(table.successors()) ? Fate.UNKNOWN : Fate.REBUILT);
        }
        waiting.values().stream()
                .filter(table -> !found.containsKey(table.id()))
                .forEach(table -> goneUnread.put(table, Fate.UNKNOWN));
        gone.removeAll(found.keySet());
        Set<Integer> rebuilt =
                columns.lastNamedAs(found.values().stream().filter(table -> !lastNames.containsKey(table.id())));
        columns.tableIds().stream()
                .filter(id -> !found.containsKey(id) && gone.add(id))
                .forEach(id -> goneWithColumns.put(id, rebuilt.contains(id) ? Fate.REBUILT : Fate.UNKNOWN));
        namesOf(admitted::contains).forEach((id, name) -> lastNames.put(id, Fingerprint.of(name.toString())));
        refused.keySet().retainAll(found.keySet());
        waiting.keySet().removeIf(id -> !found.containsKey(id) || tables.contains(id));
    }

    /** The present names of some of the tables that the login can see. */
    private Map<Integer, TableName> namesOf(Predicate<Integer> ids) {
        return existing.values().stream()
                .filter(table -> table.name() != null && ids.test(table.id()))
                .collect(Collectors.toMap(CapturedTable::id, Exclusions::nameOf));
    }

    /** Whether excludeTables covers the present name of a table. */
    boolean isNamed(int tableId) {
        return tables.isNamed(tableId);
    }

    boolean keepsOut(int tableId) {
        return tables.contains(tableId) || waiting.containsKey(tableId) || refused.containsKey(tableId);
    }

    boolean awaitsDecision() {
        return !waiting.isEmpty() || !refused.isEmpty();
    }

    /** The names of the tables that wait, in order. */
    List<String> waitingTables() {
        return namesOf(waiting::containsKey).values().stream()
                .map(TableName::toString)
                .sorted()
                .toList();
    }

    /**
     * The table list names these tables, which is the user's decision to read them. It is no decision about a column that a rebuild has
     * renamed, so such a table is refused. Call it after {@link #resolve}.
     */
    void admitListed(Set<Integer> ids) {
        ColumnCopies copies = new ColumnCopies(session, columns, Map.of());
        Set<Integer> originals = columns.tableIds();
        for (ColumnCopies.Table table : copies.describe(
                namesOf(id -> ids.contains(id) && !lastNames.containsKey(id) && !originals.isEmpty()))) {
            for (int original : originals) {
                boolean byName = columns.wasNamed(original, table.name()) || columns.isListedAs(original, table.name());
                if (original != table.id() && (byName || goneWithColumns.get(original) == Fate.UNKNOWN)) {
                    copies.whyUnsafe(table, original, byName).ifPresent(why -> refused.put(table.id(), why));
                }
            }
        }
        waiting.keySet().removeAll(ids);
        ids.stream().filter(id -> !refused.containsKey(id)).forEach(this::admit);
    }

    private void admit(int tableId) {
        tables.release(tableId);
        waiting.remove(tableId);
        admitted.add(tableId);
        CapturedTable table = existing.get(tableId);
        if (table != null) {
            lastNames.put(tableId, Fingerprint.of(String.valueOf(table.name())));
        }
    }

    /** Decides which of the tables that a wildcard covers must wait. Call it after {@link #admitListed}. */
    void review(List<CapturedTable> candidates) {
        List<CapturedTable> fresh = candidates.stream()
                .filter(table -> !admitted.contains(table.id())
                        && !tables.contains(table.id())
                        && !refused.containsKey(table.id()))
                .toList();
        ColumnCopies copies = new ColumnCopies(session, columns, namesOf(admitted::contains));
        Map<Integer, ColumnCopies.Table> described = new HashMap<>();
        copies.describe(fresh.stream()
                        .filter(table -> !columns.entries().isEmpty() && mayBeCopy(table))
                        .collect(Collectors.toMap(CapturedTable::id, Exclusions::nameOf, (one, same) -> one)))
                .forEach(table -> described.put(table.id(), table));
        for (CapturedTable table : fresh) {
            Optional<ExcludedTable> reason = mayBeCopy(table)
                    ? copiedTable(table)
                            .or(() -> Optional.ofNullable(described.get(table.id()))
                                    .flatMap(one -> copiedColumn(copies, one)))
                    : Optional.empty();
            reason.ifPresentOrElse(found -> waiting.put(table.id(), found), () -> admit(table.id()));
        }
        goneWithColumns.clear();
        goneUnread.clear();
        // A successor that is read must match an entry itself, because a rebuild may have renamed the column.
        Set<Integer> replaced = columns.lastNamedAs(existing.values().stream().filter(table -> !keepsOut(table.id())));
        columns.tableIds().stream().filter(id -> !replaced.contains(id)).forEach(columns::acceptEntriesOf);
    }

    private boolean mayBeCopy(CapturedTable table) {
        return pastFirstStart || !rebuilt(nameOf(table)).isEmpty();
    }

    private static TableName nameOf(CapturedTable table) {
        return Objects.requireNonNull(table.name());
    }

    /** The tables that a tool would rebuild under this name. */
    private static List<TableName> rebuilt(TableName name) {
        Matcher match = REBUILD.matcher(name.name());
        return match.matches()
                ? List.of(new TableName(name.schema(), match.group(1)), new TableName(name.schema(), match.group(2)))
                : List.of();
    }

    private static ExcludedTable waitingFor(int tableId, State state, String entry) {
        return new ExcludedTable(tableId, Fingerprint.of(entry), null, state);
    }

    /**
     * Whether a new table may be what a table that has just gone has become. If both have a plain explanation as an ordinary rebuild, it is
     * not taken to be.
     */
    private boolean mayStandFor(TableName name, @Nullable Fate fate) {
        return fate == Fate.UNKNOWN
                || (fate == Fate.REBUILT
                        && lastNames.entrySet().stream()
                                .noneMatch(old -> admitted.contains(old.getKey())
                                        && !existing.containsKey(old.getKey())
                                        && old.getValue().matches(name.toString())));
    }

    /** Whether a table waits for an entry already, or may be a rebuild of a table that was kept out by that entry. */
    private boolean inheritsWait(int tableId, TableName name, State state, String entry) {
        List<TableName> originals = rebuilt(name);
        return Stream.concat(
                        waiting.values().stream()
                                .filter(other -> other.id() == tableId
                                        || originals.stream()
                                                .anyMatch(one ->
                                                        one.equals(Objects.requireNonNull(existing.get(other.id()))
                                                                .name()))),
                        goneUnread.keySet().stream().filter(other -> mayStandFor(name, goneUnread.get(other))))
                .anyMatch(other -> other.state() == state && other.name().matches(entry));
    }

    private Optional<ExcludedTable> copiedTable(CapturedTable table) {
        TableName name = nameOf(table);
        return Stream.concat(
                        tables.entries().stream()
                                .filter(entry -> inheritsWait(table.id(), name, State.MAY_COPY_TABLE, entry)),
                        rebuilt(name).stream().flatMap(original -> tables.entriesFor(original).stream()))
                .findFirst()
                .map(entry -> waitingFor(table.id(), State.MAY_COPY_TABLE, entry));
    }

    private Optional<ExcludedTable> copiedColumn(ColumnCopies copies, ColumnCopies.Table table) {
        List<TableName> replaced = new ArrayList<>(rebuilt(table.name()));
        replaced.add(table.name());
        Predicate<Integer> mayReplace = id -> id != table.id()
                && (mayStandFor(table.name(), goneWithColumns.get(id))
                        || replaced.stream().anyMatch(one -> columns.wasNamed(id, one)));
        for (ColumnName entry : columns.entries()) {
            String text = ExcludedColumns.text(entry);
            if (copies.mayHoldCopy(
                    entry, table, mayReplace, inheritsWait(table.id(), table.name(), State.MAY_COPY_COLUMN, text))) {
                return Optional.of(waitingFor(table.id(), State.MAY_COPY_COLUMN, text));
            }
        }
        return Optional.empty();
    }

    /** What a checkpoint must remember of the tables that stay out. */
    List<ExcludedTable> records() {
        return Stream.concat(tables.records().stream(), waiting.values().stream())
                .toList();
    }

    /** Names each table that stays out although the options do not have its present name. A listed table that is refused is a problem. */
    void explain(Problems problems) {
        refused.values().forEach(problems::add);
        for (ExcludedTable record : records()) {
            CapturedTable table = existing.get(record.id());
            if (table == null || table.name() == null || tables.isNamed(record.id())) {
                continue;
            }
            String entry = record.name().textOr("an earlier entry");
            problems.warn(
                    switch (record.state()) {
                        case EXCLUDED, DROPPED ->
                            Wording.of(
                                    "%s stays out, because {excludeTables} has %s. That is the table's earlier name, or the name of a table that it replaces. To read the table, add its name to the table list.",
                                    table.name(), entry);
                        case MAY_COPY_TABLE ->
                            Wording.of(
                                    "%s waits and is not read, because it may be a copy of %s, which is in {excludeTables}. Add the waiting table to {excludeTables} too. Or, to read the table, add its name to the table list.",
                                    table.name(), entry);
                        case MAY_COPY_COLUMN ->
                            Wording.of(
                                    "%s waits and is not read, because it may hold a copy of %s, which is in {excludeColumns}. Add the waiting table's copy of the column to {excludeColumns}. If the copy has another name, or there is no copy, also add the table's name to the table list.",
                                    table.name(), entry);
                    });
        }
    }

    /** Forgets the ids that a restore has taken back. Throws if a column may or may not be an excluded one. */
    void afterRestore(Checkpoint before) {
        Problems undecided = new Problems();
        tables.afterRestore();
        columns.afterRestore(before, undecided);
        admitted.retainAll(existing.keySet());
        lastNames.keySet().retainAll(existing.keySet());
        undecided.throwIfAny();
    }
}
