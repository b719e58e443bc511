package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.source.Catalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the endpoint's tables and capture instances current. While nothing is altered, that takes one statement. */
final class CatalogReader<D extends InstanceDefinition> {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogReader.class);

    private final InstanceCatalog<D> instances;
    private final boolean hasWildcard;
    private final TableResolver tables;
    private final TableLoader loader;
    private final Map<D, Function<Position, CaptureInstance>> loaded = new HashMap<>();
    private List<D> definitions = List.of();
    private boolean checked;

    CatalogReader(Session session, InstanceCatalog<D> instances, SourceOptions options, boolean readsTables) {
        this.instances = instances;
        this.hasWildcard = options.tables().hasWildcard();
        this.tables = new TableResolver(session, instances, options);
        this.loader = new TableLoader(session, options, readsTables);
    }

    boolean hasPassedPreflight() {
        return checked;
    }

    Catalog read(ServerFacts facts) {
        Problems problems = new Problems();
        if (!checked && !instances.preflight(facts, problems)) {
            tables.named(List.of(), facts.user(), problems);
            endPreflight(facts, problems);
        }
        List<InstanceCatalog.Listed<D>> listed = instances.list();
        List<D> present =
                listed.stream().map(InstanceCatalog.Listed::definition).toList();
        if (!checked) {
            load(facts, present, problems, problems);
            loader.reportUnusedOptions(problems);
            endPreflight(facts, problems);
            checked = true;
        } else if (!present.equals(definitions)) {
            // Once the consumer runs, a table that goes missing is a gap, which is for the reader to judge.
            load(facts, present, new Problems(), problems);
            problems.throwIfAny();
        }
        definitions = present;
        return catalog(listed);
    }

    private void endPreflight(ServerFacts facts, Problems problems) {
        instances.warning(facts).ifPresent(problems.count() > 0 ? problems::add : LOG::warn);
        problems.throwIfAny();
    }

    private void load(ServerFacts facts, List<D> present, Problems missing, Problems problems) {
        tables.resolve(present, facts.user(), missing, problems);
        loader.resolveExclusions();
        loaded.keySet().retainAll(Set.copyOf(present));
        Map<Integer, List<D>> byTable = present.stream()
                .collect(Collectors.groupingBy(one -> one.table().id()));
        for (D definition : present) {
            if (definition.table().name() != null && tables.reads(definition) && !loaded.containsKey(definition)) {
                Problems found = new Problems();
                Function<Position, CaptureInstance> instance = instances.load(
                        definition,
                        Objects.requireNonNull(byTable.get(definition.table().id())),
                        loader.draft(facts, definition),
                        found);
                problems.addAll(found);
                if (instance != null) {
                    loaded.put(definition, instance);
                }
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
        return new Catalog(chosen, others, hasWildcard);
    }
}
