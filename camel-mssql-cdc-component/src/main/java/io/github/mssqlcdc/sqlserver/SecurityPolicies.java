package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.TableSchema;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks the catalog whether a table has a security policy with a filter predicate. */
final class SecurityPolicies {
    // A table has at most one enabled filter predicate.
    private static final String POLICY = """
            SELECT (SELECT TOP (1) p.predicate_definition FROM sys.security_predicates AS p
                JOIN sys.security_policies AS s ON s.object_id = p.object_id
                WHERE p.target_object_id = ? AND p.predicate_type = 0 AND s.is_enabled = 1),
              HAS_PERMS_BY_NAME(?, 'DATABASE', 'VIEW DEFINITION'), HAS_PERMS_BY_NAME(?, 'OBJECT', 'ALTER'),
              (SELECT TOP (1) name FROM sys.stats WHERE object_id = ? ORDER BY stats_id)""";
    private static final Pattern FUNCTION = Pattern.compile("\\[(?:[^]]|]])+]\\.\\[(?:[^]]|]])+]");

    private final Session session;
    private final TableSchema schema;
    private final ServerFacts facts;

    private record Entry(
            @Nullable String predicate,
            boolean seesPolicies,
            boolean mayAlter,
            @Nullable String statistics) {}

    SecurityPolicies(Session session, TableSchema schema, ServerFacts facts) {
        this.session = session;
        this.schema = schema;
        this.facts = facts;
    }

    /** False if the table has no filter predicate, or one that lets the login's user through by name. */
    boolean mayHideRows() {
        String table = schema.table().quoted();
        Entry entry = session.list(
                        POLICY,
                        row -> new Entry(row.getString(1), row.getInt(2) == 1, row.getInt(3) == 1, row.getString(4)),
                        schema.objectId(),
                        TableName.quote(facts.database()),
                        table,
                        schema.objectId())
                .get(0);
        if (entry.predicate != null) {
            return !exemptsUser(entry.predicate);
        }
        if (entry.seesPolicies) {
            return false;
        }
        // SELECT is enough to see a table's statistics only if it has no policy. Its owner sees them anyway.
        return entry.mayAlter
                || entry.statistics == null
                || !session.mayRun("DBCC SHOW_STATISTICS (" + Grants.literal(table) + ", "
                        + TableName.quote(entry.statistics) + ") WITH NO_INFOMSGS, STAT_HEADER");
    }

    private boolean exemptsUser(String predicate) {
        Matcher function = FUNCTION.matcher(predicate);
        String definition = function.find()
                ? session.first("SELECT OBJECT_DEFINITION(OBJECT_ID(?))", row -> row.getString(1), function.group())
                : null;
        return definition != null
                && Pattern.compile("(?iu)USER_NAME\\s*\\(\\s*\\)\\s*=\\s*N?"
                                + Pattern.quote(Grants.literal(facts.user()).substring(1)))
                        .matcher(definition)
                        .find();
    }
}
