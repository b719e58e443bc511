package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;

/** The grants that messages offer a person to run. The component never sends them. */
public final class Grants {
    private Grants() {}

    public static String select(String securable, String user) {
        return "GRANT SELECT ON " + securable + " TO " + TableName.quote(user) + ";";
    }

    public static String selectOnSchema(String schema, String user) {
        return select("SCHEMA::" + TableName.quote(schema), user);
    }

    public static String unmask(String user) {
        return "GRANT UNMASK TO " + TableName.quote(user) + ";";
    }

    static String viewDefinition(String user) {
        return "GRANT VIEW DEFINITION TO " + TableName.quote(user) + ";";
    }

    static String exemption(String user) {
        return "OR USER_NAME() = " + literal(user);
    }

    static String exemptFromPolicy(String user) {
        return "A row-level security policy hides rows from it. Add " + exemption(user)
                + " to the policy's filter predicate, and restart.";
    }

    public static String literal(String text) {
        return "N'" + text.replace("'", "''") + "'";
    }
}
