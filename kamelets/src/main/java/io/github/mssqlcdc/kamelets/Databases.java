package io.github.mssqlcdc.kamelets;

import com.microsoft.sqlserver.jdbc.SQLServerDataSource;

/** Builds DataSources through setters. No URL is ever written, so no value can add a setting of its own. */
final class Databases {
    private static final int LOGIN_TIMEOUT_SECONDS = 15;
    private static final int DAY_MILLIS = 86_400_000;

    private Databases() {}

    static SQLServerDataSource source(Options options) {
        SQLServerDataSource database = secured(options);
        locate(database, options, "serverName", "serverPort", "instanceName");
        database.setDatabaseName(options.text("databaseName"));
        database.setApplicationIntent(options.oneOf("applicationIntent", "ReadWrite", "ReadOnly"));
        logIn(database, options, "username", "password");
        return database;
    }

    /** The database of the checkpoint table. What is not given is as for the source, but it is never read-only. */
    static SQLServerDataSource checkpoint(Options options) {
        SQLServerDataSource database = secured(options);
        if (options.optional("checkpointServerName") != null) {
            locate(database, options, "checkpointServerName", "checkpointServerPort", "checkpointInstanceName");
        } else {
            options.requireFor("checkpointServerName", "checkpointServerPort", "checkpointInstanceName");
            locate(database, options, "serverName", "serverPort", "instanceName");
        }
        database.setDatabaseName(options.text("checkpointDatabaseName", options.text("databaseName")));
        if (options.optional("checkpointUsername") != null) {
            logIn(database, options, "checkpointUsername", "checkpoint.password");
        } else {
            options.requireFor("checkpointUsername", "checkpoint.password");
            logIn(database, options, "username", "password");
        }
        return database;
    }

    private static SQLServerDataSource secured(Options options) {
        SQLServerDataSource database = new SQLServerDataSource();
        database.setEncrypt(String.valueOf(options.flag("encrypt")));
        database.setTrustServerCertificate(options.flag("trustServerCertificate"));
        database.setApplicationName("camel-mssql-cdc");
        // The consumer reconnects by itself, and must know that it did: the server may have been restored meanwhile.
        database.setConnectRetryCount(0);
        database.setLoginTimeout(LOGIN_TIMEOUT_SECONDS);
        database.setSocketTimeout(options.number("socketTimeout", 1, DAY_MILLIS));
        return database;
    }

    private static void locate(
            SQLServerDataSource database, Options options, String host, String port, String instance) {
        // Otherwise a pasted URL would look like a server that is down, and be logged at every retry.
        if (!options.text(host).matches("[\\p{L}\\p{N}._:%-]+")) {
            throw Options.invalid(host, "must be a host name or an address, and nothing else");
        }
        database.setServerName(options.text(host));
        if (options.optional(port) != null) {
            database.setPortNumber(options.port(port));
        }
        if (options.optional(instance) != null) {
            database.setInstanceName(options.text(instance));
        }
    }

    private static void logIn(SQLServerDataSource database, Options options, String user, String password) {
        String authentication = options.oneOf(
                "authentication",
                "SqlPassword",
                "ActiveDirectoryDefault",
                "ActiveDirectoryManagedIdentity",
                "ActiveDirectoryServicePrincipal",
                "ActiveDirectoryPassword");
        // Naming SqlPassword to the driver would change how it checks certificates.
        if (!authentication.equals("SqlPassword")) {
            database.setAuthentication(authentication);
        }
        if (!authentication.equals("ActiveDirectoryDefault")
                && !authentication.equals("ActiveDirectoryManagedIdentity")) {
            database.setUser(options.text(user));
            database.setPassword(options.text(password));
        } else if (options.optional(user) != null) {
            database.setUser(options.text(user));
        }
    }
}
