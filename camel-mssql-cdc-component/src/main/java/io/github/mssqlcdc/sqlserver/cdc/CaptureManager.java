package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.TableState;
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
import java.util.Optional;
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
    private final Set<Wording> warned = new HashSet<>();
    private final Map<Integer, State> settled = new HashMap<>();
    private final Map<Integer, Retry> retries = new HashMap<>();
    private List<TableState> known = List.of();
    private long looks;
    private boolean started;
    private boolean awaitsCheckpoint;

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
        known = saved.tables();
    }

    static Optional<Wording> whyNotAllowed(Session session, ServerFacts facts) {
        return facts.readOnly() || !session.exists(IS_OWNER)
                ? Optional.of(Wording.of(
                        "{manageCaptureInstances=true} needs the primary, and a login that is db_owner there. Leave the option out, or run: %s",
                        CdcRemedies.joinRole("db_owner", facts.user())))
                : Optional.empty();
    }

    /** Without a saved checkpoint, it only enables the tables that have no instance. */
    void look(ServerFacts facts, @Nullable Checkpoint saved) {
        Optional<Wording> refusal = started ? Optional.empty() : whyNotAllowed(session, facts);
        if (refusal.isPresent()) {
            throw new SetupException(refusal.get());
        }
        if (!facts.cdcEnabled()) {
            return;
        }
        looks++;
        awaitsCheckpoint = saved == null;
        known = saved == null ? known : saved.tables();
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

    /** Whether the last look has left a new column, or the search for one, until a later checkpoint is saved. */
    boolean awaitsCheckpoint() {
        return awaitsCheckpoint;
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
            InstanceCall call = null;
            if (state.instances.isEmpty()) {
                call = first(state, table, refusals);
            } else if (mayRotate) {
                List<Integer> columns = captured.getOrDefault(state.newest().changeTableId(), List.of());
                if (isRotating(state)) {
                    awaitsCheckpoint |= planner.next(table, state.newest(), columns) != null;
                } else {
                    call = next(state, table, columns);
                }
            }
            if (call != null) {
                calls.put(state, call);
            }
        }
        if (!started && !calls.isEmpty()) {
            wanted.reportUnusedExclusions(refusals);
        }
        refusals.throwIfAny();
        calls.forEach(this::attempt);
        return !calls.isEmpty();
    }

    /** A table that cannot have one fails the start. Later it waits, and gets its snapshot once it can. */
    private @Nullable InstanceCall first(State state, TableLoader.Draft table, Problems refusals) {
        List<TableState> earlier = withAnothersSettings(state);
        if (!earlier.isEmpty()) {
            warn(
                    Wording.plain(
                            earlier.stream().anyMatch(one -> one.id() == state.table.id())
                                    ? "CDC was disabled for " + state.name()
                                            + ". Enable it by hand, because this consumer did not choose the columns and the role of the table's capture instance."
                                    : state.name()
                                            + " has the name of an earlier table, and someone else may have chosen the columns and the role of the earlier table's capture instance. Enable CDC for the new table by hand."));
            settled.put(state.table.id(), state);
            return null;
        }
        InstanceCall call = planner.first(table);
        if (!started) {
            refusals.addAll(table.problems(), Wording.of(" Or leave the table out."));
            return call;
        }
        return isPossible(state, table) ? call : null;
    }

    /** The entries of this table, or of an earlier one of its name, whose instance this consumer is not known to have set up. */
    private List<TableState> withAnothersSettings(State state) {
        return known.stream()
                .filter(table -> table.id() == state.table.id()
                        || table.name().matches(state.name().toString()))
                // Before format 3, only the instance's name shows it.
                .filter(table -> !table.ownSettings()
                        && !names.isOriginal(table.instance().textOr("").split(" ", 2)[0]))
                .toList();
    }

    private @Nullable InstanceCall next(State state, TableLoader.Draft table, List<Integer> captured) {
        InstanceCall call = planner.next(table, state.newest(), captured);
        if (call != null && state.instances.size() == 1) {
            return isPossible(state, table) ? call : null;
        }
        settled.put(state.table.id(), state);
        List<String> uncaptured = InstancePlanner.uncaptured(table, captured);
        if (call != null) {
            String older = state.instances.get(0).name();
            warn(Wording.of(
                    "%s needs a new capture instance for its columns, but already has the maximum of two, and this consumer did not make %s. Once no consumer reads that instance, run: %s",
                    state.name(), older, CdcRemedies.disableInstance(state.name(), older)));
        } else if (!uncaptured.isEmpty()) {
            warn(Wording.of(
                    "%s has columns that are not captured: %s. A column that was left out when the capture instance was made is not added automatically. Add the columns to {excludeColumns}, or add an instance by hand.",
                    state.name(), String.join(", ", uncaptured)));
        }
        return null;
    }

    private boolean isPossible(State state, TableLoader.Draft table) {
        if (table.problems().count() > 0) {
            warn(Wording.of(
                    "%s gets no new capture instance. %s",
                    state.name(), table.problems().wording()));
            postpone(state);
        }
        return table.problems().count() == 0;
    }

    /** A failure holds the stream up only at the start. */
    private void attempt(State state, InstanceCall call) {
        try {
            call.run(session);
            retries.remove(state.table.id());
        } catch (SetupException e) {
            if (!started) {
                throw new SetupException(
                        Wording.of(
                                "CDC cannot be enabled for %s. Fix the cause, or leave the table out. %s",
                                state.name(), e.wording()),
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
                "The capture instances of {} could not be changed. The consumer will try again. {}",
                state.name(),
                Wording.messageOf(e));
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

    private void warn(Wording warning) {
        if (warned.add(warning)) {
            LOG.warn("{}", warning);
        }
    }
}
