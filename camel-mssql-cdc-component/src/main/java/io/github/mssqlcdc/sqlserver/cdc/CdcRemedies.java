package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.TableName;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The statements that messages offer a person to run. The component never sends them. */
final class CdcRemedies {
    private static final int LONGEST_INSTANCE = 100;

    private CdcRemedies() {}

    static String enableDatabase(String database) {
        return "USE " + TableName.quote(database) + "; EXEC sys.sp_cdc_enable_db;";
    }

    static String enableTable(TableName table) {
        return procedure("enable", table) + ", @role_name = NULL;";
    }

    static String disableInstance(TableName table, String instance) {
        return procedure("disable", table) + ", @capture_instance = " + literal(instance) + ";";
    }

    /** Captures all of a table's columns in a further instance. A table can have two, so a third replaces the oldest. */
    static String addInstance(TableName table, List<CdcDefinition> instances) {
        CdcDefinition newest = instances.get(instances.size() - 1);
        Matcher numbered = Pattern.compile("(?s)(.*?)(?:_v(\\d{1,6}))?").matcher(newest.name());
        String suffix =
                "_v" + (numbered.matches() && numbered.group(2) != null ? Integer.parseInt(numbered.group(2)) + 1 : 2);
        String stem = numbered.group(1);
        String name = stem.substring(0, Math.min(stem.length(), LONGEST_INSTANCE - suffix.length())) + suffix;
        return (instances.size() > 1
                        ? "(once no consumer reads the older instance) "
                                + disableInstance(table, instances.get(0).name()) + " "
                        : "")
                + enableLike(table, newest, name);
    }

    /** Enables an instance with all columns, and with the key and the gating role of another. */
    static String enableLike(TableName table, CdcDefinition model, String name) {
        String role = model.role();
        String index = model.keyIndex();
        return procedure("enable", table) + ", @capture_instance = " + literal(name) + ", @role_name = "
                + (role == null ? "NULL" : literal(role)) + (index == null ? "" : ", @index_name = " + literal(index))
                + ";";
    }

    static String joinRole(String role, String user) {
        return "ALTER ROLE " + TableName.quote(role) + " ADD MEMBER " + TableName.quote(user) + ";";
    }

    private static String procedure(String verb, TableName table) {
        return "EXEC sys.sp_cdc_" + verb + "_table @source_schema = " + literal(table.schema()) + ", @source_name = "
                + literal(table.name());
    }

    private static String literal(String text) {
        return "N'" + text.replace("'", "''") + "'";
    }
}
