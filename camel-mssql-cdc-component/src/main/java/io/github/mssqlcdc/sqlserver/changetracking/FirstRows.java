package io.github.mssqlcdc.sqlserver.changetracking;

import io.github.mssqlcdc.sqlserver.Session;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a table had when its tracking began. A TRUNCATE sets the begin version to the current version, which changes nothing while
 * the two are equal. Such a TRUNCATE shows only in that these rows have gone without a tracked change.
 */
final class FirstRows {
    // Each stops at its first row, so neither reads more than the table's changes.
    private static final String UNTOUCHED = """
            SELECT TOP (1) 1 FROM %1$s AS c
            LEFT JOIN CHANGETABLE(CHANGES %1$s, ?) AS ct ON %2$s
            WHERE ct.SYS_CHANGE_VERSION IS NULL""";
    private static final String CHANGED =
            "SELECT TOP (1) 1 FROM CHANGETABLE(CHANGES %s, ?) AS ct WHERE ct.SYS_CHANGE_OPERATION <> 'I'";

    private final Session session;
    private final TrackingDefinition definition;
    private final TrackedTable table;
    private @Nullable Boolean watched;

    FirstRows(Session session, TrackingDefinition definition, TrackedTable table) {
        this.session = session;
        this.definition = definition;
        this.table = table;
    }

    /** Whether there are such rows, and a TRUNCATE would not move the begin version. The catalog's count is only approximate. */
    boolean areWatched() {
        if (watched == null) {
            watched = definition.filledAtBegin() && anyIsUntouched();
        }
        return watched;
    }

    /** In this order, because a row that is changed between the two statements is then found by the second. */
    boolean leftATrace() {
        return anyIsUntouched() || session.exists(CHANGED.formatted(table.quotedName()), definition.beginVersion());
    }

    private boolean anyIsUntouched() {
        return session.exists(UNTOUCHED.formatted(table.quotedName(), table.sameKey()), definition.beginVersion());
    }
}
