package io.github.mssqlcdc.replica;

import java.io.File;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * A DataSource for a DuckDB file. It does not pool connections.
 *
 * <p>If the file is missing, this class creates the file in the storage format of DuckDB 1.0. DuckDB 1.1 and later
 * versions can open such a file. Without this class, DuckDB 2 creates a file that DuckDB 1 cannot open.
 *
 * <p>After a fatal error, such as a full disk, DuckDB refuses all work until every connection to the file is closed.
 * This class then closes all the connections, which a pool would not do.
 */
public final class DuckDbDataSource extends DriverManagerDataSource {
    private static final String PREFIX = "jdbc:duckdb:";

    private final List<Connection> opened = new ArrayList<>();

    /**
     * Makes a DataSource for a URL such as {@code jdbc:duckdb:shop.duckdb}. If the URL sets {@code
     * storage_compatibility_version}, a new file gets that format.
     */
    public DuckDbDataSource(String jdbcUrl) {
        super(jdbcUrl);
    }

    // A file keeps its format, so only the connection that creates it has the setting. DuckDB would refuse the JVM's
    // other connections to the file while one with other settings is open.
    @Override
    protected synchronized Connection getConnectionFromDriverManager(String url, Properties properties)
            throws SQLException {
        if (isMissingFile(url.substring(PREFIX.length()).split(";", 2)[0].strip())) {
            Properties creating = new Properties();
            creating.putAll(properties);
            creating.setProperty("storage_compatibility_version", "v1.0.0");
            super.getConnectionFromDriverManager(url, creating).close();
        }
        Connection connection = super.getConnectionFromDriverManager(url, properties);
        opened.removeIf(DuckDbDataSource::isClosed);
        opened.add(connection);
        if (opened.size() > 1 && !works(connection)) {
            opened.forEach(JdbcUtils::closeConnection);
            opened.clear();
            return getConnectionFromDriverManager(url, properties);
        }
        return connection;
    }

    private static boolean works(Connection connection) {
        try {
            return connection.isValid(0);
        } catch (SQLException invalidated) {
            return false;
        }
    }

    private static boolean isClosed(Connection connection) {
        try {
            return connection.isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    private static boolean isMissingFile(String name) {
        // A database in memory has no name, or a colon in the name's first part, as a remote database has.
        if (name.matches("(?s)|(\\w{2,})?:.*")) {
            return false;
        }
        String home = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return !new File(name.startsWith("~") ? home + name.substring(1) : name).exists();
    }
}
