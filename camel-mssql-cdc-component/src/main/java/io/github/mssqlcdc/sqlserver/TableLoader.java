package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.options.Names;
import io.github.mssqlcdc.support.Texts;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks that a source table can be read as the options ask, and works out its schema. */
public final class TableLoader {
    private final Session session;
    private final boolean readsTables;
    private final List<String> partitionBy;
    private final Exclusions exclusions;
    private boolean partitioned;

    /** @param readsTables whether the login must be able to read the source tables too */
    TableLoader(Session session, SourceOptions options, boolean readsTables) {
        this.session = session;
        this.readsTables = readsTables;
        this.partitionBy = options.partitionBy();
        this.exclusions = new Exclusions(options.excludeColumns());
    }

    void resolveExclusions() {
        exclusions.resolve(session);
    }

    /** A name that matches nothing is most likely mistyped. */
    void reportUnusedOptions(Problems problems) {
        exclusions.reportUnused(problems);
        if (!partitioned && problems.count() == 0) {
            problems.add("partitionBy has " + Texts.abbreviate(partitionBy.toString())
                    + ", which none of the endpoint's tables delivers.");
        }
    }

    Draft draft(ServerFacts facts, InstanceDefinition instance) {
        return new Draft(
                facts,
                instance.table(),
                TableColumn.of(session, instance.table().id()),
                KeyPart.of(session, instance));
    }

    /** A table as the catalog has it, before the method of capture has said which columns it supplies. */
    public final class Draft {
        private final ServerFacts facts;
        private final int id;
        private final TableName name;
        private final List<TableColumn> columns;
        private final List<KeyPart> key;
        private final Set<String> excluded;

        private Draft(
                ServerFacts facts,
                InstanceDefinition.CapturedTable table,
                List<TableColumn> columns,
                List<KeyPart> key) {
            this.facts = facts;
            this.id = table.id();
            this.name = Objects.requireNonNull(table.name());
            this.columns = columns;
            this.key = key;
            this.excluded =
                    exclusions.among(id, columns.stream().map(TableColumn::name).toList());
        }

        public TableName name() {
            return name;
        }

        public String user() {
            return facts.user();
        }

        public List<TableColumn> columns() {
            return columns;
        }

        public boolean isExcluded(TableColumn column) {
            return excluded.contains(column.name());
        }

        public List<TableColumn> keyColumns() {
            return key.stream()
                    .flatMap(part -> columns.stream().filter(column -> column.id() == part.columnId()))
                    .toList();
        }

        /**
         * Returns null if there are problems, also from before.
         *
         * @param supplied the columns that the method of capture supplies, with the key among them
         */
        public @Nullable SourceTable finish(
                List<CapturedColumn> supplied, @Nullable String captureInstance, Problems problems) {
            // A column that has been dropped keeps its old values in a change table.
            excluded.addAll(exclusions.among(
                    id,
                    supplied.stream()
                            .filter(CapturedColumn::dropped)
                            .map(CapturedColumn::name)
                            .toList()));
            List<CapturedColumn> read = supplied.stream()
                    .filter(column -> !excluded.contains(column.name()))
                    .toList();
            keyColumns().stream()
                    .filter(this::isExcluded)
                    .forEach(column -> problems.add("excludeColumns has " + column.name()
                            + ", which is a part of the key of " + name + ". Take it out."));
            read.stream()
                    .filter(column -> column.type().decoder() == null)
                    .forEach(column -> problems.add("Column " + column.name() + " of " + name + " has the type "
                            + column.type().name() + ", which is not supported. Add it to excludeColumns."));
            if (readsTables && !session.mayRead(SourceTable.selectList(read), name.quoted() + " AS c")) {
                problems.add("The login cannot read " + name + " for a snapshot. Run: "
                        + Grants.select(name.quoted(), user()));
            }
            if (problems.count() > 0) {
                return null;
            }
            List<@Nullable TableColumn> sources = read.stream()
                    .<@Nullable TableColumn>map(CapturedColumn::source)
                    .toList();
            int[] keyIndexes = keyColumns().stream().mapToInt(sources::indexOf).toArray();
            TableSchema schema = new TableSchema(
                    facts.database(),
                    name,
                    id,
                    captureInstance,
                    read.stream().map(CapturedColumn::describe).toList(),
                    keyIndexes,
                    partition(read));
            return new SourceTable(session, schema, read, key, keyIndexes);
        }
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
