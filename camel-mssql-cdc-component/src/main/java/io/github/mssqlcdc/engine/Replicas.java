package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.Replica;
import io.github.mssqlcdc.change.ReplicaLink;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.CheckpointCopies;
import io.github.mssqlcdc.checkpoint.Checkpointer;
import io.github.mssqlcdc.checkpoint.TableState;
import io.github.mssqlcdc.source.ChangeBatch;
import io.github.mssqlcdc.source.OperatorCommands;
import io.github.mssqlcdc.source.Page;
import io.github.mssqlcdc.source.StartPoint;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Throttle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replicas that one run of a consumer writes to. It finds out what they lack, and works out the checkpoint that makes up for it. */
public final class Replicas {
    private static final Logger LOG = LoggerFactory.getLogger(Replicas.class);
    private static final Duration REVIEW_PERIOD = Duration.ofSeconds(10);

    private final ReplicaOptions options;
    private final Throttle reviews;
    private final Map<Replica, ReplicaLink> links = new ConcurrentHashMap<>();
    // A replica that is committed with the checkpoint needs no guard. A replica of an earlier run has a guard before it
    // has a link.
    private final Map<Replica, ReplicaGuard> guards = new ConcurrentHashMap<>();
    // What the checkpoint that this run began with says of its replicas, and what this run's checkpoints are to say.
    private @Nullable ReplicaNotes earlier;
    private volatile @Nullable ReplicaNotes notes;
    private String routing = "";
    private final Set<Integer> toCopy = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Origin origin;
    private volatile @Nullable Checkpoint resumedFrom;
    private volatile @Nullable Checkpoint recovery;

    public Replicas(ReplicaOptions options, Clock clock) {
        this.options = options;
        this.reviews = new Throttle(clock, REVIEW_PERIOD);
    }

    /** The route leads to this replica. */
    public void add(Replica replica) {
        if (!links.containsKey(replica)) {
            link(replica);
        }
    }

    private synchronized void link(Replica replica) {
        if (!links.containsKey(replica)) {
            ReplicaGuard guard = guard(replica);
            if (origin != null) {
                note(replica, true);
            }
            links.put(replica, guard == null ? replica.link(true, links.keySet()) : guard.link());
            reviews.reset();
        }
    }

    private @Nullable ReplicaGuard guard(Replica replica) {
        return replica.writesTo(options.transactedOn())
                ? null
                : guards.computeIfAbsent(
                        replica, first -> new ReplicaGuard(replica.link(false, links.keySet()), options.copies()));
    }

    /** Compares a replica with what the last run has noted of it, and notes it for the next run. */
    private void note(Replica replica, boolean unseen) {
        ReplicaGuard guard = guard(replica);
        // The note of a copy may be that of a replica with the same schema in another database.
        boolean mayBeAnothers = guard == null
                && guards.keySet().stream().anyMatch(other -> other.schema().equals(replica.schema()));
        boolean hadCopy = earlier != null && earlier.has(replica, false) && !mayBeAnothers;
        boolean wasTransacted = earlier != null && earlier.has(replica, true);
        if (guard != null && wasTransacted && !hadCopy) {
            guard.expect(ReplicaGuard.Expected.STALE_COPY);
        } else if (guard != null && earlier != null && (hadCopy || !unseen)) {
            guard.expect(ReplicaGuard.Expected.COPY);
        } else if (guard == null && earlier != null && !hadCopy && !wasTransacted) {
            LOG.warn("The replica was not in the route of the last run. All tables are copied again.");
            toCopy.addAll(idsOf(Objects.requireNonNull(resumedFrom).tables()));
        }
        notes = Objects.requireNonNullElseGet(notes, () -> ReplicaNotes.of(routing))
                .with(replica, guard == null, unseen);
    }

    /** Notes the replicas in a checkpoint that is to be saved, unless a table has yet to be copied for them. */
    Checkpoint noteIn(Checkpoint checkpoint) {
        ReplicaNotes now = notes;
        return toCopy.isEmpty() ? checkpoint.withReplicas(now == null ? null : now.entries()) : checkpoint;
    }

    public boolean contains(Replica replica) {
        return links.containsKey(replica);
    }

    public Map<Replica, ReplicaLink> links() {
        return links;
    }

    public Origin origin() {
        return Objects.requireNonNull(origin);
    }

    /** The link for a write. A replica that the start could not see is checked here, before it gets its first change. */
    public ReplicaLink linkTo(Replica replica) {
        add(replica);
        for (ReplicaGuard guard : guards.values()) {
            if (!guard.isChecked()) {
                guard.check(origin(), resumedFrom);
            }
        }
        if (areBehind()) {
            throw ReplicaLink.wentBackwards();
        }
        return Objects.requireNonNull(links.get(replica));
    }

    /**
     * Begins to guard the replicas, also those that only earlier runs have seen.
     *
     * @param resumed false if the run has made this checkpoint itself
     */
    synchronized void begin(String database, Checkpoint first, boolean resumed, ChangeSink sink) {
        resumedFrom = resumed ? first : null;
        routing = sink.routing();
        List<String> entries = resumed ? first.replicas() : null;
        earlier = entries == null ? null : new ReplicaNotes(entries);
        if (origin == null) {
            notes = earlier == null ? null : ReplicaNotes.of(routing);
            links.keySet().forEach(replica -> note(replica, false));
        }
        if (earlier != null) {
            earlier.unseen(routing)
                    .flatMap(uri -> Stream.ofNullable(sink.findReplica(uri)))
                    .forEach(replica -> note(replica, true));
        }
        see(database, first, Map.of());
    }

    private void see(String database, Checkpoint checkpoint, Map<Integer, TableSchema> tables) {
        origin = new Origin(
                checkpoint.identity().id(database),
                checkpoint.epoch().lineage(),
                options.consumer(),
                tables,
                options.reading().startFrom() == StartPoint.Named.SNAPSHOT,
                options.reading().operations().contains(Operation.DELETE));
    }

    boolean areBehind() {
        return guards.values().stream().anyMatch(ReplicaGuard::isBehind);
    }

    /** Call before a checkpoint is saved. Throws if a replica lacks something that the checkpoint has passed. */
    public void confirm(Checkpoint checkpoint) {
        for (ReplicaGuard guard : guards.values()) {
            if (checkpoint.equals(recovery) && guard.isBehind()) {
                guard.restartFrom(origin(), checkpoint);
            } else {
                guard.confirm(origin(), resumedFrom, checkpoint);
            }
        }
    }

    /** Call before a page is delivered. Throws {@link RepairNeeded} if a replica lacks something. */
    void beforePage(Checkpoint done, Page page) {
        Origin before = origin();
        List<ChangeBatch> batches = page.batches();
        see(
                before.database().name(),
                batches.isEmpty() ? done : batches.get(batches.size() - 1).checkpoint(),
                page.tables());
        if (!(links.isEmpty() && guards.isEmpty())
                && (reviews.tryAcquire()
                        || !origin().equals(before)
                        || links.values().stream().anyMatch(ReplicaLink::needsReview))) {
            review(done);
        }
    }

    /** Throws {@link RepairNeeded} if a replica lacks something. */
    void review(Checkpoint done) {
        guards.values().forEach(guard -> guard.check(origin(), resumedFrom));
        if (areBehind()) {
            throw new RepairNeeded();
        }
        Set<Integer> settled = idsOf(
                done.tables().stream().filter(table -> !table.awaitsSnapshot()).toList());
        links.values().forEach(link -> toCopy.addAll(link.review(origin(), settled)));
        if (!toCopy.isEmpty()) {
            throw new RepairNeeded();
        }
    }

    private static Set<Integer> idsOf(Collection<TableState> tables) {
        return tables.stream()
                .filter(table -> table.membership() != TableState.Membership.LEFT)
                .map(TableState::id)
                .collect(Collectors.toSet());
    }

    /**
     * Call before reading begins, with nothing in flight. Returns null if the replicas lack nothing. Otherwise the result works out the
     * checkpoint to go on from, which takes statements on the source.
     */
    @Nullable
    Function<OperatorCommands, Checkpoint> findRepair(Checkpoint done) {
        reviews.reset();
        List<@Nullable Checkpoint> copiesBehind = new ArrayList<>();
        for (ReplicaGuard guard : guards.values()) {
            Checkpoint copy = guard.check(origin(), resumedFrom);
            if (guard.isBehind()) {
                copiesBehind.add(copy);
            }
        }
        if (copiesBehind.isEmpty() && toCopy.isEmpty()) {
            confirm(done);
            return null;
        }
        return commands -> commands.copyAgain(
                copiesBehind.isEmpty() ? done : makeUpFor(copiesBehind, done, commands), Set.copyOf(toCopy));
    }

    /** Makes the checkpoint of a repair the last finished checkpoint. If this throws, the repair is still due. */
    void repair(Checkpoint next, Checkpointer checkpointer) {
        recovery = next;
        try {
            confirm(next);
            checkpointer.replace(next);
        } finally {
            recovery = null;
        }
        guards.values().forEach(ReplicaGuard::recovered);
        toCopy.clear();
    }

    /** A transacted consumer cannot go back, because its own database would get changes twice. */
    private Checkpoint makeUpFor(List<@Nullable Checkpoint> copies, Checkpoint done, OperatorCommands commands) {
        Checkpoint earliest = options.transactedOn() == null ? done : null;
        Checkpoint next = done;
        for (Checkpoint copy : copies) {
            // Under the ids of an earlier epoch, the replica could take the snapshot for a redelivery.
            if (copy != null && CheckpointCopies.isOfLaterEpoch(copy, next)) {
                next = done.withEpoch(copy.epoch().next());
            }
            if (copy == null || !copy.epoch().equals(done.epoch())) {
                earliest = null;
            } else if (earliest != null && CheckpointCopies.isBehind(copy, earliest)) {
                earliest = copy;
            }
        }
        Checkpoint rewound = earliest == null ? null : CheckpointCopies.rewind(done, earliest);
        if (rewound != null && commands.hasNoGapAfter(rewound)) {
            LOG.warn(
                    "The replica is behind the checkpoint, as after a restore or a failover. The changes after {} are delivered again.",
                    rewound.position().describe());
            return rewound;
        }
        LOG.warn("The replica is behind the checkpoint, as after a restore or a failover, and the changes that it lacks"
                + " cannot be delivered again. All tables are copied again.");
        return commands.copyAgain(next, idsOf(done.tables()));
    }

    /** Ends a delivery loop, so that the next loop begins with {@link #findRepair}. */
    static final class RepairNeeded extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
