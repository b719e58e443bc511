package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.DatabaseIdentity;
import io.github.mssqlcdc.checkpoint.TableState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoint that a run begins with, once the database has been checked against it.
 *
 * @param database its name, of which a checkpoint may have only a hash
 * @param tables says which tables of which database are read, for the log
 * @param time of the commit at the position; null if the server does not say
 */
public record FirstCheckpoint(
        Checkpoint checkpoint,
        String database,
        String tables,
        @Nullable Instant time) {
    /** Takes the saved checkpoint or, without one, makes one at the start point. */
    public static FirstCheckpoint of(Source source, StartPoint start, @Nullable Checkpoint saved) {
        DatabaseIdentity identity = source.identity();
        Wording foreign = saved == null ? null : GapDetector.foreign(saved.identity(), identity);
        if (foreign != null) {
            throw new SetupException(foreign);
        }
        if (saved != null) {
            source.resume(saved);
        }
        source.maintain(null);
        Catalog catalog = source.catalog();
        Checkpoint checkpoint = saved == null ? at(start, source, identity, catalog) : saved;
        return new FirstCheckpoint(
                checkpoint,
                identity.database().textOr(""),
                catalog.describe() + " of database " + identity.database().text(),
                source.commitTime(checkpoint.position()));
    }

    private static Checkpoint at(StartPoint start, Source source, DatabaseIdentity identity, Catalog catalog) {
        Position newest = source.newest();
        Position position = start.find(source, catalog, newest);
        TableState.PendingSnapshot snapshot =
                start == StartPoint.Named.SNAPSHOT ? TableState.PendingSnapshot.FIRST : TableState.PendingSnapshot.NONE;
        List<TableState> tables = catalog.tables().stream()
                .filter(Catalog.Table::isCaptured)
                .map(table -> TableTracker.join(table, position, snapshot))
                .toList();
        return source.withHistory(
                Checkpoint.first(identity, position, tables).withExcludedTables(catalog.excluded()), newest);
    }
}
