package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.SourceAccess;
import io.github.mssqlcdc.StoredCheckpoints;
import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.Terms;
import io.github.mssqlcdc.replica.plan.Names;
import io.github.mssqlcdc.replica.plan.TableClaims;
import io.github.mssqlcdc.replica.spi.TargetReader;
import io.github.mssqlcdc.replica.verify.Rechecks;
import io.github.mssqlcdc.replica.verify.TableComparison;
import io.github.mssqlcdc.source.Catalog;
import io.github.mssqlcdc.source.UnreadTable;
import io.github.mssqlcdc.support.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.camel.CamelContext;

/**
 * Compares a replica with its source, row by row. Both databases may be written during the comparison.
 *
 * <p>The verifier first reads each table once, to find the rows that differ. It then checks these rows again. A row
 * counts as equal when the replica holds any state that the source row has had since the first read. A row counts as
 * wrong if it still differs when capture has passed the first read, and the replica has every change of the row's key.
 */
public final class Verifier {
    private final MssqlCdcEndpoint source;
    private final MssqlCdcReplicaEndpoint replica;
    private final Clock clock;

    /**
     * Makes a verifier from two URIs. The context needs no route, and the source needs no checkpoint.
     *
     * @param context a started context whose registry holds the DataSources
     * @param sourceUri the source, such as {@code mssql-cdc:dbo.*?dataSource=#shop}. Give the same excludeTables and
     *     excludeColumns as in the route
     * @param replicaUri the replica, such as {@code mssql-cdc-replica:warehouse}. Give the same schema and
     *     databaseColumn as in the route
     */
    public Verifier(CamelContext context, String sourceUri, String replicaUri) {
        this(
                context.getEndpoint(sourceUri, MssqlCdcEndpoint.class),
                context.getEndpoint(replicaUri, MssqlCdcReplicaEndpoint.class));
    }

    /** Makes a verifier from two endpoints, such as the endpoints of a route. */
    public Verifier(MssqlCdcEndpoint source, MssqlCdcReplicaEndpoint replica) {
        this.source = source;
        this.replica = replica;
        this.clock = Objects.requireNonNullElse(
                source.getCamelContext().getRegistry().findSingleByType(Clock.class), Clock.SYSTEM);
    }

    /**
     * Compares the replica with the source, and checks the differing rows again for up to six minutes. An idle server
     * can take five minutes to show that it has captured everything.
     */
    public Verification verify() throws InterruptedException {
        return verify(Duration.ofMinutes(6));
    }

    /**
     * Compares the replica with the source, and checks the differing rows again until the timeout at most. The
     * remaining rows are reported as undecided.
     */
    public Verification verify(Duration timeout) throws InterruptedException {
        return verify(timeout, Terms.URI);
    }

    /** Compares like {@link #verify(Duration)}, but spells the options in the result's notes in the given terms. */
    public Verification verify(Duration timeout, Terms terms) throws InterruptedException {
        try (SourceAccess access = new SourceAccess(source);
                TargetReader target = replica.target().read()) {
            access.resume(
                    new StoredCheckpoints(source).savedIfReadable(),
                    target.records(TargetReader.CHECKPOINT_COPIES).values());
            Catalog catalog = access.source().catalog();
            TableClaims claims = new TableClaims(
                    target,
                    new Names(target.rules(), replica.layout()),
                    Origin.withoutConsumer(access.source().identity().id(), List.of()));
            List<TableComparison> tables = catalog.tables().stream()
                    .filter(Catalog.Table::isCaptured)
                    .map(table -> new TableComparison(access, claims, table))
                    .toList();
            List<UnreadTable> unread = access.source().unreadTables(catalog);
            tables.forEach(table -> table.findMismatches(catalog));
            new Rechecks(access.source(), claims, tables, clock).run(timeout);
            return VerificationReport.of(claims, tables, unread, terms);
        }
    }
}
