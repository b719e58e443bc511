package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.SetupException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;

/** What the connection's database and server say of themselves. */
public record ServerFacts(
        String database,
        boolean cdcEnabled,
        int engineEdition,
        String edition,
        String user,
        int codePage,
        boolean readOnly) {
    private static final String FACTS = """
            SELECT d.name, d.is_cdc_enabled, CAST(SERVERPROPERTY('EngineEdition') AS int),
              CAST(SERVERPROPERTY('Edition') AS nvarchar(128)), USER_NAME(), d.is_distributor,
              CAST(COLLATIONPROPERTY(CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128)), 'CodePage') AS int),
              CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS nvarchar(128))
            FROM sys.databases AS d WHERE d.name = DB_NAME()""";

    private static final Set<String> SYSTEM_DATABASES = Set.of("master", "model", "msdb", "tempdb");

    // Values of EngineEdition.
    private static final int EXPRESS = 4;
    private static final int AZURE_SQL_DATABASE = 5;
    private static final int AZURE_MANAGED_INSTANCE = 8;

    /** Reads the facts. Throws for a system database, about which nothing else is worth saying. */
    public static ServerFacts read(Session session) {
        return session.list(FACTS, ServerFacts::read).get(0);
    }

    private static ServerFacts read(ResultSet row) throws SQLException {
        ServerFacts facts = new ServerFacts(
                row.getString(1),
                row.getBoolean(2),
                row.getInt(3),
                String.valueOf(row.getString(4)),
                row.getString(5),
                row.getInt(7),
                "READ_ONLY".equals(row.getString(8)));
        if (row.getBoolean(6) || SYSTEM_DATABASES.contains(facts.database)) {
            throw new SetupException("The connection is to the system database " + facts.database
                    + ", which cannot have CDC. Add ;databaseName=<your database> to the JDBC URL.");
        }
        return facts;
    }

    public boolean isAzure() {
        return engineEdition == AZURE_SQL_DATABASE || engineEdition == AZURE_MANAGED_INSTANCE;
    }

    public boolean isAzureDatabase() {
        return engineEdition == AZURE_SQL_DATABASE;
    }

    public boolean editionLacksCdc() {
        return engineEdition == EXPRESS || edition.startsWith("Web");
    }
}
