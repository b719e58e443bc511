package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether row-level security hides rows of a table. The login may not see the policy, but sys.partitions counts the rows
 * behind it.
 */
public final class RowCount {
    private static final String STORED =
            "SELECT SUM(rows) FROM sys.partitions WHERE object_id = ? AND index_id IN (0, 1)";
    // A table that is quick to count is counted more often, because a small one can change by much of its size
    // meanwhile.
    private static final int FEWEST_COUNTS = 5;
    private static final int MOST_COUNTS = 25;
    private static final long QUICK_NANOS = TimeUnit.SECONDS.toNanos(5);
    /** Writers make a count miss some rows. */
    private static final double TOLERANCE = 0.01;

    private final Session session;
    private final TableSchema schema;
    private final ServerFacts facts;

    /** A count, between two looks at sys.partitions. */
    private record Sample(long before, long visible, long after) {
        long missing() {
            return Math.min(before, after) - visible;
        }

        boolean isShort() {
            return missing() > TOLERANCE * after;
        }

        boolean agrees() {
            return Math.max(Math.abs(before - visible), Math.abs(after - visible)) <= TOLERANCE * after;
        }
    }

    RowCount(Session session, TableSchema schema, ServerFacts facts) {
        this.session = session;
        this.schema = schema;
        this.facts = facts;
    }

    long stored() {
        return session.list(STORED, row -> row.getLong(1), schema.objectId()).get(0);
    }

    /**
     * Null if the login sees every row. In a table that stands still, one missing row is proof. In one that is being written, many
     * of the counts must be short by more than the tolerance.
     *
     * @param seen how many rows the login is known to see. If that is all, nothing is counted
     */
    @Nullable
    String hiddenRows(long seen) {
        long stored = stored();
        if (seen == stored) {
            return null;
        }
        long begun = System.nanoTime();
        List<Sample> samples = new ArrayList<>();
        // On a secondary, NOLOCK is ignored, so the rows of an open transaction look hidden.
        boolean still = !facts.readOnly();
        while (samples.size() < (!still && System.nanoTime() - begun < QUICK_NANOS ? MOST_COUNTS : FEWEST_COUNTS)) {
            Sample sample = new Sample(stored, count(), stored());
            samples.add(sample);
            stored = sample.after;
            still &= sample.before == sample.after && sample.equals(samples.get(0));
            if (still ? sample.missing() <= 0 : sample.agrees()) {
                return null;
            }
        }
        boolean proof = still;
        List<Sample> lacking =
                samples.stream().filter(sample -> proof || sample.isShort()).toList();
        return lacking.size() * 5 <= samples.size() * 2
                ? null
                : "The login sees " + lacking.get(0).missing() + " fewer rows of " + schema.table()
                        + " than sys.partitions has. " + remedy()
                        + " If the table has no policy, let its open transactions end, correct its count, and restart: DBCC UPDATEUSAGE (0, "
                        + Grants.literal(schema.table().quoted()) + ") WITH COUNT_ROWS;";
    }

    /** Like sys.partitions, it includes the rows of open transactions. It waits for none of them. */
    private long count() {
        return session.list(
                        "SELECT COUNT_BIG(*) FROM " + schema.table().quoted() + " WITH (NOLOCK)", row -> row.getLong(1))
                .get(0);
    }

    public String remedy() {
        return "A row-level security policy hides rows from it. Add OR USER_NAME() = " + Grants.literal(facts.user())
                + " to the policy's filter predicate, and restart.";
    }
}
