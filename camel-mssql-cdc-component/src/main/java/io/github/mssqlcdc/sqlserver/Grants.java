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

    private static String exemption(String user) {
        return "OR USER_NAME() = " + literal(user);
    }

    /** How to let the catalog prove that no row is hidden from the user. */
    static String proveNothingHidden(String user) {
        return "Let the login see the policies: " + viewDefinition(user)
                + " No DENY of that right may apply to the login. If the table has a policy, add " + exemption(user)
                + " to the end of its filter predicate, whose outer query must have no FROM.";
    }

    static String exemptFromPolicy(String user) {
        return "A row-level security policy hides rows from the login. Add " + exemption(user)
                + " to the policy's filter predicate, and restart.";
    }

    public static String literal(String text) {
        return "N'" + text.replace("'", "''") + "'";
    }
}
