package io.github.mssqlcdc.change;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Internal. An endpoint that keeps a replica. It needs more from a consumer than the Exchanges that the route sends to it. */
public interface Replica {
    /** Camel finds the replica again by this URI. */
    String getEndpointUri();

    /** The schema of all its tables; empty if each table keeps the schema that it has in the source. */
    String schema();

    /** Whether the replica writes to this DataSource, and so takes part in a consumer's transaction on it. */
    boolean writesTo(@Nullable Object dataSource);

    /**
     * Begins one run of a consumer. It does not connect yet.
     *
     * @param sharesCheckpoint whether the checkpoint is committed with the replica's rows, and so goes backwards with them
     * @param all the replicas that the consumer knows of. The set may grow later
     */
    ReplicaLink link(boolean sharesCheckpoint, Set<Replica> all);
}
