package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.Replica;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.support.Savepoints;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the engine delivers. With lanes, several threads call it at once. */
public interface ChangeSink {
    /**
     * Delivers a batch, and returns only when nothing is working on it any more.
     *
     * @param index the batch's place among those of its poll
     * @param size how many batches that poll has
     * @param savepoints of the transaction that is open on this thread; null if there is none
     * @param whereabouts is given something that can tell, on any thread, where the batch is
     * @return null if the batch is done; otherwise the kind of failure, with no value of a row in it
     * @throws io.github.mssqlcdc.change.HaltException if the sink can never take it safely
     */
    @Nullable
    Wording send(
            ChangeBatch batch,
            int index,
            int size,
            @Nullable Savepoints savepoints,
            Consumer<Supplier<String>> whereabouts);

    /** The text of the steps that compute their endpoints. It stays the same from run to run while those steps do. */
    String routing();

    /** The replica of an earlier run, which the start has not seen. Null if the replica is gone. */
    @Nullable
    Replica findReplica(String uri);

    /**
     * Does on the reading thread what it can ahead of time for a page's batches, and returns them.
     *
     * @param mostCharacters how much text it may add to the page
     * @param awaited whether delivery waits for this page, and so has time to do the rest itself
     */
    List<ChangeBatch> prepare(List<ChangeBatch> page, long mostCharacters, BooleanSupplier awaited);
}
