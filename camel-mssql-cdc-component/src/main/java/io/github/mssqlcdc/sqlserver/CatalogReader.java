package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.Problem;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.source.Catalog;
import io.github.mssqlcdc.source.Inspection;
import io.github.mssqlcdc.source.UnreadTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the endpoint's tables and capture instances current. While nothing is altered, that takes one statement. */
final class CatalogReader<D extends InstanceDefinition> {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogReader.class);

    private final Session session;
    private final InstanceCatalog<D> instances;
    private final SourceOptions options;
    private final Set<Problem> warned = new HashSet<>();
    private final Exclusions exclusions;
    private final TableResolver tables;
    private final TableLoader loader;
    private final Map<D, Function<Position, CaptureInstance>> loaded = new HashMap<>();
    private List<D> definitions = List.of();
    private Map<Integer, List<InstanceCatalog.Listed<D>>> lastListed = Map.of();
    private @Nullable Catalog last;
    private boolean checked;

    CatalogReader(Session session, InstanceCatalog<D> instances, SourceOptions options, boolean readsTables) {
        this.session = session;
        this.instances = instances;
        this.options = options;
        this.exclusions = new Exclusions(session, options);
        this.tables = new TableResolver(session, instances, options, exclusions, true);
        this.loader = new TableLoader(session, options, exclusions.columns(), readsTables);
    }

    void resume(Checkpoint saved) {
        exclusions.resume(saved);
    }

    void afterRestore(Checkpoint before) {
        exclusions.afterRestore(before);
        loaded.clear();
        definitions = List.of();
    }

    /** Each has the same exclusions as this reader. */
    WantedTables wantedTables() {
        return new WantedTables(session, instances, options, exclusions);
    }

    boolean hasPassedPreflight() {
        return checked;
    }

    /** @param reached null if nothing has been read that the server must have */
    Catalog read(ServerFacts facts, @Nullable Position reached) {
        Problems problems = new Problems();
        if (!checked && !instances.preflight(facts, problems)) {
            tables.named(List.of(), facts.user(), problems);
            reportUncaptured(facts, tables.uncaptured(), List.of(), problems);
            endPreflight(facts, problems);
        }
        List<InstanceCatalog.Listed<D>> listed = list(null, reached);
        List<D> present =
                listed.stream().map(InstanceCatalog.Listed::definition).toList();
        if (!checked) {
            load(facts, present, problems, problems);
            reportUncaptured(facts, tables.uncaptured(), present, problems);
            loader.reportUnusedOptions(problems);
            endPreflight(facts, problems);
            checked = true;
            exclusions.endFirstStart();
        } else if (!present.equals(definitions)) {
            // Once the consumer runs, a table that goes missing is a gap, which is for the reader to judge.
            load(facts, present, new Problems(), problems);
            logWarnings(problems);
            problems.throwIfAny();
        }
        definitions = present;
        // Managing the capture instances may have found a table that no definition shows.
        exclusions.explain(problems);
        logWarnings(problems);
        problems.throwIfAny();
        Catalog catalog = catalog(listed);
        last = catalog;
        lastListed = listed.stream()
                .collect(Collectors.groupingBy(row -> row.definition().table().id()));
        return catalog;
    }

    /** Whether these tables have the instances, and the low-water marks, that they had when this catalog was read. */
    @SuppressWarnings("ReferenceEquality") // Only the rows of the last one are kept.
    boolean areUnchanged(Catalog known, Set<Integer> tableIds, Position reached) {
        if (known != last || tableIds.size() > Lookups.PER_STATEMENT) {
            return false;
        }
        List<InstanceCatalog.Listed<D>> now = list(tableIds, reached);
        Set<InstanceCatalog.Listed<D>> before = tableIds.stream()
                .flatMap(id -> lastListed.getOrDefault(id, List.of()).stream())
                .collect(Collectors.toSet());
        return !now.isEmpty() && Set.copyOf(now).equals(before);
    }

    private List<InstanceCatalog.Listed<D>> list(@Nullable Set<Integer> tableIds, @Nullable Position reached) {
        List<InstanceCatalog.Listed<D>> listed = instances.list(tableIds, reached);
        if (reached != null && !listed.isEmpty() && listed.get(0).behind()) {
            throw new UnavailableException("Waiting for the server: it no longer has " + reached.describe()
                    + ". The connection may now lead to a replica that lags.");
        }
        return listed;
    }

    private void endPreflight(ServerFacts facts, Problems problems) {
        exclusions.explain(problems);
        instances.warning(facts).ifPresent(problems.count() > 0 ? problems::add : LOG::warn);
        logWarnings(problems);
        problems.throwIfAny();
    }

    private void logWarnings(Problems problems) {
        problems.warnings().stream().filter(warned::add).forEach(warning -> LOG.warn("{}", warning.wording()));
    }

    /** The preflight of a start, which goes on past what it finds. */
    Inspection inspect(ServerFacts facts) {
        Problems problems = new Problems();
        boolean canList = instances.preflight(facts, problems);
        List<InstanceCatalog.Listed<D>> listed = canList ? list(null, null) : List.of();
        List<D> present =
                listed.stream().map(InstanceCatalog.Listed::definition).toList();
        if (canList) {
            load(facts, present, problems, problems);
        } else {
            tables.named(List.of(), facts.user(), problems);
        }
        Coverage coverage = Coverage.of(
                wantedTables().list(facts, new Problems()),
                instances.capturedTables(),
                tables.uncaptured(),
                options.tables().everything(),
                options.management() != null);
        List<TableSchema> uncaptured = reportUncaptured(facts, coverage.toEnable(), present, problems);
        if (canList) {
            loader.reportUnusedOptions(problems);
        }
        instances.warning(facts).ifPresent(problems::add);
        instances.caution(facts, coverage.toRead(), loader::isExcluded, problems);
        exclusions.explain(problems);
        coverage.warning().ifPresent(problems::warn);
        Platform platform = Platform.of(session, facts);
        return new Inspection(
                platform.label(),
                platform.use(facts.database()),
                catalog(listed),
                uncaptured,
                problems.all(),
                problems.warnings());
    }

    List<UnreadTable> unreadTables(ServerFacts facts, Catalog read) {
        return wantedTables().unread(facts, read);
    }

    /** Returns the tables as they would be read once they are enabled. */
    private List<TableSchema> reportUncaptured(
            ServerFacts facts, Map<Integer, TableName> uncaptured, List<D> present, Problems problems) {
        if (uncaptured.isEmpty()) {
            return List.of();
        }
        List<UserTable> described = uncaptured.entrySet().stream()
                .map(table -> new UserTable(
                        new InstanceDefinition.CapturedTable(table.getKey(), 0, table.getValue(), null, false)))
                .toList();
        List<TableLoader.Draft> drafts = loader.drafts(facts, described, new ReadRights(session));
        instances
                .howToEnable(
                        facts,
                        drafts,
                        present.stream().map(InstanceDefinition::name).toList())
                .forEach(problems::add);
        return drafts.stream().map(TableLoader.Draft::onceEnabled).toList();
    }

    private void load(ServerFacts facts, List<D> present, Problems missing, Problems problems) {
        tables.resolve(present, facts, missing, problems);
        loaded.keySet().retainAll(Set.copyOf(present));
        Map<Integer, List<D>> byTable = present.stream()
                .collect(Collectors.groupingBy(one -> one.table().id()));
        List<D> wanted = present.stream()
                .filter(one -> one.table().name() != null && tables.reads(one) && !loaded.containsKey(one))
                .toList();
        ReadRights rights = new ReadRights(session);
        InstanceCatalog.Loader<D> instanceLoader = instances.loader(wanted);
        List<TableLoader.Draft> drafts = loader.drafts(facts, wanted, rights);
        List<@Nullable Function<Position, CaptureInstance>> made = new ArrayList<>();
        for (int i = 0; i < wanted.size(); i++) {
            D definition = wanted.get(i);
            made.add(instanceLoader.load(
                    definition,
                    Objects.requireNonNull(byTable.get(definition.table().id())),
                    drafts.get(i)));
        }
        boolean allTested = rights.test();
        for (int i = 0; i < wanted.size(); i++) {
            Problems found = drafts.get(i).problems();
            problems.addAll(
                    found,
                    tables.isByWildcard(wanted.get(i))
                            ? Wording.of(" Or leave the table out, with {excludeTables}.")
                            : Wording.EMPTY);
            Function<Position, CaptureInstance> instance = made.get(i);
            if (instance != null && allTested && found.count() == 0) {
                loaded.put(wanted.get(i), instance);
            }
        }
    }

    private Catalog catalog(List<InstanceCatalog.Listed<D>> listed) {
        Map<Integer, List<CaptureInstance>> byTable = new HashMap<>();
        Set<Integer> others = new HashSet<>();
        for (InstanceCatalog.Listed<D> row : listed) {
            D definition = row.definition();
            Function<Position, CaptureInstance> instance = loaded.get(definition);
            if (instance == null) {
                others.add(definition.table().id());
            } else if (row.lowWater() == null) {
                throw new UnavailableException("Capture instance " + definition.name() + " is not ready yet.");
            } else {
                byTable.computeIfAbsent(definition.table().id(), id -> new ArrayList<>())
                        .add(instance.apply(row.lowWater()));
            }
        }
        List<Catalog.Table> chosen = new ArrayList<>();
        tables.chosen()
                .forEach((id, table) -> chosen.add(
                        new Catalog.Table(id, table.name(), table.byWildcard(), byTable.getOrDefault(id, List.of()))));
        return new Catalog(
                chosen,
                others,
                exclusions.records(),
                exclusions.waitingTables(),
                options.tables().hasWildcard());
    }
}
