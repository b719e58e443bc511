package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.sqlserver.ServerUrl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import picocli.CommandLine;

/** The arguments that name the replica's database. */
final class TargetArguments {
    static final String BEAN = "replica";
    static final String CHECKPOINT_TABLE = "cdc_checkpoints";

    private static final String DUCKDB = "jdbc:duckdb:";

    @CommandLine.Option(
            names = "--to",
            paramLabel = "<jdbc-url>",
            description = "The replica: jdbc:duckdb:shop.duckdb, or jdbc:postgresql://host/warehouse.")
    @Nullable
    String url;

    @CommandLine.Option(
            names = "--to-user",
            description = "Its login. The password comes from REPLICA_PASSWORD, or is asked for.")
    @Nullable
    String user;

    /** What a command may do to a DuckDB file. */
    enum Access {
        READ,
        WRITE,
        CREATE
    }

    /** A checkpoint table can also be in another SQL Server database. */
    DataSource openForCheckpoint(SourceArguments source, Terminal terminal, Access access) {
        return url != null && url.strip().startsWith("jdbc:sqlserver:")
                ? ServerUrl.dataSource(url, user, password(terminal))
                : open(source, terminal, access);
    }

    private @Nullable String password(Terminal terminal) {
        return user == null
                ? terminal.environment().get("REPLICA_PASSWORD")
                : terminal.password("REPLICA_PASSWORD", user);
    }

    /** Connects once, so that a mistake is told at once. */
    DataSource open(SourceArguments source, Terminal terminal, Access access) {
        String address = Objects.requireNonNullElse(url, "").strip();
        boolean isFile = address.startsWith(DUCKDB);
        if (isFile ? address.matches(DUCKDB + "(:?memory:.*|;.*)?") : !address.startsWith("jdbc:postgresql:")) {
            throw source.mistake("Give the replica with --to: the JDBC URL of a DuckDB file, or of PostgreSQL.");
        }
        if (isFile
                && access != Access.CREATE
                && !Files.exists(Path.of(address.substring(DUCKDB.length()).split(";", 2)[0]))) {
            throw new SetupException("The replica's DuckDB file does not exist. Check --to.");
        }
        DriverManagerDataSource database = new DriverManagerDataSource(address);
        if (!isFile) {
            database.setUsername(user);
            database.setPassword(password(terminal));
        } else if (access == Access.READ) {
            Properties readOnly = new Properties();
            readOnly.setProperty("duckdb.read_only", "true");
            database.setConnectionProperties(readOnly);
        }
        try {
            database.getConnection().close();
        } catch (SQLException e) {
            throw new SetupException("Cannot open the replica. " + MssqlCdcCommand.withoutUrl(e.getMessage()));
        }
        return database;
    }
}
