package io.github.mssqlcdc.replica.jdbc;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.replica.spi.SchemaChange;
import io.github.mssqlcdc.replica.spi.TargetRules;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The views over a column whose type must change. PostgreSQL refuses that change under a view, so the views are dropped and made again in the
 * same transaction. A view that would not come back exactly as it was is left alone, and the change is refused.
 */
final class PostgresViews {
    // Each view comes after the views that it reads. The limit on the depth ends a cycle, which CREATE OR REPLACE can
    // make.
    private static final String VIEWS = """
            WITH RECURSIVE reads AS (
              SELECT ev_class AS reader, refobjid AS source, refobjsubid AS source_column FROM pg_depend JOIN pg_rewrite AS r ON r.oid = objid
              WHERE classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass AND ev_class <> refobjid),
            views (id, depth) AS (
              SELECT reader, 1 FROM reads JOIN pg_attribute ON attrelid = source AND attnum = source_column
                WHERE source = to_regclass(?) AND attname = ?
              UNION SELECT reader, depth + 1 FROM views JOIN reads ON source = id WHERE depth < 100)
            SELECT c.oid::regclass::text, CASE
              WHEN relkind <> 'v' OR relpersistence = 't' THEN 'is not a plain view'
              WHEN NOT pg_has_role(relowner, 'USAGE') THEN 'belongs to another role'
              WHEN NOT has_schema_privilege(relnamespace, 'CREATE') THEN 'is in a schema where the login cannot create views'
              WHEN EXISTS (
                SELECT 1 FROM pg_depend LEFT JOIN pg_rewrite AS r ON classid = 'pg_rewrite'::regclass AND r.oid = objid
                WHERE (refclassid, refobjid) IN (('pg_class'::regclass, c.oid), ('pg_type'::regclass, reltype))
                  AND deptype <> 'i' AND rulename IS DISTINCT FROM '_RETURN')
                THEN 'has a trigger, a rule, a default or another object that depends on it'
              WHEN EXISTS (SELECT 1 FROM pg_seclabel WHERE classoid = 'pg_class'::regclass AND objoid = c.oid) THEN 'has a security label'
              WHEN EXISTS (
                SELECT 1 FROM (SELECT relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = c.oid) AS lists (list), aclexplode(list)
                WHERE grantor <> relowner)
                THEN 'has rights that another role than its owner has granted' END
            FROM (SELECT id, max(depth) AS depth FROM views GROUP BY id) AS v JOIN pg_class AS c ON c.oid = id ORDER BY depth, 1""";

    private static final String DEFINITION = """
            WITH v AS (SELECT oid, oid::regclass AS name, relowner, reloptions FROM pg_class WHERE oid = CAST(? AS regclass))
            SELECT statement FROM (
              SELECT 1, format('CREATE VIEW %s%s AS %s', name, ' WITH (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(oid)) FROM v
              UNION ALL SELECT 2, format('ALTER VIEW %s OWNER TO %s', name, relowner::regrole) FROM v
              UNION ALL SELECT 3, format('COMMENT ON VIEW %s IS %L', name, obj_description(oid, 'pg_class')) FROM v
              UNION ALL SELECT 3, format('COMMENT ON COLUMN %s.%I IS %L', name, attname, col_description(oid, attnum))
                FROM v JOIN pg_attribute ON attrelid = oid WHERE col_description(oid, attnum) IS NOT NULL) AS s (step, statement)
            ORDER BY step""";

    private final Sql sql;
    private final SchemaChange.ChangeType change;
    private final List<View> views;

    /** @param obstacle why the view cannot be made again; null if it can */
    private record View(String name, @Nullable String obstacle) {}

    private record SavedView(String name, List<String> definition, List<String> grants) {}

    PostgresViews(Sql sql, SchemaChange.ChangeType change) {
        this.sql = sql;
        this.change = change;
        this.views = sql.list(
                VIEWS,
                row -> new View(row.getString(1), row.getString(2)),
                sql.table(change.table()),
                change.column().name());
    }

    void requireReplaceable() {
        for (View view : views) {
            if (view.obstacle != null) {
                throw refusal(view.name, view.obstacle);
            }
        }
    }

    /** Runs the change while the views are gone. */
    void replaceAround(Runnable alter) {
        requireReplaceable();
        List<SavedView> saved = new ArrayList<>();
        for (View view : views) {
            saved.add(new SavedView(
                    view.name, sql.texts(DEFINITION, view.name), PostgresRights.grants(sql, view.name, view.name)));
        }
        for (int i = views.size() - 1; i >= 0; i--) {
            about(views.get(i).name).execute("DROP VIEW " + views.get(i).name);
        }
        alter.run();
        for (SavedView view : saved) {
            Sql ofView = about(view.name);
            view.definition.forEach(ofView::execute);
            PostgresRights.replace(ofView, view.name, view.grants);
        }
    }

    /** Class 2B is a dependent object, and class 42 is a missing right or a query that does not fit the new type. */
    private Sql about(String view) {
        return sql.explaining(failure -> String.valueOf(failure.getSQLState()).matches("(2B|42).*")
                ? refusal(view, "cannot be made again with the new type (SQLSTATE " + failure.getSQLState() + ")")
                : null);
    }

    private SetupException refusal(String view, String obstacle) {
        return new SetupException("Column " + TargetRules.quote(change.column().name()) + " of the replica's table "
                + sql.table(change.table()) + " must become " + sql.dialect().declaration(change.column())
                + ", which PostgreSQL refuses under a view. The replica cannot replace the views itself, because "
                + view + " " + obstacle
                + ". Drop " + views.stream().map(View::name).collect(Collectors.joining(", "))
                + ", and create each dropped view again once the stream goes on.");
    }
}
