package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.GapPolicy;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.monitor.Status;
import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.source.OperatorCommands;
import io.github.mssqlcdc.source.StartPoint;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Something that an operator asks of a running engine. It only works out the checkpoint to go on from. */
@FunctionalInterface
public interface OperatorCommand {
    /** Throws if it cannot be done. */
    Checkpoint apply(Situation now);

    /**
     * What a command can see.
     *
     * @param done the last finished checkpoint
     * @param stuck the batch after it, if the route has failed that
     */
    record Situation(Checkpoint done, @Nullable ChangeBatch stuck, Status status, OperatorCommands commands) {}

    static OperatorCommand snapshotAgain(TableName table) {
        return now -> now.commands.snapshotAgain(now.done, table);
    }

    static OperatorCommand passGap(GapPolicy policy) {
        return now -> {
            if (now.status.activity() != Status.Activity.GAP) {
                throw new SetupException("The consumer has not stopped at a gap.");
            }
            return now.commands.passGaps(now.done, policy);
        };
    }

    static OperatorCommand moveTo(StartPoint point) {
        return now -> now.commands.moveTo(now.done, point);
    }

    static OperatorCommand skipChange(String eventId, Consumer<ChangeBatch> keep) {
        return now -> {
            ChangeBatch batch = now.stuck;
            if (batch == null) {
                throw new SetupException("The consumer is not stuck on a change.");
            }
            if (!batch.last().id().equals(eventId)) {
                throw new SetupException(
                        "The consumer is stuck on " + batch.last().id() + ".");
            }
            if (batch.changes().size() > 1) {
                throw new SetupException(
                        "The consumer is stuck on a " + batch.describe()
                                + ". The consumer is still looking for the change that fails, and the status will name that change.");
            }
            ChangeRow change = batch.last().row();
            if (change.operation() == Operation.SNAPSHOT && change.key() == null) {
                throw new SetupException(
                        "The snapshot of a table without a key would start over and deliver this row again, so the row cannot be skipped.");
            }
            LoggerFactory.getLogger(OperatorCommand.class).warn("Asked to skip the {}.", batch.describe());
            keep.accept(batch);
            return batch.checkpoint();
        };
    }
}
