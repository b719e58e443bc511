package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.source.Catalog;
import io.github.mssqlcdc.source.UnreadTable;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The user tables that an endpoint asks for, whether or not they are captured. */
public final class WantedTables {
    private static final String USER_TABLES = """
            SELECT t.object_id, t.schema_id, s.name, t.name, t.modify_date, %s
            FROM sys.tables AS t JOIN sys.schemas AS s ON s.schema_id = t.schema_id
            WHERE t.is_ms_shipped = 0 AND s.name <> N'cdc' ORDER BY t.object_id""".formatted(SqlType.UNMASKS);

    private final Session session;
    private final List<String> checkpointTable;
    private final TableResolver resolver;
    private final TableLoader loader;
    private @Nullable List<UserTable> all;
    private List<InstanceDefinition.CapturedTable> wanted = List.of();

    /** A wildcard never takes the checkpoint table. */
    WantedTables(Session session, InstanceCatalog<?> instances, SourceOptions options, Exclusions exclusions) {
        this.session = session;
        this.checkpointTable =
                Optional.ofNullable(options.management()).map(SourceOptions.Management::checkpointTable).stream()
                        .toList();
        this.resolver = new TableResolver(session, instances, options, exclusions, options.management() != null);
        this.loader = new TableLoader(session, options, exclusions.columns(), false);
    }

    /** As they are now. The first call throws if a name matches no table. */
    public List<InstanceDefinition.CapturedTable> list(ServerFacts facts) {
        Problems missing = new Problems();
        boolean first = all == null;
        List<InstanceDefinition.CapturedTable> tables = list(facts, missing);
        if (first && missing.count() > 0) {
            all = null;
            missing.throwIfAny();
        }
        return tables;
    }

    List<InstanceDefinition.CapturedTable> list(ServerFacts facts, Problems missing) {
        List<UserTable> present =
                session.list(USER_TABLES, row -> new UserTable(InstanceDefinition.CapturedTable.read(row, 1)));
        if (!present.equals(all)) {
            resolver.resolve(present, facts, missing, missing);
            Collection<Integer> checkpoints = Lookups.each(session, "OBJECT_ID(?, 'U')", checkpointTable, name -> name)
                    .values();
            wanted = present.stream()
                    .filter(one -> resolver.reads(one)
                            && !(resolver.isByWildcard(one)
                                    && checkpoints.contains(one.table().id())))
                    .map(UserTable::table)
                    .toList();
            all = present;
        }
        return wanted;
    }

    List<UnreadTable> unread(ServerFacts facts, Catalog catalog) {
        Set<Integer> wantedIds = list(facts, new Problems()).stream()
                .map(InstanceDefinition.CapturedTable::id)
                .collect(Collectors.toSet());
        Set<Integer> read =
                catalog.instances().map(one -> one.schema().objectId()).collect(Collectors.toSet());
        return Objects.requireNonNull(all).stream()
                .map(UserTable::table)
                .filter(table -> !read.contains(table.id()))
                .map(table -> new UnreadTable(
                        table.id(),
                        Objects.requireNonNull(table.name()),
                        whyUnread(table.id(), wantedIds.contains(table.id()), catalog)))
                .toList();
    }

    /** A captured table that is wanted and is not read was excluded by the name of its capture instance. */
    private UnreadTable.Reason whyUnread(int id, boolean isWanted, Catalog catalog) {
        if (resolver.isExcluded(id) || (isWanted && catalog.others().contains(id))) {
            return UnreadTable.Reason.EXCLUDED;
        }
        return isWanted ? UnreadTable.Reason.NOT_CAPTURED : UnreadTable.Reason.NOT_SELECTED;
    }

    /** Their columns and keys, in the same order. */
    public List<TableLoader.Draft> describe(ServerFacts facts, List<InstanceDefinition.CapturedTable> tables) {
        return loader.drafts(facts, tables.stream().map(UserTable::new).toList(), new ReadRights(session));
    }

    /** Once all tables have been described, adds each name in excludeColumns that is none of their columns. */
    public void reportUnusedExclusions(Problems problems) {
        loader.reportUnusedExclusions(problems);
    }
}
