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
 * Compares a replica with its source by key, while both are being written.
 *
 * <p>One pass over each table finds the rows that differ, and those rows are then checked again. A row is equal once the replica has any
 * state that the source has given the row since the pass. A row is wrong once capture has got beyond the pass, and the replica has every
 * change of the row's key.
 */
public final class Verifier {
    private final MssqlCdcEndpoint source;
    private final MssqlCdcReplicaEndpoint replica;
    private final Clock clock;

    /**
     * Makes a verifier. The context need not have a route, and the source needs no checkpoint.
     *
     * @param context a started context, with the DataSources
     * @param sourceUri such as {@code mssql-cdc:dbo.*?dataSource=#shop}, with the route's excludeTables and excludeColumns
     * @param replicaUri such as {@code mssql-cdc-replica:warehouse}, with the route's schema and databaseColumn
     */
    public Verifier(CamelContext context, String sourceUri, String replicaUri) {
        this(
                context.getEndpoint(sourceUri, MssqlCdcEndpoint.class),
                context.getEndpoint(replicaUri, MssqlCdcReplicaEndpoint.class));
    }

    /** Makes a verifier of two endpoints, such as those of a route. */
    public Verifier(MssqlCdcEndpoint source, MssqlCdcReplicaEndpoint replica) {
        this.source = source;
        this.replica = replica;
        this.clock = Objects.requireNonNullElse(
                source.getCamelContext().getRegistry().findSingleByType(Clock.class), Clock.SYSTEM);
    }

    /** Compares, and waits up to six minutes for differing rows to be decided. An idle server may take five to show that capture is done. */
    public Verification verify() throws InterruptedException {
        return verify(Duration.ofMinutes(6));
    }

    /** Compares, and waits up to this long for differing rows to be decided. */
    public Verification verify(Duration timeout) throws InterruptedException {
        return verify(timeout, Terms.URI);
    }

    /** Compares in the same way, and spells the options in the result's notes in other terms than the URI's. */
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
