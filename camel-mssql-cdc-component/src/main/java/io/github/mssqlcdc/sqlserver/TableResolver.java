package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.options.Names;
import io.github.mssqlcdc.options.Selection;
import io.github.mssqlcdc.support.DidYouMean;
import io.github.mssqlcdc.support.Texts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds which tables and capture instances an endpoint's names stand for. Once chosen, a table stays so for the run, unless it is excluded. */
final class TableResolver {

    private static final String READS_SCHEMA = "HAS_PERMS_BY_NAME(?, 'SCHEMA', 'SELECT')";

    /** Each name that is not found is compared with every table, for a hint. */
    private static final int MOST_PROBLEMS = 100;

    private final Session session;
    private final InstanceCatalog<?> instances;
    private final SourceOptions options;
    private final Exclusions exclusions;
    private final boolean takesTables;
    private final Map<Integer, Chosen> chosen = new LinkedHashMap<>();
    private final Map<Integer, String> pins = new HashMap<>();
    private final Map<Integer, TableName> uncaptured = new LinkedHashMap<>();

    record Chosen(String name, boolean byWildcard) {}

    /** @param takesTables whether the tables that it finds are read or enabled. Only then does it decide which new tables wait */
    TableResolver(
            Session session,
            InstanceCatalog<?> instances,
            SourceOptions options,
            Exclusions exclusions,
            boolean takesTables) {
        this.session = session;
        this.instances = instances;
        this.options = options;
        this.exclusions = exclusions;
        this.takesTables = takesTables;
    }

    boolean isByWildcard(InstanceDefinition instance) {
        Chosen table = chosen.get(instance.table().id());
        return table != null && table.byWildcard;
    }

    boolean isExcluded(int tableId) {
        return exclusions.keepsOut(tableId);
    }

    Map<Integer, Chosen> chosen() {
        return chosen;
    }

    /** The tables that are asked for by name and are not captured, by their ids. */
    Map<Integer, TableName> uncaptured() {
        return uncaptured;
    }

    boolean reads(InstanceDefinition instance) {
        return chosen.containsKey(instance.table().id())
                && instance.name().equals(pins.getOrDefault(instance.table().id(), instance.name()));
    }

    /** Adds the tables that the names now stand for. What they do not find goes to one list, what is hidden to the other. */
    void resolve(List<? extends InstanceDefinition> captured, ServerFacts facts, Problems missing, Problems hidden) {
        String user = facts.user();
        Set<Integer> named = named(captured, user, missing);
        Set<Integer> schemas = schemas(captured, facts, missing);
        exclusions.resolve(captured, missing);
        exclusions.admitListed(named);
        List<InstanceDefinition.CapturedTable> visible = captured.stream()
                .map(InstanceDefinition::table)
                .filter(table -> table.name() != null)
                .toList();
        Predicate<InstanceDefinition.CapturedTable> inWildcard =
                table -> options.tables().everything() || schemas.contains(table.schemaId());
        if (takesTables) {
            exclusions.review(visible.stream().filter(inWildcard).toList());
        }
        chosen.keySet().removeIf(exclusions::keepsOut);
        for (InstanceDefinition.CapturedTable table : visible) {
            int id = table.id();
            Chosen known = chosen.get(id);
            if (named.contains(id) && exclusions.isNamed(id)) {
                missing.add(Wording.of(
                        "%s is both in the table list and in {excludeTables}. Remove the table from one of the two lists.",
                        table.name()));
            }
            boolean byName = named.contains(id) || (known != null && !known.byWildcard);
            if (!exclusions.keepsOut(id) && (byName || known != null || inWildcard.test(table))) {
                chosen.put(id, new Chosen(String.valueOf(table.name()), !byName));
            }
        }
        reportHidden(
                captured.stream()
                        .filter(instance -> instance.table().name() == null
                                && !exclusions.keepsOut(instance.table().id()))
                        .map(InstanceDefinition::name)
                        .toList(),
                user,
                hidden);
        if (chosen.isEmpty() && uncaptured.isEmpty() && missing.count() == 0 && !exclusions.awaitsDecision()) {
            missing.add(Wording.of("{excludeTables} leaves no table to read."));
        }
        pin(captured, missing);
    }

    /** The ids of the tables that are asked for by name, and are captured. */
    Set<Integer> named(List<? extends InstanceDefinition> captured, String user, Problems problems) {
        Set<Integer> ids = new HashSet<>();
        Map<TableName, Integer> found = Lookups.tables(session, options.tables().tables());
        Set<Integer> listed =
                captured.stream().map(instance -> instance.table().id()).collect(Collectors.toCollection(HashSet::new));
        if (!listed.containsAll(found.values())) {
            listed.addAll(instances.capturedTables());
        }
        uncaptured.clear();
        for (TableName table : options.tables().tables()) {
            if (problems.count() > MOST_PROBLEMS) {
                problems.add("The other names were not looked up.");
                break;
            }
            Integer id = found.get(table);
            if (id == null && Selection.looksLikePattern(table.schema() + table.name())) {
                problems.add("There is no table " + table.schema() + "." + table.name() + ". " + Selection.NO_PATTERNS);
            } else if (id == null) {
                problems.add(
                        table + " does not exist, or the login has no right to it." + hint(table, captured)
                                + " If the name and databaseName are right, run: ",
                        Grants.select(table.quoted(), user));
            } else if (listed.contains(id)) {
                ids.add(id);
            } else {
                uncaptured.putIfAbsent(id, table);
            }
        }
        return ids;
    }

    /** The nearest captured table, by its name or by that of its instance, which a rename leaves as it was. */
    private static String hint(TableName typed, List<? extends InstanceDefinition> captured) {
        Map<String, TableName> spellings = new LinkedHashMap<>();
        for (InstanceDefinition instance : captured) {
            TableName table = instance.table().name();
            if (table != null) {
                spellings.put(table.schema() + "_" + table.name(), table);
                spellings.putIfAbsent(instance.name(), table);
                spellings.putIfAbsent(typed.schema() + "_" + table.name(), table);
                spellings.putIfAbsent(typed.schema() + "_" + instance.name(), table);
            }
        }
        return DidYouMean.nearest(
                        typed.schema() + "_" + typed.name(),
                        spellings.keySet(),
                        Math.max(2, typed.name().length() / 2))
                .map(spelling -> " Did you mean " + spellings.get(spelling) + "?")
                .orElse("");
    }

    private Set<Integer> schemas(List<? extends InstanceDefinition> captured, ServerFacts facts, Problems problems) {
        Set<Integer> ids = new HashSet<>();
        Map<String, Integer> found = Lookups.schemas(session, options.tables().schemas());
        for (String schema : options.tables().schemas()) {
            Integer id = found.get(schema);
            if (id == null) {
                problems.add("Schema " + schema + " does not exist. "
                        + (Selection.looksLikePattern(schema)
                                ? Selection.NO_PATTERNS
                                : "Check the name and databaseName."));
            } else if (ids.add(id)
                    && captured.stream().noneMatch(instance -> instance.table().schemaId() == id)) {
                problems.add(Wording.of(
                        "No table of schema %s that the login can see is captured. Enable each one. %s",
                        schema, instances.howToEnableAny(facts, new TableName(schema, "<table>"))));
            }
        }
        if (options.tables().everything() && captured.isEmpty()) {
            problems.add(Wording.of(
                    "No table is captured. Enable each one. %s",
                    instances.howToEnableAny(facts, new TableName("dbo", "<table>"))));
        }
        return ids;
    }

    /** The server hides a table on which the login has no right, so a wildcard would pass over it in silence. */
    private void reportHidden(List<String> instanceNames, String user, Problems problems) {
        if (instanceNames.isEmpty()) {
            return;
        }
        if (options.tables().everything()) {
            instanceNames.forEach(name -> problems.add(Wording.of(
                    "The login cannot see the table of capture instance %s. List the tables by name, add the instance's name to {excludeTables}, or run: %s",
                    name, Grants.select("<that table>", user))));
        }
        Map<String, Integer> readable =
                Lookups.each(session, READS_SCHEMA, options.tables().schemas(), TableName::quote);
        options.tables().schemas().stream()
                .filter(schema -> readable.getOrDefault(schema, 0) != 1)
                .forEach(schema -> problems.add(
                        "The login cannot see some captured tables, which may be in schema " + schema
                                + ". List the tables by name, or run: ",
                        Grants.selectOnSchema(schema, user)));
    }

    private void pin(List<? extends InstanceDefinition> captured, Problems problems) {
        Map<String, Integer> tables = new LinkedHashMap<>();
        captured.stream()
                .filter(instance -> chosen.containsKey(instance.table().id()))
                .forEach(
                        instance -> tables.put(instance.name(), instance.table().id()));
        for (String typed : options.captureInstances()) {
            List<String> matches = Names.matches(typed, tables.keySet());
            if (matches.size() != 1) {
                problems.add(Wording.of(
                        "{captureInstances} has %s, which is not a capture instance of the endpoint's tables: %s.",
                        typed, Texts.abbreviate(String.join(", ", tables.keySet()))));
                continue;
            }
            String earlier = pins.putIfAbsent(Objects.requireNonNull(tables.get(matches.get(0))), matches.get(0));
            if (earlier != null && !earlier.equals(matches.get(0))) {
                problems.add(Wording.of(
                        "{captureInstances} has both %s and %s, which capture the same table. Keep only one of the two instances.",
                        earlier, typed));
            }
        }
    }
}
