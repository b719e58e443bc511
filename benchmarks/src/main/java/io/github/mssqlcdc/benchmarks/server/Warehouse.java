package io.github.mssqlcdc.benchmarks.server;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.sql.Timestamp;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;

/** A real PostgreSQL that forces its commits to disk, with a replica of {@code dbo.orders0}. */
public final class Warehouse implements AutoCloseable {
    private static final String SUMS =
            "SELECT COUNT(*) AS n, SUM(CAST(id AS bigint) * quantity) AS q, SUM(amount) AS a, SUM(customer_id) AS c,"
                    + " SUM(CASE WHEN status = 'paid' THEN 1 ELSE 0 END) AS p, MAX(created) AS t, MAX(note) AS x FROM dbo.orders0 WHERE id > 1";

    private final EmbeddedPostgres server = EmbeddedPostgres.builder()
            .setServerConfig("fsync", "on")
            .setServerConfig("synchronous_commit", "on")
            .start();

    public Warehouse() throws IOException {}

    public String url() {
        return server.getJdbcUrl("postgres", "replica");
    }

    /** Makes the replica anew, with so many rows that no change touches. */
    public void reset(int rows, boolean history) {
        JdbcTemplate admin = new JdbcTemplate(server.getPostgresDatabase());
        admin.execute("DROP DATABASE IF EXISTS replica WITH (FORCE)");
        admin.execute("CREATE DATABASE replica");
        replica().execute("""
                CREATE SCHEMA dbo;
                CREATE TABLE dbo.orders0 (id integer, customer_id bigint, status varchar(16), quantity integer,
                  amount numeric(12, 2), note varchar(24), created timestamp(3), paid boolean);
                INSERT INTO dbo.orders0 SELECT n, n, 'new', 1, 1.95, 'Leave it at the gate, pl', '2026-01-01', false FROM generate_series(-%d, -1) AS n;
                ALTER TABLE dbo.orders0 ADD PRIMARY KEY (id)""".formatted(rows));
        if (history) {
            replica().execute("""
                CREATE SCHEMA dbo_history;
                CREATE TABLE dbo_history.orders0 AS SELECT *, text '0' COLLATE "C" AS event_id, timestamptz '2026-01-01' AS valid_from,
                  NULL::timestamptz AS valid_to, true AS is_current FROM dbo.orders0;
                ALTER TABLE dbo_history.orders0 ADD PRIMARY KEY (id, event_id)""");
        }
        replica().execute("VACUUM ANALYZE");
        admin.execute("CHECKPOINT");
    }

    /** Fails unless the sums over the replica's columns are the source's. */
    public void check(List<String> ofSource) {
        List<String> sums = texts(replica().queryForMap(SUMS));
        if (!sums.equals(ofSource)) {
            throw new IllegalStateException("The replica has " + sums + " instead of " + ofSource);
        }
    }

    public static List<String> sumsOf(Server source) {
        return texts(source.database().query(SUMS).get(0));
    }

    private static List<String> texts(Map<String, ?> row) {
        return row.values().stream()
                .map(value -> String.valueOf(value instanceof Timestamp time ? time.toLocalDateTime() : value))
                .toList();
    }

    private JdbcTemplate replica() {
        return new JdbcTemplate(server.getDatabase("postgres", "replica"));
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
