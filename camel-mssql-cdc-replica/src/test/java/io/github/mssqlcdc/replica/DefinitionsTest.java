package io.github.mssqlcdc.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mssqlcdc.testkit.CdcDatabase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names, schema changes, and tables that were there before. */
class DefinitionsTest extends Scenario {
    private static final String JOB = "*?groupBy=batch" + TRANSACTED;

    @Test
    void anyNameIsKeptOrMadeToFit() {
        String stem = "é".repeat(40);
        table(
                "Order \"?{x}' Lines",
                "[Line Id] int IDENTITY PRIMARY KEY, [" + stem + "a] int, [" + stem
                        + "b] int, xmin int, valid_from int DEFAULT 9, [select] int");
        db.execute("INSERT dbo.[Order \"?{x}' Lines] VALUES (2, 3, 4, NULL, 6)");

        run(JOB, HISTORY + "&schema=Shop");

        String name = "\"Order \"\"?{x}' Lines\"";
        assertThat(rows("SELECT * FROM \"Shop\"." + name + " WHERE \"Line Id\" = 1 AND valid_from IS NULL"))
                .containsExactly("1 2 3 4 null 6");
        assertThat(rows("SELECT source_valid_from, is_current FROM \"Shop_history\"." + name))
                .containsExactly("null true");
    }

    @Test
    void namesThatDifferInCaseAreKeptApartOrRefused() {
        try (CdcDatabase exact = new CdcDatabase("exact", "Latin1_General_BIN2")) {
            exact.beforeEach(null);
            exact.execute(
                    "CREATE TABLE dbo.orders (id int PRIMARY KEY, note int, Note int)",
                    "INSERT dbo.orders VALUES (1, 2, 3)");
            exact.enableTable("dbo", "orders");
            exact.awaitCapture();
            table("unread", "id int");
            String job = "orders?jdbcUrl=RAW(" + exact.jdbcUrl() + ")";

            if (target == Database.DUCKDB) {
                assertThat(refusal(job, REPLICA)).contains("Two columns would be named Note", "excludeColumns");
            } else {
                run(job, REPLICA);
                assertThat(orderRows()).containsExactly("1 2 3");
            }
        }
    }

    @Test
    void twoTablesThatWouldBecomeOneAreRefused() {
        orders(1);
        db.execute(
                "CREATE SCHEMA sales",
                "CREATE TABLE sales.orders (id int PRIMARY KEY)",
                "INSERT sales.orders VALUES (2)");
        db.enableTable("sales", "orders");

        assertThat(refusal("*", REPLICA + "?schema=shop")).contains("sales.orders", "dbo.orders", "another schema");
    }

    @Test
    void aNewColumnIsAddedAndADroppedColumnIsCleared() {
        orders(1, 2);
        run(JOB, HISTORY);
        db.execute(
                "DELETE dbo.orders WHERE id = 2",
                "ALTER TABLE dbo.orders DROP COLUMN note",
                "ALTER TABLE dbo.orders ADD total money");
        db.enableTable("dbo", "orders", "dbo_orders_v2");
        db.execute("UPDATE dbo.orders SET total = 5", "INSERT dbo.orders VALUES (2, 6)");

        run(JOB, HISTORY);

        assertThat(orderRows()).containsExactly("1 null 5", "2 null 6");
        assertThat(rows("SELECT id, note, total FROM dbo_history.orders WHERE is_current ORDER BY id"))
                .isEqualTo(orderRows());
    }

    @Test
    void aRenamedTableKeepsItsRowsAndItsHistory() {
        orders(1, 2);
        run(JOB, HISTORY);
        db.execute("EXEC sp_rename 'dbo.orders', 'sales'", "UPDATE dbo.sales SET note = N'paid' WHERE id = 1");

        run(JOB, HISTORY);

        assertThat(rows("SELECT * FROM dbo.sales ORDER BY id")).containsExactly("1 paid", "2 new");
        assertThat(rows("SELECT id, note, is_current FROM dbo_history.sales ORDER BY id, event_id"))
                .containsExactly("1 new false", "1 paid true", "2 new true");
    }

    @Test
    void aTableWithoutAKeyIsRefused() {
        table("notes", "line int");
        db.execute("INSERT dbo.notes VALUES (1)");

        assertThat(refusal(JOB, REPLICA)).contains("dbo.notes has no key", "excludeTables");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "(id int PRIMARY KEY, note text UNIQUE) | | Drop them",
                "(id int PRIMARY KEY, note text) | CREATE UNIQUE INDEX by_note ON dbo.orders (note) | by_note",
                "(id int PRIMARY KEY, note text) | CREATE TABLE dbo.lines (id int REFERENCES dbo.orders (id)) | lines",
                "(id int PRIMARY KEY, note text NOT NULL) | | NOT NULL on column note",
                "(id int PRIMARY KEY, more int NOT NULL) | | NOT NULL on column more",
                "(id int, note text) | | must have the primary key",
                "(id int PRIMARY KEY, note interval) | | Column note"
            })
    void aTableThatWouldBreakIsRefusedWithWhatToDo(String columns, String more, String message) {
        orders(1);
        execute("CREATE SCHEMA dbo", "CREATE TABLE dbo.orders " + columns, more == null ? "SELECT 1" : more);

        assertThat(refusal(JOB, REPLICA)).contains("dbo.orders", message);
    }

    @Test
    void aTableOfTheUsersOwnIsFilledAndSwept() {
        orders(1);
        db.execute("INSERT dbo.orders VALUES (2, NULL)");
        execute(
                "CREATE SCHEMA dbo",
                "CREATE TABLE dbo.orders (id smallint PRIMARY KEY, note text DEFAULT 'none', mine int NOT NULL DEFAULT 7)",
                "INSERT INTO dbo.orders (id) VALUES (9)");
        db.execute("INSERT dbo.orders VALUES (100000, N'wide')");

        run(JOB, REPLICA);

        assertThat(rows("SELECT id, note FROM dbo.orders ORDER BY id"))
                .containsExactly("1 new", "2 null", "100000 wide");
        assertThat(rows("SELECT DISTINCT mine FROM dbo.orders")).containsExactly("7");
    }

    @Test
    void aDatabasesErrorQuotesNoValue() {
        orders();
        db.execute("INSERT dbo.orders VALUES (1, N'hunter2')");
        execute(
                "CREATE SCHEMA dbo",
                "CREATE TABLE dbo.orders (id int PRIMARY KEY, note text CHECK (length(note) < 3))");
        List<Throwable> failures = new CopyOnWriteArrayList<>();
        start(
                JOB,
                route -> route.onException(Exception.class)
                        .process(exchange ->
                                failures.add(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class)))
                        .end()
                        .to(REPLICA));

        assertThat(stuck())
                .contains(
                        "Cannot write dbo.orders",
                        target == Database.POSTGRES ? "orders_note_check" : "Constraint Error")
                .doesNotContain("hunter2");
        assertThat(failures.get(0)).hasNoCause();
    }

    @Test
    void aMistypedEndpointFailsTheStart() {
        orders();

        assertThatThrownBy(() -> run(JOB, REPLICA + "?histroy=true")).hasStackTraceContaining("Did you mean history?");
        assertThatThrownBy(() -> run(JOB, "mssql-cdc-replica:wherehouse"))
                .hasStackTraceContaining("The registry has [warehouse]");
    }
}
