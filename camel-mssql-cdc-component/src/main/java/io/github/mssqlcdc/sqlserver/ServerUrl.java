package io.github.mssqlcdc.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.support.NetworkTimeout;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A JDBC URL, which may hold a password. */
public final class ServerUrl {

    private static final String PREFIX = "jdbc:sqlserver://";

    // The consumer does its own retries, and must notice when its connection is a new one. A packet may have 16,383
    // bytes at most under TLS.
    private static final String DEFAULTS = ";applicationName=camel-mssql-cdc;connectRetryCount=0;loginTimeout=30"
            + ";packetSize=16000;socketTimeout=" + NetworkTimeout.MILLIS;

    private ServerUrl() {}

    /** Connects as the URL says. A few settings get other defaults than the driver's; none of them touches TLS. */
    public static DataSource dataSource(String jdbcUrl, @Nullable String username, @Nullable String password) {
        String url = jdbcUrl.strip();
        if (!url.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
            throw new SetupException("jdbcUrl must look like jdbc:sqlserver://host:1433;databaseName=shop");
        }
        String address = url.substring(PREFIX.length()).split(";", 2)[0];
        if (address.contains("@") || address.contains("?") || address.contains("/") || address.contains("=")) {
            throw new SetupException("jdbcUrl must give its settings after semicolons, as in"
                    + " jdbc:sqlserver://host:1433;databaseName=shop. The login goes into username and password.");
        }
        SQLServerDataSource dataSource = new SQLServerDataSource();
        // Of two settings with one name, the driver takes the later.
        dataSource.setURL(PREFIX + address + DEFAULTS + url.substring(PREFIX.length() + address.length()));
        if (username != null) {
            dataSource.setUser(username);
        }
        if (password != null) {
            dataSource.setPassword(password);
        }
        return dataSource;
    }
}
