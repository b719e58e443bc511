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

    private static final Pattern COMMENT_OR_TEXT = Pattern.compile("(?s)--[^\\n]*|/\\*.*?\\*/|(?:'[^']*')+");
    private static final Pattern WHERE = Pattern.compile("(?i)\\bWHERE\\b");
    private static final Pattern EXEMPTION =
            Pattern.compile("(?i)\\b(?:WHERE|OR)\\s+USER_NAME\\s*\\(\\s*\\)\\s*=\\s*N?''\\s*(?:OR\\b|[);]|$)");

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
        return definition != null && hasExemption(definition);
    }

    /** Whether the user's name alone is one of the alternatives of the outermost WHERE. */
    private boolean hasExemption(String definition) {
        String user = Grants.literal(facts.user()).substring(1);
        String code = COMMENT_OR_TEXT
                .matcher(definition)
                .replaceAll(found -> found.group().equalsIgnoreCase(user) ? "''" : " ");
        Matcher where = WHERE.matcher(code);
        return where.find()
                && EXEMPTION
                        .matcher(code)
                        .results()
                        .anyMatch(term -> depth(code, term.start()) == depth(code, where.start()));
    }

    private static int depth(String code, int at) {
        return code.substring(0, at)
                .chars()
                .map(c -> c == '(' ? 1 : c == ')' ? -1 : 0)
                .sum();
    }
}
