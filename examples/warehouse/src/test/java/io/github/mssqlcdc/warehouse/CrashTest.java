package io.github.mssqlcdc.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.mssqlcdc.testkit.CdcDatabase;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;

class CrashTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int KILLS = Integer.getInteger("kills", 4);

    @RegisterExtension
    final CdcDatabase db = new CdcDatabase();

    private final Random moments = new Random(SEED);
    private Source source;
    private JdbcTemplate warehouse;

    @Test
    void keepsTheReplicaAndTheHistoryExactThroughKillsAndAGap(@TempDir Path directory) throws Exception {
        db.simulator(); // Skips the test on a real server, whose clock cannot be set.
        source = new Source(db, new Random(SEED));
        try (EmbeddedPostgres postgres = EmbeddedPostgres.start();
                Application application = new Application(
                        directory,
                        Map.of(
                                "MSSQL_JDBC_URL", db.jdbcUrl(),
                                "MSSQL_TABLES", "dbo.orders,dbo.stock",
                                "POSTGRES_URL", postgres.getJdbcUrl("postgres", "postgres")))) {
            warehouse = new JdbcTemplate(postgres.getPostgresDatabase());
            try {
                awaitAnExactCopy();
                // A snapshot that began again under writes could hold a version before its change does.
                soon().until(application::hasSavedItsSnapshot);
                for (int kill = 0; kill < KILLS; kill++) {
                    if (kill == KILLS / 2) {
                        source.captureANewColumn();
                        // While the column is empty, the switch brings no snapshot.
                        soon().until(() -> application.log().contains("is now read from capture instance"));
                    }
                    writeUntilARandomMoment();
                    application.kill();
                    application.start();
                }
                awaitAnExactCopy();

                application.kill();
                source.writeIntoAGap();
                Object begun = snapshots();
                application.start();
                soon().until(() -> !snapshots().equals(begun));
                application.kill();
                application.start();
                awaitAnExactCopy();
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("Seed " + SEED + "\n" + application.log(), e);
            }
            assertThat(application.log()).doesNotContain(Source.VALUE, "SQLSTATE");
        }
    }

    /** Writes until the application has applied something new, and then for a random while longer. */
    private void writeUntilARandomMoment() {
        long before = versionCount();
        AtomicInteger writes = new AtomicInteger(5 + moments.nextInt(40));
        soon().until(() -> {
            source.write();
            return versionCount() > before && writes.decrementAndGet() == 0;
        });
    }

    private void awaitAnExactCopy() {
        soon().pollInterval(Duration.ofMillis(100))
                .ignoreException(BadSqlGrammarException.class)
                .untilAsserted(() -> Source.TABLES.forEach(this::assertExact));
    }

    private void assertExact(String table) {
        String rows = "SELECT * FROM dbo." + table + " ORDER BY id";
        List<Map<String, Object>> expected = db.query(rows);
        assertThat(warehouse.queryForList(rows)).isEqualTo(expected);

        Map<Long, List<String>> versions = new TreeMap<>();
        for (Map<String, Object> row :
                warehouse.queryForList("SELECT * FROM dbo_history." + table + " ORDER BY event_id")) {
            versions.computeIfAbsent((Long) row.get("id"), id -> new ArrayList<>())
                    .add(row.get("label") + " " + row.get("note"));
        }
        assertThat(versions).isEqualTo(source.versions(table));
        assertThat(warehouse.queryForList(
                        "SELECT id FROM dbo_history." + table + " WHERE is_current ORDER BY id", Object.class))
                .isEqualTo(expected.stream().map(row -> row.get("id")).toList());
        assertThat(warehouse.queryForList("""
                SELECT * FROM (
                  SELECT *, lead(valid_from) OVER (PARTITION BY id ORDER BY event_id) AS next FROM dbo_history.%s) h
                WHERE is_current <> (valid_to IS NULL) OR valid_to < valid_from
                   OR next IS NOT NULL AND valid_to IS DISTINCT FROM next
                """.formatted(table)))
                .as("versions whose periods do not join up")
                .isEmpty();
    }

    private long versionCount() {
        return warehouse.queryForObject("SELECT count(*) FROM dbo_history.orders", Long.class);
    }

    private List<String> snapshots() {
        return warehouse.queryForList("SELECT last_snapshot FROM mssql_cdc.positions ORDER BY 1", String.class);
    }

    private static ConditionFactory soon() {
        return await().pollInSameThread().pollInterval(Duration.ofMillis(15)).atMost(Duration.ofSeconds(30));
    }
}
