package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * Checks, during one snapshot, that row-level security hides no row of the table. Counts show a policy that hides many rows. Where
 * the catalog leaves room for a policy, they must prove that not one is hidden.
 */
final class HiddenRows {
    private final RowCount count;
    private final SecurityPolicies policies;
    private final TableName table;
    private final String user;
    private boolean mayHide;

    HiddenRows(Session session, TableSchema schema, ServerFacts facts) {
        this.count = new RowCount(session, schema, facts.readOnly());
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
        boolean proven = mayHide;
        mayHide = policies.mayHideRows();
        if (!first && !last && (proven || !mayHide)) {
            return null;
        }
        boolean readAll = last && read == count.stored();
        if (readAll && !mayHide) {
            return null;
        }
        RowCount.Result result = count.compare(mayHide);
        if (result.missing() > 0) {
            return "The login sees " + result.missing() + " fewer rows of " + table + " than sys.partitions has. "
                    + Grants.exemptFromPolicy(user)
                    + " If the table has no policy, let its open transactions end, correct its count, and restart: DBCC UPDATEUSAGE (0, "
                    + Grants.literal(table.quoted()) + ") WITH COUNT_ROWS;";
        }
        // A count at the end says nothing of the predicate that the earlier chunks were read under.
        if (mayHide && (!result.exact() || (last && read > 0 && !readAll))) {
            return table + " may have a row-level security policy, and is being written, so counts cannot prove that"
                    + " the login sees every row. Let it see the policies: " + Grants.viewDefinition(user)
                    + " If the table has one, add " + Grants.exemption(user)
                    + " to the end of its filter predicate. Then restart.";
        }
        return null;
    }
}
