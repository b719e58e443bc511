package io.github.mssqlcdc.testkit.engine;

import io.github.mssqlcdc.testkit.catalog.Catalog;
import io.github.mssqlcdc.testkit.catalog.Lsn;
import io.github.mssqlcdc.testkit.catalog.SecurityPolicy;
import io.github.mssqlcdc.testkit.catalog.Table;
import io.github.mssqlcdc.testkit.cdc.CaptureJob;
import io.github.mssqlcdc.testkit.tsql.BatchParser;
import io.github.mssqlcdc.testkit.tsql.Condition;
import io.github.mssqlcdc.testkit.tsql.ObjectName;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows that queries do not see: those behind a security policy, and those that have not reached a lagging replica. */
public final class RowFilters {
    private final Catalog catalog;
    private final CaptureJob job;

    private volatile boolean lagging;

    RowFilters(Catalog catalog, CaptureJob job) {
        this.catalog = catalog;
        this.job = job;
    }

    public void setPolicy(String tableName, @Nullable String predicate) {
        catalog.change(() -> {
            Table table = ObjectName.parse(tableName)
                    .flatMap(catalog::findTable)
                    .orElseThrow(() -> new IllegalArgumentException("No such table: " + tableName));
            catalog.policies()
                    .compute(
                            table.objectId(),
                            (id, old) -> predicate == null
                                    ? null
                                    : new SecurityPolicy(
                                            catalog.nextObjectId(),
                                            catalog.nextObjectId(),
                                            id,
                                            predicate,
                                            BatchParser.condition(predicate)));
        });
    }

    public void setLagging(boolean lagging) {
        catalog.change(() -> this.lagging = lagging);
    }

    Optional<Lsn> maxLsn() {
        return lagging ? job.oldestLsn() : job.maxLsn();
    }

    Optional<Condition> of(Table table) {
        if (lagging && table.shipped() && table.objectId() > 0) {
            // The mapping and the change tables all begin with the commit's LSN.
            String lsn = HexFormat.of().formatHex(maxLsn().orElse(new Lsn(0)).bytes());
            return Optional.of(
                    BatchParser.condition("[" + table.columns().get(0).name() + "] <= 0x" + lsn));
        }
        return Optional.ofNullable(catalog.policies().get(table.objectId())).map(SecurityPolicy::predicate);
    }
}
