package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.OmittedColumn;
import io.github.mssqlcdc.change.Problem;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.ExcludedColumn;
import io.github.mssqlcdc.options.Names;
import io.github.mssqlcdc.support.Texts;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that source tables can be read as the options ask, and works out their schemas. */
public final class TableLoader {
    private final Session session;
    private final boolean readsTables;
    private final List<String> partitionBy;
    private final ExcludedColumns exclusions;
    private boolean partitioned;

    /** @param readsTables whether the login must be able to read the source tables too */
    TableLoader(Session session, SourceOptions options, ExcludedColumns exclusions, boolean readsTables) {
        this.session = session;
        this.readsTables = readsTables;
        this.partitionBy = options.partitionBy();
        this.exclusions = exclusions;
    }

    boolean isExcluded(int tableId, String column) {
        return !exclusions.among(tableId, List.of(column)).isEmpty();
    }

    void reportUnusedExclusions(Problems problems) {
        exclusions.reportUnused(problems);
    }

    /** A name that matches nothing is most likely mistyped. */
    void reportUnusedOptions(Problems problems) {
        reportUnusedExclusions(problems);
        if (!partitioned && problems.count() == 0) {
            problems.add(Wording.of(
                    "{partitionBy} has %s, which is not a delivered column of any of the endpoint's tables.",
                    Texts.abbreviate(partitionBy.toString())));
        }
    }

    /** The table of each instance, in the same order. */
    List<Draft> drafts(ServerFacts facts, List<? extends InstanceDefinition> instances, ReadRights rights) {
        exclusions.resolve();
        List<Integer> ids =
                instances.stream().map(instance -> instance.table().id()).toList();
        Map<Integer, List<TableColumn>> columns = TableColumn.of(session, ids);
        Map<Integer, List<KeyPart>> keys = KeyPart.of(session, ids);
        return instances.stream()
                .map(instance -> new Draft(
                        facts,
                        rights,
                        instance.table(),
                        columns.getOrDefault(instance.table().id(), List.of()),
                        keys.getOrDefault(instance.table().id(), List.of()),
                        instance.keyIndex()))
                .toList();
    }

    /** A table as the catalog has it, before the method of capture has said which columns it supplies. */
    public final class Draft {
        private final ServerFacts facts;
        private final ReadRights rights;
        private final int id;
        private final TableName name;
        private final List<TableColumn> columns;
        private final List<KeyPart> uniqueIndexes;
        private final List<KeyPart> key;
        private final List<ExcludedColumn> excluded;
        private final Problems problems = new Problems();

        private Draft(
                ServerFacts facts,
                ReadRights rights,
                InstanceDefinition.CapturedTable table,
                List<TableColumn> columns,
                List<KeyPart> uniqueIndexes,
                @Nullable String keyIndex) {
            this.facts = facts;
            this.rights = rights;
            this.id = table.id();
            this.name = Objects.requireNonNull(table.name());
            this.columns = columns;
            this.uniqueIndexes = uniqueIndexes;
            this.key = KeyPart.key(uniqueIndexes, keyIndex);
            this.excluded = exclusions.update(id, name, columns, problems);
        }

        public int id() {
            return id;
        }

        public TableName name() {
            return name;
        }

        public ServerFacts facts() {
            return facts;
        }

        /** What stands in the way of reading it. */
        public Problems problems() {
            return problems;
        }

        /** Adds a problem that leaves wrong values among the changes, also once it is fixed. */
        public void garblesChanges(Wording problem) {
            problems.addGarbled(id, problem);
        }

        /** Adds the problem, later, if the login may not select this. */
        public void requireRight(String columnList, String from, Problem problem) {
            rights.require(columnList, from, () -> problems.add(problem));
        }

        /** Adds a problem, later, if the login may not select these columns of the source table. */
        public void requireColumns(List<CapturedColumn> read) {
            rights.requireColumns(name, read, columns.stream().anyMatch(this::isExcluded), facts.user(), problems::add);
        }

        public List<TableColumn> columns() {
            return columns;
        }

        public boolean isExcluded(TableColumn column) {
            return excluded.stream().anyMatch(one -> one.id() == column.id());
        }

        public List<TableColumn> keyColumns() {
            return key.stream()
                    .flatMap(part -> columns.stream().filter(column -> column.id() == part.columnId()))
                    .toList();
        }

        /** The unique index to enable CDC with. It is null if CDC can capture the present key, or if no index is fit to be the key. */
        public @Nullable String substituteKey() {
            if (!key.isEmpty() && keyColumns().stream().noneMatch(TableColumn::computed)) {
                return null;
            }
            return KeyPart.bestIndex(
                    uniqueIndexes,
                    columns.stream()
                            .filter(this::canBeInKey)
                            .map(TableColumn::id)
                            .collect(Collectors.toSet()));
        }

        /** The columns and the key that the table would have if capture were enabled as advised. */
        TableSchema onceEnabled() {
            String substitute = substituteKey();
            List<TableColumn> read = columns.stream()
                    .filter(column -> !column.computed() && !isExcluded(column))
                    .toList();
            List<Integer> ids = read.stream().map(TableColumn::id).toList();
            int[] keyIndexes = (substitute == null ? key : KeyPart.key(uniqueIndexes, substitute))
                    .stream().mapToInt(part -> ids.indexOf(part.columnId())).toArray();
            return new TableSchema(
                    facts.database(),
                    name,
                    id,
                    null,
                    false,
                    read.stream()
                            .map(column -> CapturedColumn.of(column).describe())
                            .toList(),
                    omitted(read),
                    Arrays.stream(keyIndexes).allMatch(index -> index >= 0) ? keyIndexes : new int[0],
                    new int[0]);
        }

        /** A rowversion, which the catalog calls timestamp, is unique but changes with every update. */
        private boolean canBeInKey(TableColumn column) {
            return !column.nullable()
                    && !column.computed()
                    && !column.encrypted()
                    && !isExcluded(column)
                    && !column.type().masked()
                    && column.type().decoder() != null
                    && !column.type().name().equals("timestamp");
        }

        /**
         * Returns null if there are problems, also from before.
         *
         * @param supplied the columns that the method of capture supplies. Unless the whole key is among them, the table has none
         * @param hasOldRows whether the method of capture gives the old row of an update
         */
        public @Nullable SourceTable finish(
                List<CapturedColumn> supplied, @Nullable String captureInstance, boolean hasOldRows) {
            // A column that has been dropped keeps its old values in a change table.
            Set<String> dropped = exclusions.among(
                    id,
                    supplied.stream()
                            .filter(CapturedColumn::dropped)
                            .map(CapturedColumn::name)
                            .toList());
            supplied.stream()
                    .filter(column -> column.dropped() && exclusions.hasLost(id, column.sourceId(), column.name()))
                    .forEach(column -> dropped.add(column.name()));
            List<CapturedColumn> read = supplied.stream()
                    .filter(column ->
                            column.source() == null ? !dropped.contains(column.name()) : !isExcluded(column.source()))
                    .toList();
            boolean keyed = sources(supplied).containsAll(keyColumns());
            List<TableColumn> keyColumns = keyed ? keyColumns() : List.of();
            keyColumns.stream()
                    .filter(this::isExcluded)
                    .forEach(column -> problems.add(Wording.of(
                            "{excludeColumns} has %s, which is a part of the key of %s. Remove the column from {excludeColumns}.",
                            column.name(), name)));
            read.forEach(column -> check(column, column.source() != null && keyColumns.contains(column.source())));
            if (problems.count() > 0) {
                return null;
            }
            List<String> masked = read.stream()
                    .filter(CapturedColumn::masked)
                    .map(CapturedColumn::name)
                    .toList();
            if (!masked.isEmpty()) {
                problems.warn(Wording.of(
                        "These columns of %s are masked for the login, so their masks are delivered in place of their values: %s. Add them to {excludeColumns}. Or, for the real values, run: %s",
                        name, String.join(", ", masked), Grants.unmask(facts.user())));
            }
            if (readsTables) {
                requireColumns(read);
            }
            int[] keyIndexes =
                    keyColumns.stream().mapToInt(sources(read)::indexOf).toArray();
            TableSchema schema = new TableSchema(
                    facts.database(),
                    name,
                    id,
                    captureInstance,
                    !hasOldRows,
                    read.stream().map(CapturedColumn::describe).toList(),
                    Stream.concat(
                                    omitted(sources(read)).stream(),
                                    dropped.stream()
                                            .map(column -> new OmittedColumn(0, column, OmittedColumn.Reason.EXCLUDED)))
                            .toList(),
                    keyIndexes,
                    partition(read));
            return new SourceTable(session, schema, read, keyed ? key : List.of(), keyIndexes, excluded, facts);
        }

        private List<OmittedColumn> omitted(List<? extends @Nullable TableColumn> delivered) {
            Set<@Nullable TableColumn> known = new HashSet<>(delivered);
            return columns.stream()
                    .filter(column -> !known.contains(column))
                    .map(column -> new OmittedColumn(column.id(), column.name(), whyOmitted(column)))
                    .toList();
        }

        private OmittedColumn.Reason whyOmitted(TableColumn column) {
            if (isExcluded(column)) {
                return OmittedColumn.Reason.EXCLUDED;
            }
            return column.computed() ? OmittedColumn.Reason.COMPUTED : OmittedColumn.Reason.NOT_CAPTURED;
        }

        private void check(CapturedColumn column, boolean inKey) {
            String subject = "Column " + column.name() + " of " + name;
            Wording remedy = inKey
                    ? Wording.of(" The column is a part of the key, so the table cannot be read.")
                    : Wording.of(" Add it to {excludeColumns}.");
            if (column.source() != null && column.source().encrypted()) {
                problems.add(Wording.of("%s uses Always Encrypted, which is not supported.%s", subject, remedy));
            } else if (column.type().decoder() == null) {
                problems.add(Wording.of(
                        "%s has the type %s, which is not supported.%s",
                        subject, column.type().name(), remedy));
            } else if (inKey && column.masked()) {
                problems.add(
                        subject + " is a part of the key, and is masked, so rows cannot be told apart. Run: ",
                        Grants.unmask(facts.user()));
            }
        }
    }

    private static List<@Nullable TableColumn> sources(List<CapturedColumn> columns) {
        return columns.stream()
                .<@Nullable TableColumn>map(CapturedColumn::source)
                .toList();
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
}
