package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.ExplainedException;
import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.DatabaseIdentity;
import io.github.mssqlcdc.replica.plan.Definitions;
import io.github.mssqlcdc.replica.plan.Layout;
import io.github.mssqlcdc.replica.plan.Names;
import io.github.mssqlcdc.replica.plan.TableClaims;
import io.github.mssqlcdc.replica.spi.SchemaChange;
import io.github.mssqlcdc.replica.spi.TableState;
import io.github.mssqlcdc.replica.spi.TargetReader;
import io.github.mssqlcdc.sqlserver.Problems;
import io.github.mssqlcdc.support.Texts;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Internal. Finds what a replica would refuse, before any row arrives. It only reads. */
public final class ReplicaCheck {
    private final TargetReader target;
    private final Names names;
    private final TableClaims claims;
    private final Problems problems = new Problems();
    private final Set<String> grants = new LinkedHashSet<>();

    /** Which of the source's tables are compared with the replica's. */
    public enum Scope {
        ALL_TABLES,
        /** Only the tables that the replica has not written yet. */
        NEW_TABLES
    }

    private ReplicaCheck(TargetReader target, Layout layout, Origin origin) {
        this.target = target;
        this.names = new Names(target.rules(), layout);
        this.claims = new TableClaims(target, names, origin);
    }

    /**
     * Runs every check.
     *
     * @param checkpoints the table of the consumer's checkpoint, in the replica's database
     */
    public static Problems of(
            MssqlCdcReplicaEndpoint replica,
            DatabaseIdentity source,
            List<TableSchema> tables,
            TableName checkpoints,
            Scope scope) {
        try (TargetReader target = replica.target().read()) {
            ReplicaCheck check =
                    new ReplicaCheck(target, replica.layout(), Origin.withoutConsumer(source.id(), tables));
            check.run(tables, checkpoints, scope);
            return check.problems;
        }
    }

    private void run(List<TableSchema> tables, TableName checkpoints, Scope scope) {
        need(checkpoints, TargetReader.Access.KEEP_ROWS);
        Map<Integer, TableState> states = new HashMap<>();
        attempt(() -> states.putAll(claims.byObjectId()));
        states.values().removeIf(state -> !state.isWritten());
        grants.addAll(target.checkDatabase(!states.isEmpty(), problems));
        checkSharedTargets(tables);
        for (TableSchema table : tables) {
            TableState state = states.get(table.objectId());
            if (state == null || scope == Scope.ALL_TABLES) {
                attempt(() -> checkTable(table, state, states.values()));
            }
        }
        if (!grants.isEmpty()) {
            problems.add("The replica's login lacks rights. In PostgreSQL, run:" + Texts.list(grants));
        }
    }

    private void checkSharedTargets(List<TableSchema> tables) {
        Map<String, TableName> owners = new HashMap<>();
        for (TableSchema table : tables) {
            TableName owner = owners.putIfAbsent(names.target(table.table()), table.table());
            if (owner != null) {
                problems.add(Wording.of(
                        "%s would share the replica's table %s with %s. Leave one of the two tables out with {excludeTables}, and copy that table with another {schema}.",
                        table.table(), names.replica(table.table()), owner));
            }
        }
    }

    /** @param state null if the replica has not written the table */
    private void checkTable(TableSchema table, @Nullable TableState state, Collection<TableState> all) {
        TableName name = state == null ? table.table() : state.source();
        TableName rows = names.replica(name);
        if (names.rules().isSystemSchema(rows.schema())) {
            throw new SetupException(Wording.of(
                    "The replica's database keeps the schema name %s for itself. Choose another {schema}.",
                    rows.schema()));
        }
        Definitions.requireUsableKey(table);
        need(rows, names.layout().softDelete() ? TargetReader.Access.KEEP_ROWS : TargetReader.Access.DELETE_ROWS);
        if (names.layout().history()) {
            need(names.history(name), TargetReader.Access.KEEP_ROWS);
        }
        if (state == null
                && all.stream().anyMatch(other -> other.target().equals(names.target(name)) && isRenamed(other))) {
            // The replica's table of this name will move away.
            return;
        }
        boolean isNew =
                state == null && claims.requireFree(name, table.objectId()).isEmpty();
        Definitions.Plan plan = new Definitions(target, names, table, name, state, Set.of()).plan();
        List<SchemaChange> changes = plan.changes();
        names.rules().sizeWarning(plan.table()).ifPresent(problems::warn);
        target.requirePossible(changes);
        changes.stream()
                .filter(change -> change instanceof SchemaChange.AddColumn || change instanceof SchemaChange.ChangeType)
                .forEach(change -> need(change.table(), TargetReader.Access.ALTER));
        if (isNew && grants.isEmpty() && claims.hasRows(name)) {
            problems.warn(Wording.of(
                    "The replica's table %s has rows that this replica did not write. The first copy deletes the rows that the source lacks, or flags them under {softDelete=true}.",
                    rows));
        }
    }

    private boolean isRenamed(TableState state) {
        TableSchema now = claims.origin().tables().get(state.objectId());
        return now != null && !now.table().equals(state.source());
    }

    private void need(TableName table, TargetReader.Access access) {
        grants.addAll(target.missingGrants(table, access));
    }

    /** One table's refusal does not hide the next table's. */
    private void attempt(Runnable check) {
        try {
            check.run();
        } catch (ExplainedException e) {
            problems.add(e.wording());
        }
    }
}
