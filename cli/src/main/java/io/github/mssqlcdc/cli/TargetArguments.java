package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.cli.address.Address;
import io.github.mssqlcdc.cli.address.DuckDbFile;
import io.github.mssqlcdc.cli.address.Login;
import io.github.mssqlcdc.cli.address.PostgresAddress;
import io.github.mssqlcdc.cli.address.SqlServerAddress;
import io.github.mssqlcdc.replica.DuckDbDataSource;
import io.github.mssqlcdc.sqlserver.ServerUrl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import picocli.CommandLine;

/** The arguments that name the replica's database. */
final class TargetArguments {
    @CommandLine.Option(
            names = "--to",
            paramLabel = "<address>",
            description = "The address of the replica. Give a DuckDB file such as shop.duckdb, or a PostgreSQL URL"
                    + " such as postgresql://user@host/warehouse.")
    @Nullable
    String url;

    @CommandLine.Option(
            names = "--to-user",
            description = "The login for the replica. The command reads the password from the environment variable"
                    + " REPLICA_PASSWORD, or asks you for the password.")
    @Nullable
    String user;

    /** What a command may do to a DuckDB file. */
    enum Access {
        READ,
        WRITE,
        CREATE
    }

    /** A {@link DuckDbFile} or a {@link PostgresAddress}. This connects to nothing, and creates nothing. */
    Address address(SourceArguments source, Terminal terminal) {
        return source.understood(() -> Address.ofReplica("--to", given(), home(terminal)));
    }

    /** Connects once, so that a mistake is told at once. */
    DataSource open(SourceArguments source, Terminal terminal, Access access) {
        return open(address(source, terminal), source, terminal, access);
    }

    /** As replicate would open it. A DuckDB file that does not exist yet is not created, and an empty database stands for it. */
    DataSource openUnchanged(SourceArguments source, Terminal terminal) {
        if (!(address(source, terminal) instanceof DuckDbFile file) || file.exists()) {
            return open(source, terminal, Access.WRITE);
        }
        if (!Files.isWritable(
                Objects.requireNonNull(file.path().toAbsolutePath().getParent()))) {
            throw new SetupException(
                    "The replica's DuckDB file cannot be created, because its folder is not writable.");
        }
        try {
            return connectToDuckDb("jdbc:duckdb:" + file.settings(), Access.CREATE);
        } catch (SQLException e) {
            throw cannotOpen(e);
        }
    }

    /** A checkpoint table can also be in another SQL Server database. */
    Address checkpointAddress(SourceArguments source, Terminal terminal) {
        return source.understood(() -> Address.ofCheckpoint("--to", given(), home(terminal)));
    }

    private String given() {
        if (url == null) {
            throw new SetupException("Give the replica with --to: a DuckDB file, or a PostgreSQL URL.");
        }
        return url;
    }

    private static Path home(Terminal terminal) {
        return Path.of(terminal.environment().getOrDefault("HOME", System.getProperty("user.home")));
    }

    DataSource open(Address address, SourceArguments source, Terminal terminal, Access access) {
        try {
            if (address instanceof SqlServerAddress server) {
                Login login = source.understood(() -> LoginOptions.TARGET.forSqlServer(server, user, terminal));
                return ServerUrl.dataSource(server.jdbcUrl(), login.user(), login.password());
            }
            return address instanceof DuckDbFile file
                    ? openFile(file, access)
                    : openPostgres((PostgresAddress) address, source, terminal);
        } catch (SQLException e) {
            throw cannotOpen(e);
        }
    }

    /** A driver's message can repeat the URL. */
    private static SetupException cannotOpen(SQLException e) {
        return new SetupException("Cannot open the replica. "
                + String.valueOf(e.getMessage()).replaceFirst("(?is)(jdbc:\\w*).*", "$1..."));
    }

    private static DataSource openFile(DuckDbFile file, Access access) throws SQLException {
        if (access != Access.CREATE && !file.exists()) {
            throw new SetupException("The replica's DuckDB file does not exist. Check --to.");
        }
        return connectToDuckDb(file.jdbcUrl(), access);
    }

    private static DataSource connectToDuckDb(String jdbcUrl, Access access) throws SQLException {
        DuckDbDataSource database = new DuckDbDataSource(jdbcUrl);
        if (access == Access.READ) {
            Properties readOnly = new Properties();
            readOnly.setProperty("duckdb.read_only", "true");
            database.setConnectionProperties(readOnly);
        }
        try (Connection connection = database.getConnection()) {
            if (access != Access.READ && connection.isReadOnly()) {
                throw new SetupException("--to opens the DuckDB file read-only. Remove that setting.");
            }
        }
        return database;
    }

    /** Like psql, this asks for a password only once the server has wanted one. */
    private DataSource openPostgres(PostgresAddress address, SourceArguments source, Terminal terminal)
            throws SQLException {
        Login login = source.understood(() -> LoginOptions.TARGET.combine(address.login(), user, terminal));
        try {
            return connect(address, login);
        } catch (SQLException e) {
            // The driver gives this state to other refusals too.
            if (!"08004".equals(e.getSQLState())
                    || !String.valueOf(e.getMessage()).contains("password")) {
                throw e;
            }
            return connect(address, source.understood(() -> LoginOptions.TARGET.withPassword(login, terminal)));
        }
    }

    private static DataSource connect(PostgresAddress address, Login login) throws SQLException {
        DriverManagerDataSource database = new DriverManagerDataSource(address.jdbcUrl());
        database.setUsername(login.user());
        database.setPassword(login.password());
        // Named statements collide behind PgBouncer in transaction mode. A setting in the URL takes precedence.
        Properties unnamedStatements = new Properties();
        unnamedStatements.setProperty("prepareThreshold", "0");
        database.setConnectionProperties(unnamedStatements);
        database.getConnection().close();
        return database;
    }
}
