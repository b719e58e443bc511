package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.sqlserver.InstanceDefinition;
import io.github.mssqlcdc.sqlserver.Problems;
import io.github.mssqlcdc.sqlserver.ServerFacts;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.TableLoader;
import io.github.mssqlcdc.sqlserver.WantedTables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates, rotates and drops capture instances. Each look decides from the server's catalog and the saved checkpoint alone, so a crash at any
 * step leaves nothing that the next look cannot finish.
 */
final class CaptureManager {
    private static final Logger LOG = LoggerFactory.getLogger(CaptureManager.class);
    private static final String IS_OWNER = "SELECT 1 WHERE IS_MEMBER('db_owner') = 1 OR USER_NAME() = N'dbo'";
    private static final int MOST_LOOKS_SKIPPED = 10;

    private final Session session;
    private final WantedTables wanted;
    private final InstanceNames names;
    private final InstancePlanner planner;
    private final Set<String> warned = new HashSet<>();
    private final Map<Integer, State> settled = new HashMap<>();
    private final Map<Integer, Retry> retries = new HashMap<>();
    private long looks;
    private boolean started;

    private record State(InstanceDefinition.CapturedTable table, List<InstanceRow> instances) {
        TableName name() {
            return Objects.requireNonNull(table.name());
        }

        InstanceRow newest() {
            return instances.get(instances.size() - 1);
        }
    }

    private record Retry(int failures, long look) {}

    CaptureManager(Session session, WantedTables wanted, InstanceNames names) {
        this.session = session;
        this.wanted = wanted;
        this.names = names;
        this.planner = new InstancePlanner(session, names);
    }

    void resume(Checkpoint saved) {
        wanted.resume(saved);
    }

    /** Without a saved checkpoint, it only enables the tables that have no instance. */
    void look(ServerFacts facts, @Nullable Checkpoint saved) {
        if (!started && (facts.readOnly() || !session.exists(IS_OWNER))) {
            throw new SetupException(
                    "manageCaptureInstances=true needs the primary, and a login that is db_owner there. Leave the option out, or run: "
                            + CdcRemedies.joinRole("db_owner", facts.user()));
        }
        if (!facts.cdcEnabled()) {
            return;
        }
        looks++;
        List<State> tables = list(facts);
        if (dropHalfMade(tables)) {
            tables = list(facts);
        }
        if (saved != null && dropReplaced(tables, saved)) {
            tables = list(facts);
        }
        List<State> due = tables.stream()
                .filter(state -> !started
                        || (!state.equals(settled.get(state.table.id()))
                                && isDue(state)
                                && (saved != null || state.instances.isEmpty())))
                .toList();
        if (!due.isEmpty() && create(facts, due, saved != null)) {
            // The reader cannot go on while a table has a half-made instance.
            dropHalfMade(list(facts));
        }
        started = true;
    }

    private List<State> list(ServerFacts facts) {
        Map<Integer, List<InstanceRow>> instances = InstanceRow.byTable(session);
        return wanted.list(facts).stream()
                .map(table -> new State(table, instances.getOrDefault(table.id(), List.of())))
                .toList();
    }

    /** No checkpoint can name such an instance, because the reader waits for it to be whole. */
    private boolean dropHalfMade(List<State> tables) {
        List<InstanceCall> calls = tables.stream()
                .flatMap(state -> state.instances.stream()
                        .filter(one -> one.halfMade() && names.isOwn(one.name()))
                        .map(one -> InstanceCall.disable(state.name(), one.name())))
                .toList();
        calls.forEach(call -> call.run(session));
        return !calls.isEmpty();
    }

    private boolean dropReplaced(List<State> tables, Checkpoint saved) {
        List<State> replaced = tables.stream()
                .filter(state ->
                        isRotating(state) && isDue(state) && state.newest().isReadFrom(saved))
                .toList();
        replaced.forEach(state -> attempt(
                state, InstanceCall.disable(state.name(), state.instances.get(0).name())));
        return !replaced.isEmpty();
    }

    private boolean isRotating(State state) {
        return state.instances.size() > 1 && names.isOwn(state.instances.get(0).name());
    }

    /** Returns whether it has tried to. */
    private boolean create(ServerFacts facts, List<State> tables, boolean mayRotate) {
        List<TableLoader.Draft> drafts =
                wanted.describe(facts, tables.stream().map(State::table).toList());
        Map<Integer, List<Integer>> captured = planner.columnsOf(tables.stream()
                .filter(state -> mayRotate && !state.instances.isEmpty())
                .map(State::newest)
                .toList());
        Map<State, InstanceCall> calls = new LinkedHashMap<>();
        Problems refusals = new Problems();
        for (int i = 0; i < tables.size(); i++) {
            State state = tables.get(i);
            TableLoader.Draft table = drafts.get(i);
            if (state.instances.isEmpty()) {
                calls.put(state, planner.first(table));
                refusals.addAll(table.problems(), " Or leave the table out.");
            } else if (mayRotate && !isRotating(state)) {
                InstanceCall call = planner.next(
                        table,
                        state.newest(),
                        captured.getOrDefault(state.newest().changeTableId(), List.of()));
                if (mayRotate(state, table, call != null)) {
                    calls.put(state, Objects.requireNonNull(call));
                }
            }
        }
        if (!started && !calls.isEmpty()) {
            wanted.reportUnusedExclusions(refusals);
        }
        refusals.throwIfAny();
        calls.forEach(this::attempt);
        return !calls.isEmpty();
    }

    private boolean mayRotate(State state, TableLoader.Draft table, boolean needed) {
        if (!needed || state.instances.size() > 1) {
            settled.put(state.table.id(), state);
            if (needed) {
                String older = state.instances.get(0).name();
                warn(state.name()
                        + " needs a new capture instance for its columns, but has two, and this consumer did not make "
                        + older + ". Once no consumer reads that one, run: "
                        + CdcRemedies.disableInstance(state.name(), older));
            }
            return false;
        }
        if (table.problems().count() > 0) {
            warn(state.name() + " gets no new capture instance for its columns. "
                    + table.problems().text());
            postpone(state);
            return false;
        }
        return true;
    }

    /** A failure holds the stream up only if the table would go without an instance, for good or at the start. */
    private void attempt(State state, InstanceCall call) {
        try {
            call.run(session);
            retries.remove(state.table.id());
        } catch (SetupException e) {
            if (state.instances.isEmpty()) {
                throw new SetupException(
                        "CDC cannot be enabled for " + state.name() + ". Fix that, or leave the table out. "
                                + e.getMessage(),
                        e);
            }
            failed(state, e);
        } catch (UnavailableException e) {
            if (!started) {
                throw e;
            }
            failed(state, e);
        }
    }

    private void failed(State state, RuntimeException e) {
        LOG.warn(
                "The capture instances of {} could not be changed. That will be tried again. {}",
                state.name(),
                e.getMessage());
        postpone(state);
    }

    private void postpone(State state) {
        int failures = retries.getOrDefault(state.table.id(), new Retry(0, 0)).failures;
        retries.put(state.table.id(), new Retry(failures + 1, looks + 1 + Math.min(failures, MOST_LOOKS_SKIPPED)));
    }

    private boolean isDue(State state) {
        Retry retry = retries.get(state.table.id());
        return retry == null || retry.look <= looks;
    }

    private void warn(String warning) {
        if (warned.add(warning)) {
            LOG.warn("{}", warning);
        }
    }
}
