package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.sqlserver.Grants;
import io.github.mssqlcdc.sqlserver.ServerFacts;
import io.github.mssqlcdc.sqlserver.TableColumn;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The statements that messages offer a person to run.  */
final class CdcRemedies {
    static final String ALLOW_LARGE_VALUES = "EXEC sp_configure 'max text repl size', -1; RECONFIGURE;";
    static final String LARGE_VALUES =
            "With CDC, the application's own writes of over 64 KB to a (max), xml, text or image column"
                    + " fail, unless you first run: " + ALLOW_LARGE_VALUES
                    + " (On RDS, set it in the parameter group.) ";

    private static final int LONGEST_INSTANCE = 100;
    // By default the server builds an index for net changes, which slows capture and which the component never uses.
    private static final String NO_NET_CHANGES = ", @supports_net_changes = 0;";

    private CdcRemedies() {}

    /** @param provider the prefix of a cloud provider's own procedure; null if there is none */
    static String enableDatabase(ServerFacts facts, @Nullable String provider) {
        if (provider != null) {
            return "EXEC msdb.dbo." + provider + "_cdc_enable_db " + Grants.literal(facts.database()) + ";";
        }
        return (facts.isAzureDatabase() ? "" : "USE " + TableName.quote(facts.database()) + "; ")
                + "EXEC sys.sp_cdc_enable_db;";
    }

    /** What must be done before these columns are captured. */
    static String beforeCapturing(TableName table, List<TableColumn> columns) {
        return (columns.stream().anyMatch(column -> column.type().isUnbounded()) ? LARGE_VALUES : "")
                + (columns.stream().allMatch(TableColumn::nullable)
                        ? ""
                        : "CDC records NULL for a NOT NULL column that was added with a default, until the clustered index is rebuilt: ALTER INDEX <its name> ON "
                                + table.quoted() + " REBUILD; or for a heap, ALTER TABLE " + table.quoted()
                                + " REBUILD; ");
    }

    static String enableTable(TableName table) {
        return procedure("enable", table) + ", @role_name = NULL" + NO_NET_CHANGES;
    }

    static String disableInstance(TableName table, String instance) {
        return procedure("disable", table) + ", @capture_instance = " + Grants.literal(instance) + ";";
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
    private static String enableLike(TableName table, CdcDefinition model, String name) {
        String role = model.role();
        String index = model.keyIndex();
        return procedure("enable", table) + ", @capture_instance = " + Grants.literal(name) + ", @role_name = "
                + (role == null ? "NULL" : Grants.literal(role))
                + (index == null ? "" : ", @index_name = " + Grants.literal(index)) + NO_NET_CHANGES;
    }

    static String joinRole(String role, String user) {
        return "ALTER ROLE " + TableName.quote(role) + " ADD MEMBER " + TableName.quote(user) + ";";
    }

    private static String procedure(String verb, TableName table) {
        return "EXEC sys.sp_cdc_" + verb + "_table @source_schema = " + Grants.literal(table.schema())
                + ", @source_name = " + Grants.literal(table.name());
    }
}
