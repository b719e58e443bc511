package io.github.mssqlcdc.testkit.catalog;

import io.github.mssqlcdc.testkit.tsql.Condition;

/** A security policy with one filter predicate, and the function that holds the predicate's text. */
public record SecurityPolicy(int objectId, int functionId, int tableId, String text, Condition predicate) {
    public String functionName() {
        return "[dbo].[filter_" + tableId + "]";
    }

    public String functionDefinition() {
        return "CREATE FUNCTION " + functionName() + "() RETURNS TABLE AS RETURN SELECT 1 AS visible WHERE " + text;
    }
}
