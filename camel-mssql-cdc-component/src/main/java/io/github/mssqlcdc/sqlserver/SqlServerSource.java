package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.Problem;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.DatabaseIdentity;
import io.github.mssqlcdc.checkpoint.Fingerprint;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.source.Catalog;
import io.github.mssqlcdc.source.Inspection;
import io.github.mssqlcdc.source.SnapshotConnections;
import io.github.mssqlcdc.source.Source;
import io.github.mssqlcdc.source.UnreadTable;
import io.github.mssqlcdc.support.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every method of capture does in the same way: connecting, and reading who the database is and which tables it has. */
public abstract class SqlServerSource<D extends InstanceDefinition> implements Source {
    private static final Logger LOG = LoggerFactory.getLogger(SqlServerSource.class);
    static final String RECOVERY =
            "SELECT family_guid, recovery_fork_guid FROM sys.database_recovery_status WHERE database_id = DB_ID()";
    /** A real server compiles a statement of this many branches quickly. One of thousands can fail with error 8623. */
    private static final int TABLES_PER_PROBE = 250;

    protected final Session session;
    private final String method;
    private final InstanceCatalog<D> instances;
    private final CatalogReader<D> catalog;
    private final Supplier<ServerFacts> facts;
    private final SideSessions sides;
    private volatile @Nullable Position newest;
    private boolean warned;

    /** With readsTables, the login must be able to read the source tables too. */
    protected SqlServerSource(
            Session session, InstanceCatalog<D> instances, SourceOptions options, boolean readsTables, Clock clock) {
        this.session = session;
        this.method = options.method();
        this.instances = instances;
        this.catalog = new CatalogReader<>(session, instances, options, readsTables);
        this.facts = session.perConnection(this::readFacts);
        this.sides = new SideSessions(session, options.snapshotConcurrency(), this::isCurrent, clock);
    }

    private boolean isCurrent(Session side) {
        Position reached = newest;
        return reached != null && !reached.isAfter(newestOn(side));
    }

    @Override
    public final Position newest() {
        Position now = newestOn(session);
        newest = now;
        return now;
    }

    /** The newest position of the server that a connection leads to. */
    protected abstract Position newestOn(Session connection);

    @Override
    public final Duration roundTrip() {
        return session.roundTrip();
    }

    @Override
    public final SnapshotConnections snapshotConnections() {
        return sides;
    }

    private ServerFacts readFacts() {
        ServerFacts read = ServerFacts.read(session);
        Problem disabled = catalog.hasPassedPreflight() ? instances.whyDisabled(read) : null;
        if (disabled != null) {
            throw new SetupException(disabled.wording());
        }
        return read;
    }

    /** Until the preflight has passed, a person may be changing them, so they are read each time. */
    protected final ServerFacts facts() {
        return catalog.hasPassedPreflight() ? facts.get() : readFacts();
    }

    @Override
    public final DatabaseIdentity identity() {
        Fingerprint name = Fingerprint.of(facts().database());
        DatabaseIdentity visible = session.firstIfVisible(
                RECOVERY, row -> new DatabaseIdentity(method, name, fact(row.getString(1)), fact(row.getString(2))));
        DatabaseIdentity identity = visible == null ? new DatabaseIdentity(method, name, null, null) : visible;
        if (identity.fork() == null && needsForkToSeeRestore() && !warned) {
            warned = true;
            LOG.warn(
                    "The login cannot read sys.database_recovery_status, so a restore goes unseen if the database's version passes the checkpoint again before the consumer's next poll. After a restore, use {} with snapshot.",
                    Wording.of("{moveTo()}"));
        }
        return identity;
    }

    /** Whether this method of capture has no history of its own that would show every restore. */
    protected boolean needsForkToSeeRestore() {
        return false;
    }

    private static @Nullable Fingerprint fact(@Nullable String text) {
        return text == null ? null : Fingerprint.of(text);
    }

    @Override
    public void resume(Checkpoint saved) {
        catalog.resume(saved);
    }

    @Override
    public final void afterRestore(Checkpoint before) {
        catalog.read(facts(), null);
        catalog.afterRestore(before);
    }

    /** The tables that the endpoint asks for, captured or not. */
    protected final WantedTables wantedTables() {
        return catalog.wantedTables();
    }

    @Override
    public final Catalog catalog(@Nullable Position reached) {
        return catalog.read(facts(), reached);
    }

    @Override
    public final Inspection inspect() {
        return catalog.inspect(facts());
    }

    @Override
    public final List<UnreadTable> unreadTables(Catalog read) {
        return catalog.unreadTables(facts(), read);
    }

    @Override
    public final boolean areUnchanged(Catalog known, Set<Integer> tableIds, Position reached) {
        return catalog.areUnchanged(known, tableIds, reached);
    }

    @Override
    public final Map<CaptureInstance, Position> withChanges(
            List<CaptureInstance> instances, Position after, Position upTo) {
        session.spoolFile().close();
        return instances.size() == 1 ? Map.of(instances.get(0), after) : probe(instances, after, upTo);
    }

    /** Finds those of several instances that have a change in this range. */
    protected abstract Map<CaptureInstance, Position> probe(
            List<CaptureInstance> instances, Position after, Position upTo);

    /**
     * Asks of many instances in few statements whether they have changes.
     *
     * @param declare declares, from the parameters, the variables that the queries use
     * @param query a scalar query for an instance
     * @param reader makes a position before the first change of that query's value, which is in column 2; or null if it has none
     */
    protected final Map<CaptureInstance, Position> probe(
            List<CaptureInstance> instances,
            String declare,
            Function<CaptureInstance, String> query,
            Session.ValueReader<Position> reader,
            Object... parameters) {
        Map<CaptureInstance, Position> found = new LinkedHashMap<>();
        for (int first = 0; first < instances.size(); first += TABLES_PER_PROBE) {
            String sql = IntStream.range(first, Math.min(instances.size(), first + TABLES_PER_PROBE))
                    .mapToObj(i -> "SELECT " + i + ", (" + query.apply(instances.get(i)) + ")")
                    .collect(Collectors.joining("\nUNION ALL ", declare + "\n", ""));
            session.forEach(
                    sql,
                    row -> {
                        CaptureInstance instance = instances.get(row.getInt(1));
                        Position before = reader.read(row);
                        if (before != null) {
                            found.put(instance, before);
                        }
                    },
                    parameters);
        }
        return found;
    }

    @Override
    public final void close() {
        sides.close();
        session.close();
    }
}
