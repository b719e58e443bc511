package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.ExcludedTable;
import io.github.mssqlcdc.checkpoint.ExcludedTable.State;
import io.github.mssqlcdc.checkpoint.Fingerprint;
import io.github.mssqlcdc.options.Names;
import io.github.mssqlcdc.options.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The tables that excludeTables leaves out. A table that an entry has once named stays out by its id, for as long as the option has the entry.
 * When the table is dropped, the next table of its last name stays out in its place.
 */
final class ExcludedTables {
    private final Session session;
    private final Selection names;
    private final Set<String> entries = new LinkedHashSet<>();
    private final Set<Integer> named = new HashSet<>();
    private final Set<Integer> ids = new HashSet<>();
    private Set<ExcludedTable> records = new LinkedHashSet<>();

    /** An excluded table that has just gone, and the tables that have newly taken its name. */
    record Vanished(String entry, Set<Integer> successors) {}

    ExcludedTables(Session session, Selection names) {
        this.session = session;
        this.names = names;
        names.tables().forEach(table -> entries.add(text(table)));
        names.schemas().forEach(schema -> entries.add(text(schema)));
    }

    private static String text(TableName table) {
        return table.toString().toLowerCase(Locale.ROOT);
    }

    private static String text(String schema) {
        return schema.toLowerCase(Locale.ROOT) + ".*";
    }

    /** The entries as a checkpoint stores them. */
    Set<String> entries() {
        return entries;
    }

    /** Takes over a table from an earlier run, unless its entry has been taken out of the option. */
    void resume(ExcludedTable saved) {
        entries.stream()
                .filter(entry -> saved.name().matches(entry))
                .filter(entry -> saved.id() == 0
                        || records.stream()
                                .noneMatch(one ->
                                        one.id() == saved.id() && one.name().matches(entry)))
                .forEach(entry -> records.add(
                        new ExcludedTable(saved.id(), Fingerprint.of(entry), saved.renamedTo(), saved.state())));
    }

    List<ExcludedTable> records() {
        return List.copyOf(records);
    }

    /**
     * Finds the excluded tables as they are now.
     *
     * @param existing the tables that exist, of those that are listed or remembered. One that the login cannot see has no name
     * @return the tables that have gone since the last call
     */
    List<Vanished> resolve(
            List<? extends InstanceDefinition> listed,
            Map<Integer, InstanceDefinition.CapturedTable> existing,
            Problems missing) {
        Map<String, Set<Integer>> byEntry = lookUp(listed, existing, missing);
        Set<ExcludedTable> now = new LinkedHashSet<>();
        List<Vanished> vanished = new ArrayList<>();
        for (ExcludedTable old : records) {
            String entry = old.name().textOr("");
            Set<Integer> covered = byEntry.getOrDefault(entry, Set.of());
            Fingerprint lastName = old.renamedTo();
            List<InstanceDefinition.CapturedTable> holders = existing.containsKey(old.id())
                    ? List.of(existing.get(old.id()))
                    : existing.values().stream()
                            .filter(table -> lastName != null && lastName.matches(String.valueOf(table.name())))
                            .toList();
            for (InstanceDefinition.CapturedTable table : holders) {
                Fingerprint name = table.name() == null
                        ? lastName
                        : Fingerprint.of(table.name().toString());
                now.add(new ExcludedTable(
                        table.id(), old.name(), covered.contains(table.id()) ? null : name, State.EXCLUDED));
            }
            if (holders.isEmpty() && (lastName != null || (covered.isEmpty() && !entry.endsWith(".*")))) {
                now.add(new ExcludedTable(old.id(), old.name(), lastName, State.DROPPED));
            }
            if (old.state() != State.DROPPED && !existing.containsKey(old.id())) {
                Set<Integer> successors = new HashSet<>(lastName == null ? covered : Set.of());
                holders.forEach(table -> successors.add(table.id()));
                records.forEach(table -> successors.remove(table.id()));
                vanished.add(new Vanished(entry, successors));
            }
        }
        named.clear();
        byEntry.forEach((entry, covered) -> covered.forEach(id -> {
            named.add(id);
            now.add(new ExcludedTable(id, Fingerprint.of(entry), null, State.EXCLUDED));
        }));
        if (names.everything()) {
            named.addAll(existing.keySet());
        }
        keep(now);
        return vanished;
    }

    private void keep(Set<ExcludedTable> tables) {
        records = tables;
        ids.clear();
        tables.forEach(table -> ids.add(table.id()));
    }

    /** A name that has never matched is most likely mistyped, and the table that was meant would be delivered. */
    private Map<String, Set<Integer>> lookUp(
            List<? extends InstanceDefinition> listed,
            Map<Integer, InstanceDefinition.CapturedTable> existing,
            Problems missing) {
        Map<TableName, Integer> tables = Lookups.tables(session, names.tables());
        Map<String, Integer> schemas = Lookups.schemas(session, names.schemas());
        // Of a table that the login cannot see, only the name of its instance is known.
        Map<String, Integer> hidden = new HashMap<>();
        Map<TableName, Integer> visible = new HashMap<>();
        for (InstanceDefinition instance : listed) {
            TableName name = instance.table().name();
            if (name == null) {
                hidden.put(instance.name(), instance.table().id());
            } else {
                visible.put(name, instance.table().id());
            }
        }
        Map<String, Set<Integer>> byEntry = new LinkedHashMap<>();
        for (TableName table : names.tables()) {
            Set<Integer> covered = byEntry.computeIfAbsent(text(table), entry -> new LinkedHashSet<>());
            // The table may have been renamed since it was listed.
            Stream.of(tables.get(table), visible.get(table))
                    .filter(Objects::nonNull)
                    .forEach(covered::add);
            Stream.of(table.schema() + "_" + table.name(), table.name())
                    .filter(name -> !tables.containsKey(table))
                    .flatMap(name -> Names.matches(name, hidden.keySet()).stream())
                    .forEach(instance -> covered.add(hidden.get(instance)));
            if (covered.isEmpty() && !hasMatched(text(table))) {
                missing.add(Wording.of(
                        "{excludeTables} has %s, which is not a table that the login can see, and not the capture instance of a hidden table.%s",
                        table,
                        Selection.looksLikePattern(table.schema() + table.name()) ? " " + Selection.NO_PATTERNS : ""));
            }
        }
        for (String schema : names.schemas()) {
            Integer id = schemas.get(schema);
            if (id == null && !hasMatched(text(schema))) {
                missing.add(Wording.of("{excludeTables} has %s.*, but there is no such schema.", schema));
            }
            existing.values().stream()
                    .filter(table -> table.name() != null && Objects.equals(id, table.schemaId()))
                    .forEach(table -> byEntry.computeIfAbsent(text(schema), entry -> new LinkedHashSet<>())
                            .add(table.id()));
        }
        return byEntry;
    }

    private boolean hasMatched(String entry) {
        return records.stream().anyMatch(table -> table.name().matches(entry));
    }

    /** Whether an entry covers its present name. */
    boolean isNamed(int tableId) {
        return named.contains(tableId);
    }

    boolean contains(int tableId) {
        return named.contains(tableId) || ids.contains(tableId);
    }

    /** The entries whose table has, or last had, this name. */
    List<String> entriesFor(TableName name) {
        List<String> found = new ArrayList<>();
        if (entries.contains(text(name))) {
            found.add(text(name));
        }
        records.stream()
                .filter(table -> table.renamedTo() != null && table.renamedTo().matches(name.toString()))
                .forEach(table -> found.add(table.name().textOr("")));
        return found;
    }

    /** Lets a table in that is excluded only by an earlier name. */
    void release(int tableId) {
        if (ids.contains(tableId)) {
            records.removeIf(table -> table.id() == tableId && table.renamedTo() != null);
            keep(records);
        }
    }

    /** After a restore the server gives ids out again, so the id of a table that is gone must not keep a later table out. */
    void afterRestore() {
        Set<ExcludedTable> kept = new LinkedHashSet<>();
        records.forEach(table -> kept.add(
                table.state() == State.DROPPED
                        ? new ExcludedTable(0, table.name(), table.renamedTo(), State.DROPPED)
                        : table));
        keep(kept);
    }
}
