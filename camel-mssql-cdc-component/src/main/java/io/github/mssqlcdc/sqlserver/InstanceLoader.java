package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.Capture;
import io.github.mssqlcdc.change.CaptureMethod;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.support.Texts;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks that a capture instance can be read, and prepares the statements for it and for its table. */
final class InstanceLoader {
    private static final Logger LOG = LoggerFactory.getLogger(InstanceLoader.class);

    private final Session session;
    private final Recording recording;
    private final CaptureMethod method;
    private final boolean readsTables;
    private final List<String> partitionBy;
    private final Exclusions exclusions;
    private final Set<String> reported = new HashSet<>();
    private boolean partitioned;

    record Loaded(
            Capture capture,
            Recording.Changes changes,
            SourceTable rows,
            @Nullable String retirement) {}

    InstanceLoader(Session session, Recording recording, SourceOptions options, Exclusions exclusions) {
        this.partitionBy = options.partitionBy();
        this.session = session;
        this.recording = recording;
        this.method = options.method();
        this.readsTables = options.readsTables();
        this.exclusions = exclusions;
    }

    /**
     * Null if a problem was added.
     *
     * @param siblings all instances of the table, oldest first
     */
    @Nullable
    Loaded load(ServerFacts facts, InstanceRow.Shape shape, List<InstanceRow.Shape> siblings, Problems problems) {
        Problems found = new Problems();
        TableName table = Objects.requireNonNull(shape.table());
        List<TableColumn> sources = TableColumn.of(session, shape.tableId());
        Set<String> excluded = exclusions.among(
                shape.tableId(), sources.stream().map(TableColumn::name).toList());
        List<KeyPart> key = KeyPart.of(session, shape);
        List<CapturedColumn> all = recording.columns(shape, sources, facts.user(), found);
        if (all == null) {
            problems.addAll(found);
            return null;
        }

        // A column that has been dropped keeps its old values in the change table.
        excluded.addAll(exclusions.among(
                shape.tableId(),
                all.stream()
                        .filter(CapturedColumn::dropped)
                        .map(CapturedColumn::name)
                        .toList()));
        List<CapturedColumn> columns =
                all.stream().filter(column -> !excluded.contains(column.name())).toList();
        List<@Nullable TableColumn> captured = columns.stream()
                .<@Nullable TableColumn>map(CapturedColumn::source)
                .toList();
        List<TableColumn> keyColumns = key.stream()
                .flatMap(part -> sources.stream().filter(column -> column.id() == part.columnId()))
                .toList();

        for (TableColumn column : keyColumns) {
            if (excluded.contains(column.name())) {
                found.add("excludeColumns has " + column.name() + ", which is a part of the key of " + table
                        + ". Take it out.");
            } else if (column.computed() && !captured.contains(column)) {
                found.add("The key of " + table + " has the computed column " + column.name()
                        + ", which CDC does not capture."
                        + " Enable the table with @index_name set to a unique index of plain columns.");
            } else if (!captured.contains(column)) {
                found.add("Capture instance " + shape.instance() + " lacks " + column.name() + ", a part of the key of "
                        + table + ". Run: " + Remedies.disableInstance(table, shape.instance()) + " "
                        + Remedies.enableLike(table, shape, shape.instance()));
            }
        }
        columns.stream()
                .filter(column -> column.type().decoder() == null)
                .forEach(column -> found.add("Column " + column.name() + " of " + table + " has the type "
                        + column.type().name() + ", which is not supported. Add it to excludeColumns."));
        if (readsTables && !session.mayRead(SourceTable.selectList(columns), table.quoted() + " AS c")) {
            found.add("The login cannot read " + table + " for a snapshot. Run: "
                    + Remedies.grantSelect(table.quoted(), facts.user()));
        }
        problems.addAll(found);
        if (found.count() > 0) {
            return null;
        }
        if (shape.equals(siblings.get(siblings.size() - 1))) {
            reportDrift(
                    table,
                    sources.stream().filter(column -> !excluded.contains(column.name()) && !captured.contains(column)),
                    siblings);
        }
        int[] keyIndexes = keyColumns.stream().mapToInt(captured::indexOf).toArray();
        Capture capture = new Capture(
                method,
                facts.database(),
                table,
                shape.instance(),
                columns.stream().map(CapturedColumn::describe).toList(),
                columns.stream().mapToInt(CapturedColumn::ordinal).toArray(),
                keyIndexes,
                partition(columns));
        return new Loaded(
                capture,
                recording.changes(shape, columns, keyIndexes),
                new SourceTable(shape.tableId(), table, columns, key, keyIndexes),
                recording.retirement(shape));
    }

    /** Empty unless the table has all of the columns; it is then partitioned by its key alone. */
    private int[] partition(List<CapturedColumn> columns) {
        List<String> names = columns.stream().map(CapturedColumn::name).toList();
        int[] indexes = partitionBy.stream()
                .flatMap(typed -> Names.matches(typed, names).stream().limit(1))
                .mapToInt(names::indexOf)
                .toArray();
        partitioned |= indexes.length == partitionBy.size();
        return indexes.length == partitionBy.size() ? indexes : new int[0];
    }

    void reportUnusedPartition(Problems problems) {
        if (!partitioned && problems.count() == 0) {
            problems.add("partitionBy has " + Texts.abbreviate(partitionBy.toString())
                    + ", which none of the endpoint's tables delivers.");
        }
    }

    private void reportDrift(TableName table, Stream<TableColumn> notCaptured, List<InstanceRow.Shape> instances) {
        List<String> names = notCaptured
                .filter(column -> !column.computed())
                .map(TableColumn::name)
                .toList();
        if (!names.isEmpty() && reported.add(table + " " + names)) {
            LOG.warn(
                    "{} has columns that are not captured, and so not delivered: {}. Add them to excludeColumns or, to capture them, run: {}",
                    table,
                    String.join(", ", names),
                    Remedies.addInstance(table, instances));
        }
    }
}
