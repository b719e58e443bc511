package io.github.mssqlcdc;

import io.github.mssqlcdc.change.GapException;
import io.github.mssqlcdc.change.GapPolicy;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.monitor.CheckpointSummary;
import io.github.mssqlcdc.options.Names;
import io.github.mssqlcdc.source.FirstCheckpoint;
import io.github.mssqlcdc.source.OperatorCommands;
import io.github.mssqlcdc.source.StartPoint;
import io.github.mssqlcdc.sqlserver.ServerErrors;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.camel.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/**
 * Internal. The checkpoints in an endpoint's file or table, and the operations of {@link Control} on one that no consumer has.
 */
public final class StoredCheckpoints {
    private final MssqlCdcEndpoint endpoint;
    private final MssqlCdcConfiguration options;

    /** An operation, given the checkpoint and what works out the next one. */
    private interface Operation {
        Checkpoint apply(OperatorCommands commands, Checkpoint checkpoint);
    }

    public StoredCheckpoints(MssqlCdcEndpoint endpoint) {
        endpoint.requireUsable();
        this.endpoint = endpoint;
        this.options = endpoint.getConfiguration();
    }

    /** By name: the one of checkpointName, or else all. It takes no lock, and creates nothing. Throws if there is none. */
    public Map<String, CheckpointSummary> read() {
        Map<String, Checkpoint> all = all();
        String wanted = CheckpointLocation.given(options.getCheckpointName());
        if (all.isEmpty() || (wanted != null && !all.containsKey(wanted))) {
            throw new SetupException(
                    all.isEmpty()
                            ? "There is no checkpoint in "
                                    + Objects.requireNonNullElse(
                                            options.getCheckpointFile(), "table " + options.getCheckpointTable())
                                    + "."
                            : "There is no checkpoint '" + wanted + "'. These exist: " + all.keySet());
        }
        Map<String, CheckpointSummary> found = new TreeMap<>();
        all.forEach((name, checkpoint) -> found.put(name, CheckpointSummary.of(checkpoint)));
        found.keySet().removeIf(name -> wanted != null && !name.equals(wanted));
        return found;
    }

    /** Every checkpoint in the file or the table, by name. */
    public Map<String, Checkpoint> all() {
        return CheckpointLocation.readAll(options, name -> true);
    }

    /** The checkpoint of checkpointName; null if there is none. Another checkpoint that is damaged does not matter. */
    public @Nullable Checkpoint saved() {
        String wanted = Objects.requireNonNullElse(CheckpointLocation.given(options.getCheckpointName()), "default");
        return CheckpointLocation.readAll(options, wanted::equals).get(wanted);
    }

    /** Like {@link #saved()}, but null also if the endpoint has neither a checkpoint file nor a checkpoint table. */
    public @Nullable Checkpoint savedIfReadable() {
        return CheckpointLocation.given(options.getCheckpointFile()) == null
                        && CheckpointLocation.given(options.getCheckpointTable()) == null
                ? null
                : saved();
    }

    /** The checkpointTable, as its database spells it. */
    public TableName table() {
        return CheckpointLocation.table(options);
    }

    /** Throws what the consumer of a replica would throw about its options, its start point or its checkpoint. It writes nothing. */
    public void rehearseStart() throws Exception {
        Consumer unused = endpoint.createConsumer(exchange -> {});
        Checkpoint saved = saved();
        options.setManageCaptureInstances(false);
        try (SourceAccess access = new SourceAccess(endpoint)) {
            FirstCheckpoint first = access.begin(saved);
            if (saved != null && options.getOnGap() == GapPolicy.FAIL) {
                new OperatorCommands(access.source(), access.reading().withSinkFollowingIds(true))
                        .passGaps(first.checkpoint(), GapPolicy.FAIL);
            }
        }
    }

    public void snapshotAgain(String table, boolean takeOver) throws InterruptedException {
        TableName name = Names.oneTable("snapshot-again", table);
        edit((commands, checkpoint) -> commands.snapshotAgain(checkpoint, name), takeOver);
    }

    public void moveTo(String point, boolean takeOver) throws InterruptedException {
        StartPoint start = options.getCaptureMethod().strategy().anyStartPoint(point);
        edit((commands, checkpoint) -> commands.moveTo(checkpoint, start), takeOver);
    }

    public void passGap(GapPolicy policy, boolean takeOver) throws InterruptedException {
        edit(
                (commands, checkpoint) -> {
                    try {
                        commands.passGaps(checkpoint, GapPolicy.FAIL);
                    } catch (GapException found) {
                        return commands.passGaps(checkpoint, policy);
                    }
                    throw new SetupException("There is no gap after this checkpoint.");
                },
                takeOver);
    }

    private void edit(Operation operation, boolean takeOver) throws InterruptedException {
        Set<String> names = read().keySet();
        if (names.size() > 1) {
            throw new SetupException(
                    Wording.of("There are several checkpoints. Choose a checkpoint with {checkpointName}: %s", names));
        }
        options.setCheckpointName(names.iterator().next());
        CheckpointLocation location =
                CheckpointLocation.of(endpoint.getCamelContext(), options, EndpointSettings.dataSource(options));
        location.claim();
        try {
            CheckpointLocation.editor(options).edit(checkpoint -> apply(operation, checkpoint), takeOver);
        } catch (DataAccessException | TransactionException e) {
            throw ServerErrors.ofCheckpoint(e);
        } finally {
            location.release();
        }
    }

    private Checkpoint apply(Operation operation, Checkpoint saved) {
        try (SourceAccess access = new SourceAccess(endpoint)) {
            OperatorCommands commands = new OperatorCommands(access.source(), access.reading());
            commands.requireOwn(saved);
            return OperatorCommands.withoutNewTables(saved, operation.apply(commands, saved));
        }
    }
}
