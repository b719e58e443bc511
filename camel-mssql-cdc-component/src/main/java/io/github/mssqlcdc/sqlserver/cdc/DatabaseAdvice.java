package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.Problem;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.sqlserver.Grants;
import io.github.mssqlcdc.sqlserver.Platform;
import io.github.mssqlcdc.sqlserver.ServerFacts;
import io.github.mssqlcdc.sqlserver.Session;
import java.util.Optional;

/** How to get CDC running for a database, in the way that its platform allows. */
record DatabaseAdvice(Session session, ServerFacts facts) {
    private static final String ENABLE = "EXEC sys.sp_cdc_enable_db;";
    private static final String AMAZON = "msdb.dbo.rds_cdc_enable_db";
    private static final String GOOGLE = "msdb.dbo.gcloudsql_cdc_enable_db";
    private static final String HAS_SCHEMA = "SELECT 1 WHERE SCHEMA_ID(N'cdc') IS NOT NULL";
    private static final String TIER =
            "SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'ServiceObjective') AS nvarchar(128))";

    /** Why this edition or service tier can never have CDC. */
    Optional<Wording> whyImpossible() {
        if (facts.isAzureDatabase()) {
            return Optional.ofNullable(session.first(TIER, row -> row.getString(1)))
                    .filter(tier -> tier.matches("Basic|S[012]"))
                    .map(tier -> Wording.of(
                            "Azure SQL Database's service tier %s has no CDC. Scale the database to S3 or above, or to a vCore tier. Or use {captureMethod=changeTracking}.",
                            tier));
        }
        return facts.editionLacksCdc()
                ? Optional.of(Wording.of(
                        "SQL Server %s has no CDC. CDC needs Standard, Enterprise, Developer or Azure SQL. On this server, use {captureMethod=changeTracking}.",
                        facts.edition()))
                : Optional.empty();
    }

    Problem enable() {
        String problem = "CDC is not enabled for database " + facts.database() + ".";
        // The grant below would open the application's own schema to the login.
        if (session.exists(HAS_SCHEMA)) {
            return Problem.of(Wording.of(
                    "%s The database has a schema named cdc, and CDC needs that name for itself. Move the schema's objects and drop the schema, or use {captureMethod=changeTracking}.",
                    problem));
        }
        String grant = facts.user().equals("dbo") ? "" : " " + Grants.selectOnSchema("cdc", facts.user());
        Platform platform = Platform.of(session, facts);
        String enable = switch (platform) {
            case SQL_SERVER, AZURE_SQL_MANAGED_INSTANCE, AZURE_SQL_DATABASE -> ENABLE;
            case AMAZON_RDS -> call(AMAZON);
            case GOOGLE_CLOUD_SQL -> call(GOOGLE);
        };
        String administrator = switch (platform) {
            case SQL_SERVER, AZURE_SQL_MANAGED_INSTANCE -> "a sysadmin";
            case AZURE_SQL_DATABASE -> "a member of db_owner";
            case AMAZON_RDS -> "the master user";
            case GOOGLE_CLOUD_SQL -> "the user sqlserver";
        };
        // A provider that is hidden from this login is not hidden from the administrator who runs the script.
        String ifHidden = platform == Platform.SQL_SERVER ? ifPresent(AMAZON) + ifPresent(GOOGLE) : "";
        return new Problem(
                Wording.of(
                        "%s Enabling it takes %s. Run: %s",
                        problem, administrator, (platform.use(facts.database()) + " " + enable).strip() + grant),
                ifHidden + enable + grant);
    }

    private String call(String procedure) {
        return "EXEC " + procedure + " " + Grants.literal(facts.database()) + ";";
    }

    private String ifPresent(String procedure) {
        return "IF OBJECT_ID(" + Grants.literal(procedure) + ") IS NOT NULL " + call(procedure) + " ELSE ";
    }

    String startAgent() {
        Platform platform = Platform.of(session, facts);
        return "SQL Server Agent is stopped, so no change is captured. "
                + (platform == Platform.SQL_SERVER
                        ? "Start its service (in a container, set MSSQL_AGENT_ENABLED=true)"
                        : platform.label() + " runs that service, so restart the instance")
                + ", then run: EXEC sys.sp_cdc_start_job @job_type = N'capture';";
    }
}
