package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.checkpoint.ExcludedTable;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The endpoint's tables at one moment.
 *
 * @param others the ids of the captured tables that the endpoint does not ask for
 * @param excluded the tables that a wildcard leaves out
 * @param waiting the names of those excluded tables that wait for a decision
 * @param hasWildcard whether the endpoint asks for tables by a wildcard
 */
public record Catalog(
        List<Table> tables,
        Set<Integer> others,
        List<ExcludedTable> excluded,
        List<String> waiting,
        boolean hasWildcard) {
    /** A table and its instances, oldest first. It has none if it was read earlier in this run and is no longer captured. */
    public record Table(int id, String name, boolean byWildcard, List<CaptureInstance> instances) {
        public boolean isCaptured() {
            return !instances.isEmpty();
        }

        /** The newest instance that holds everything after a position or, if none does, that reaches back furthest. */
        CaptureInstance instanceAfter(Position position) {
            CaptureInstance best = instances.get(0);
            for (CaptureInstance newer : instances.subList(1, instances.size())) {
                if (!newer.completeAfter().isAfter(position.max(best.completeAfter()))) {
                    best = newer;
                }
            }
            return best;
        }

        public CaptureInstance newest() {
            return instances.get(instances.size() - 1);
        }
    }

    /** Whether rows read under the other catalog are still what this one would give. */
    boolean hasShapeOf(Catalog other) {
        return schemas().equals(other.schemas());
    }

    /** The first few tables by name, and how many more there are. */
    public String describe() {
        String first = tables.stream().limit(10).map(Table::name).collect(Collectors.joining(", "));
        return tables.size() > 10 ? first + " and " + (tables.size() - 10) + " more tables" : first;
    }

    Table table(int id) {
        return tables.stream().filter(table -> table.id == id).findFirst().orElseThrow();
    }

    /** How far to read, from a position up to a bound, before a table switches to its newer instance. */
    Position endBeforeSwitch(Position from, Position bound) {
        return tables.stream()
                .filter(table ->
                        table.instances.size() > 1 && !table.instanceAfter(from).equals(table.newest()))
                .map(table -> table.newest().completeAfter())
                .reduce(bound, Position::min);
    }

    /** Whether some table is read from another instance after the second position than after the first. */
    boolean switchesBetween(Position first, Position second) {
        return tables.stream()
                .anyMatch(table -> table.instances.size() > 1
                        && !table.instanceAfter(first).equals(table.instanceAfter(second)));
    }

    /** Whether a table has a newer instance that capture has not reached. */
    boolean awaitsInstance(Position newest) {
        return tables.stream()
                .anyMatch(table ->
                        table.instances.size() > 1 && table.newest().lowWater().isAfter(newest));
    }

    List<UncapturedColumn> uncapturedColumns() {
        return tables.stream()
                .filter(Table::isCaptured)
                .flatMap(table -> table.newest().uncapturedColumns().stream()
                        .map(column -> new UncapturedColumn(table.name, column)))
                .toList();
    }

    /** The instance to read of each table. */
    public List<CaptureInstance> instancesAfter(Position position) {
        return tables.stream()
                .filter(Table::isCaptured)
                .map(table -> table.instanceAfter(position))
                .toList();
    }

    public Stream<CaptureInstance> instances() {
        return tables.stream().flatMap(table -> table.instances.stream());
    }

    private List<TableSchema> schemas() {
        return instances().map(CaptureInstance::schema).toList();
    }
}
