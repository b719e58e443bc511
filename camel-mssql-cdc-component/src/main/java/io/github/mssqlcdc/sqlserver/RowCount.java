package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableSchema;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether row-level security hides rows of a table. The login may not see the policy, but sys.partitions counts the rows
 * behind it.
 */
public final class RowCount {
    private static final String STORED =
            "SELECT SUM(rows) FROM sys.partitions WHERE object_id = ? AND index_id IN (0, 1)";
    private static final int COUNTS = 5;

    private final Session session;
    private final TableSchema schema;
    private final String user;

    RowCount(Session session, TableSchema schema, String user) {
        this.session = session;
        this.schema = schema;
        this.user = user;
    }

    long stored() {
        return session.list(STORED, row -> row.getLong(1), schema.objectId()).get(0);
    }

    /**
     * Null if the login sees every row. Writers make a count differ from sys.partitions too, but by another amount each time. So
     * rows are hidden if each of several counts is short, and by much more than those counts differ.
     *
     * @param seen how many rows the login is known to see. If that is all, nothing is counted
     */
    @Nullable
    String hiddenRows(long seen) {
        long before = stored();
        if (seen == before) {
            return null;
        }
        LongSummaryStatistics missing = new LongSummaryStatistics();
        while (missing.getCount() < COUNTS) {
            // Like sys.partitions, this counts the rows of open transactions. It waits for none of them.
            long visible = session.list(
                            "SELECT COUNT_BIG(*) FROM " + schema.table().quoted() + " WITH (NOLOCK)",
                            row -> row.getLong(1))
                    .get(0);
            long after = stored();
            missing.accept(Math.min(before, after) - visible);
            if (missing.getMin() <= 2 * (missing.getMax() - missing.getMin())) {
                return null;
            }
            before = after;
        }
        return "The login sees " + missing.getMin() + " fewer rows of " + schema.table() + " than sys.partitions has. "
                + remedy()
                + " If the table has no policy, correct its count: DBCC UPDATEUSAGE (0, "
                + Grants.literal(schema.table().quoted()) + ") WITH COUNT_ROWS;";
    }

    public String remedy() {
        return "A row-level security policy hides rows from it. Add OR USER_NAME() = " + Grants.literal(user)
                + " to the policy's filter predicate, and restart.";
    }
}
