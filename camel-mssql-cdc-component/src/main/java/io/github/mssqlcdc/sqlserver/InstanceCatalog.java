package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.source.CaptureInstance;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The part of the server's catalog that belongs to one method of capture. */
public interface InstanceCatalog<D extends InstanceDefinition> {
    /** Why nothing is captured in this database, with the remedy; null if capture is on. */
    @Nullable
    String whyDisabled(ServerFacts facts);

    /** Adds what stands in the way of the database as a whole, and says whether its instances can be listed. */
    boolean preflight(ServerFacts facts, Problems problems);

    /** What is wrong, but no reason to refuse a start. */
    default Optional<String> warning(ServerFacts facts) {
        return Optional.empty();
    }

    /** Every instance of the database, by table, the older first. */
    List<Listed<D>> list();

    /** Whether a table is captured. It works also where the instances cannot be listed. */
    boolean isCaptured(int tableId);

    String notCaptured(TableName table);

    /** The statement that starts capture for a table. */
    String enableTable(TableName table);

    /**
     * Checks that an instance can be read, and prepares its statements. Returns what makes the instance from its present
     * low-water mark, or null if a problem was added.
     *
     * @param siblings all instances of the table, oldest first
     */
    @Nullable
    Function<Position, CaptureInstance> load(
            D definition, List<D> siblings, TableLoader.Draft table, Problems problems);

    /**
     * An instance as it is now.
     *
     * @param lowWater null for a short while after the instance is enabled
     */
    record Listed<D>(D definition, @Nullable Position lowWater) {}
}
