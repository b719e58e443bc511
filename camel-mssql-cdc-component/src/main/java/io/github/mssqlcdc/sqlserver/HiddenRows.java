package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.sqlserver.SecurityPolicies.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks, during one snapshot, that row-level security hides no row of the table. A count reads the whole table, so it is
 * made only where the catalog cannot prove that.
 */
final class HiddenRows {
    private static final Logger LOG = LoggerFactory.getLogger(HiddenRows.class);
    /** From this many rows on, counting takes long enough to be worth a line in the log. */
    private static final long LARGE_TABLE = 1_000_000;

    private final RowCount count;
    private final SecurityPolicies policies;
    private final TableName table;
    private final String user;
    private Finding finding = Finding.ALL_VISIBLE;

    HiddenRows(Session session, TableSchema schema, List<TableColumn> delivered, ServerFacts facts) {
        this.count = new RowCount(session, schema, delivered, facts.readOnly());
        this.policies = new SecurityPolicies(session, schema, facts);
        this.table = schema.table();
        this.user = facts.user();
    }

    long storedRows() {
        return count.stored();
    }

    /**
     * After each chunk, because a policy may come or go while a table is paged. Null if nothing is hidden.
     *
     * @param read the table's rows so far
     */
    @Nullable
    String check(long read, boolean first, boolean last) {
        Finding before = finding;
        finding = policies.find();
        if (finding == Finding.ALL_VISIBLE || (!first && !last && finding == before)) {
            return null;
        }
        boolean mayHide = finding == Finding.MAY_HIDE;
        long stored = count.stored();
        boolean readAll = last && read == stored;
        if (readAll && !mayHide) {
            return null;
        }
        if (stored >= LARGE_TABLE) {
            LOG.info(
                    "Counting the rows of {}, because the catalog does not prove that row-level security hides none. This grant may make the count unnecessary: {}",
                    table,
                    Grants.viewDefinition(user));
        }
        RowCount.Result result = count.compare(stored, mayHide);
        if (result.missing() > 0) {
            return "The login sees " + result.missing() + " fewer rows of " + table + " than sys.partitions has. "
                    + Grants.exemptFromPolicy(user)
                    + " If the table has no policy, this grant lets the login see that there is no policy, and no count is needed: "
                    + Grants.viewDefinition(user)
                    + " Or let the table's open transactions end, correct its count, and restart: DBCC UPDATEUSAGE (0, "
                    + Grants.literal(table.quoted()) + ") WITH COUNT_ROWS;";
        }
        // A count at the end says nothing of the predicate that the earlier chunks were read under.
        if (mayHide && (!result.exact() || (last && read > 0 && !readAll))) {
            return table + " may have a row-level security policy, and is being written, so counts cannot prove that"
                    + " the login sees every row. " + Grants.proveNothingHidden(user) + " Then restart.";
        }
        return null;
    }
}
