package io.github.mssqlcdc.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The check for an emptied table runs at each write and each review, so its cost must not grow with the table. */
@Tag("slow")
class EmptyCheckCostTest extends Scenario {
    private static final int ROWS = 50_000;
    private static final String MANY = " FROM generate_series(-" + ROWS + ", -1) AS n";

    @BeforeEach
    void onlyWhereReadsAreCounted() {
        assumeTrue(target == Database.POSTGRES);
    }

    @Test
    void anExistingTableMayHaveItsKeyInAnotherOrder() {
        table("orders", "shop int, id int, PRIMARY KEY (shop, id)");
        execute("CREATE SCHEMA dbo", "CREATE TABLE dbo.orders (shop integer, id integer, PRIMARY KEY (id, shop))");
        run("*", REPLICA);
        execute("INSERT INTO dbo.orders SELECT n, n" + MANY, "ANALYZE dbo.orders");

        assertThat(rowsReadBy(REPLICA, "(1, 1)", "(1, 2)")).isLessThan(100);
    }

    @Test
    void theRowsOfAnotherDatabaseAreNotRead() {
        String shared = REPLICA + "?databaseColumn=tenant";
        orders();
        run("*", shared);
        execute(
                "INSERT INTO dbo.orders (tenant, id) SELECT 'other', n" + MANY,
                "INSERT INTO dbo.orders (tenant, id) SELECT '"
                        + sourceRows("SELECT DB_NAME() AS name").get(0) + "', n" + MANY,
                "ANALYZE dbo.orders");

        assertThat(rowsReadBy(shared, "(1, N'new')", "(2, N'new')")).isLessThan(100);
    }

    @Test
    void thePurgedOldestRowsAreNotRead() {
        orders();
        run("*", REPLICA);
        execute(
                "ALTER TABLE dbo.orders SET (autovacuum_enabled = false)",
                "INSERT INTO dbo.orders (id) SELECT n" + MANY,
                "ANALYZE dbo.orders",
                "DELETE FROM dbo.orders");

        assertThat(rowsReadBy(REPLICA, "(1, N'new')", "(2, N'new')")).isLessThan(100);
    }

    /** How many rows and index entries a run reads that writes these rows one by one. */
    private long rowsReadBy(String replica, String... inserted) {
        long before = rowsRead();
        for (String row : inserted) {
            db.execute("INSERT dbo.orders VALUES " + row);
        }
        run("*", replica);
        return rowsRead() - before;
    }

    /** A session reports its reads at the latest when it ends. */
    private long rowsRead() {
        whileClosed(() -> null);
        eventually(() -> assertThat(rows("SELECT count(*) FROM pg_stat_activity"
                        + " WHERE datname = current_database() AND backend_type = 'client backend'"))
                .containsExactly("1"));
        return Long.parseLong(rows("SELECT t.seq_tup_read + i.idx_tup_read FROM pg_stat_user_tables AS t"
                        + " JOIN pg_stat_user_indexes AS i USING (relid) WHERE relid = to_regclass('dbo.orders')")
                .get(0));
    }
}
