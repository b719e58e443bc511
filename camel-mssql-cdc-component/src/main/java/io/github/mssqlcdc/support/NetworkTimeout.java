package io.github.mssqlcdc.support;

import java.sql.Connection;
import java.sql.SQLException;

/** A query time-out ends at the first packet. Only the connection's own covers a socket that goes silent later. */
public final class NetworkTimeout {
    public static final int MILLIS = 30_000;

    private NetworkTimeout() {}

    public static void setIfAbsent(Connection connection) throws SQLException {
        if (connection.getNetworkTimeout() == 0) {
            connection.setNetworkTimeout(Runnable::run, MILLIS);
        }
    }
}
