package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.Problem;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.source.CaptureInstance;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The part of the server's catalog that belongs to one method of capture. */
public interface InstanceCatalog<D extends InstanceDefinition> {
    /** Why nothing can be read from this database, with the remedy; null if capture is on. */
    @Nullable
    Problem whyDisabled(ServerFacts facts);

    /** Adds what stands in the way of the database as a whole, and says whether its instances can be listed. */
    default boolean preflight(ServerFacts facts, Problems problems) {
        Problem disabled = whyDisabled(facts);
        if (disabled != null) {
            problems.add(disabled);
        }
        return disabled == null;
    }

    /** What is wrong, but no reason to refuse a start. */
    default Optional<String> warning(ServerFacts facts) {
        return Optional.empty();
    }

    /** The instances of these tables or, for null, of the whole database. They come by table, the older first. */
    List<Listed<D>> list(@Nullable Collection<Integer> tableIds, @Nullable Position reached);

    /** Whether a table is captured. It works also where the instances cannot be listed. */
    boolean isCaptured(int tableId);

    String notCaptured(TableName table);

    /**
     * Tells a person how to start capture for a table.
     *
     * @param tableId null if the advice is for any table
     */
    Problem howToEnable(TableName table, @Nullable Integer tableId);

    /** Reads, in a few statements, what it takes to load these instances. */
    Loader<D> loader(List<D> definitions);

    /** Checks that an instance can be read. */
    interface Loader<D> {
        /**
         * Returns what makes the instance from its present low-water mark, or null if a problem was added.
         *
         * @param siblings all instances of the table, oldest first
         */
        @Nullable
        Function<Position, CaptureInstance> load(D definition, List<D> siblings, TableLoader.Draft table);
    }

    /**
     * An instance as it is now.
     *
     * @param lowWater null for a short while after the instance is enabled
     * @param behind whether the server has not got as far as the position that was asked about
     */
    record Listed<D>(D definition, @Nullable Position lowWater, boolean behind) {}
}
