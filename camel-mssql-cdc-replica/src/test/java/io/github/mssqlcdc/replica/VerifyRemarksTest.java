package io.github.mssqlcdc.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Duration;
import java.util.List;
import org.apache.camel.CamelContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a verification says beside its counts, and which of that keeps it from being equal. */
class VerifyRemarksTest extends Scenario {
    private Verification verify(String tablesAndOptions) throws Exception {
        try (CamelContext other = newContext(routes -> {})) {
            return new Verifier(other, uri(tablesAndOptions), REPLICA).verify(Duration.ZERO);
        }
    }

    private static List<String> texts(List<Remark> remarks) {
        return remarks.stream()
                .map(remark ->
                        remark.reason() + " " + remark.table() + (remark.column() == null ? "" : " " + remark.column()))
                .toList();
    }

    @Test
    void namesAllThatItCannotCompareAndStaysEqual() throws Exception {
        table("lines", "id int PRIMARY KEY, price int, total AS price * 2, secret int");
        table("audit", "id int PRIMARY KEY");
        table("gone", "id int PRIMARY KEY");
        db.execute(
                "CREATE TABLE dbo.uncaptured (id int PRIMARY KEY)",
                "CREATE SCHEMA other",
                "CREATE TABLE other.unasked (id int PRIMARY KEY)",
                "INSERT dbo.lines (id, price, secret) VALUES (1, 2, 3)",
                "INSERT dbo.gone VALUES (1)");
        String source = "dbo.*?excludeTables=audit&excludeColumns=secret";
        run(source, HISTORY + "&softDelete=true");
        db.execute("DROP TABLE dbo.gone");
        execute("ALTER TABLE dbo.lines ADD COLUMN own text", "CREATE TABLE dbo.lines_replaced_7 (id int)");

        Verification result = verify(source);

        assertThat(texts(result.notCompared()))
                .containsExactlyInAnyOrder(
                        "COMPUTED dbo.lines total",
                        "EXCLUDED dbo.lines secret",
                        "FLAGGED_ROWS dbo.lines",
                        "HISTORY dbo.lines",
                        "ONLY_IN_REPLICA dbo.lines own",
                        "EXCLUDED dbo.audit",
                        "NOT_CAPTURED dbo.uncaptured",
                        "ONLY_IN_REPLICA dbo.gone",
                        "ONLY_IN_REPLICA dbo.lines_replaced_7");
        assertThat(result.isEqual()).as(result.toString()).isTrue();
        assertThat(result.isComplete()).isFalse();
    }

    @Test
    @Tag("slow")
    void leavesOutWhatTheConsumerLeavesOutAfterARename() throws Exception {
        table("lines", "id int PRIMARY KEY, secret int");
        table("audit", "id int PRIMARY KEY");
        db.execute("INSERT dbo.lines VALUES (1, 2)", "INSERT dbo.audit VALUES (1)");
        String source = "dbo.*?excludeTables=audit&excludeColumns=dbo.lines.secret";
        run(source, REPLICA);
        db.execute("EXEC sp_rename 'dbo.audit', 'trail'", "EXEC sp_rename 'dbo.lines', 'items'");
        run(source, REPLICA);

        Verification result = verify(source);

        assertThat(texts(result.notCompared()))
                .containsExactlyInAnyOrder("EXCLUDED dbo.items secret", "EXCLUDED dbo.trail");
        assertThat(result.isEqual()).as(result.toString()).isTrue();
    }

    @Test
    void namesTheColumnsInWhichAValueIsRounded() throws Exception {
        table("kinds", """
                id int PRIMARY KEY, fine datetime2(7), coarse datetime2(7), clock time(7), zoned datetimeoffset(0), utc datetimeoffset(0),
                nul nvarchar(9), half nvarchar(9), short char(4), filled char(4), spaced varchar(4), price decimal(9,2), amount int,
                anything sql_variant""");
        db.execute("""
                INSERT dbo.kinds VALUES (1, '2026-01-01T00:00:00.1234567', '2026-01-01T00:00:00.123456', '10:00:00.0000001',
                  '2026-01-01T10:00:00+02:00', '2026-01-01T10:00:00+00:00', N'a' + NCHAR(0), NCHAR(55357), 'a', 'abcd', 'a ', 0.1, 9, CAST(1 AS int))""");
        execute("CREATE SCHEMA dbo", "CREATE TABLE dbo.kinds (id integer PRIMARY KEY, amount text)");
        run("kinds", REPLICA);
        execute("ALTER TABLE dbo.kinds ALTER COLUMN price TYPE double precision");

        Verification result = verify("kinds");

        assertThat(texts(result.rounded()))
                .filteredOn(text -> !text.equals("NUL dbo.kinds nul"))
                .containsExactly(
                        "SEVENTH_DIGIT dbo.kinds fine",
                        "SEVENTH_DIGIT dbo.kinds clock",
                        "OFFSET dbo.kinds zoned",
                        "HALF_SURROGATE dbo.kinds half",
                        "PADDING dbo.kinds short",
                        "HELD_AS_FLOAT dbo.kinds price",
                        "HELD_AS_TEXT dbo.kinds amount",
                        "HELD_AS_TEXT dbo.kinds anything");
        assertThat(texts(result.rounded()).contains("NUL dbo.kinds nul")).isEqualTo(target == Database.POSTGRES);
        assertThat(result.isEqual()).as(result.toString()).isTrue();
        assertThat(result.isComplete()).isFalse();
    }

    @Test
    @Tag("slow")
    void leavesAMaskedColumnOutWhateverTheReplicaHolds() throws Exception {
        table("people", "id int PRIMARY KEY, mail nvarchar(40) MASKED WITH (FUNCTION = 'email()')");
        db.execute(
                "INSERT dbo.people VALUES (1, N'ann@example.com')",
                "CREATE LOGIN reader WITH PASSWORD = 'Only-Reads-1'",
                "CREATE USER reader FOR LOGIN reader",
                "GRANT SELECT ON SCHEMA::dbo TO reader",
                "GRANT SELECT ON SCHEMA::cdc TO reader");
        run("people", REPLICA);

        Verification masked = verify("people?username=reader&password=RAW(Only-Reads-1)");
        Verification unmasked = verify("people");

        assertThat(texts(masked.notCompared())).containsExactly("MASKED dbo.people mail");
        assertThat(masked.isEqual()).isTrue();
        assertThat(unmasked.isEqual() && unmasked.isComplete()).isTrue();
    }

    @Test
    @Tag("slow")
    void callsNoTableEqualWhoseRowsMayBeHidden() throws Exception {
        orders(1, 2);
        run("orders", REPLICA);
        db.execute(
                "CREATE LOGIN reader WITH PASSWORD = 'Only-Reads-1'",
                "CREATE USER reader FOR LOGIN reader",
                "GRANT SELECT ON SCHEMA::dbo TO reader",
                "GRANT SELECT ON SCHEMA::cdc TO reader");
        db.simulator().filterRows("dbo.orders", "id <> 2");

        Verification result = verify("orders?username=reader&password=RAW(Only-Reads-1)");

        assertThat(texts(result.notCompared())).containsExactly("HIDDEN_ROWS dbo.orders");
        assertThat(result.isEqual() || result.differs()).isFalse();
    }

    @Test
    void callsNoTableEqualThatTheReplicaCannotFollow() throws Exception {
        orders(1);
        table("lines", "id int PRIMARY KEY");
        table("recreated", "id int PRIMARY KEY");
        db.execute("INSERT dbo.lines VALUES (1)", "INSERT dbo.recreated VALUES (1)");
        run("dbo.*", REPLICA);
        table("heap", "id int");
        db.execute(
                "ALTER TABLE dbo.orders ADD extra int",
                "EXEC sys.sp_cdc_disable_table N'dbo', N'lines', N'all'",
                "DROP TABLE dbo.recreated",
                "CREATE TABLE dbo.recreated (id int PRIMARY KEY)");

        Verification all = verify("dbo.*");
        Verification some = verify("orders?excludeColumns=extra");

        assertThat(texts(all.notCompared()))
                .containsExactlyInAnyOrder(
                        "NOT_CAPTURED dbo.orders extra",
                        "NOT_COMPARABLE dbo.heap",
                        "NOT_CAPTURED dbo.lines",
                        "NOT_CAPTURED dbo.recreated");
        assertThat(all.tables()).hasSize(4).noneMatch(Verification.Table::isEqual);
        assertThat(all.tables().get(0).note()).contains("not captured", "extra");
        assertThat(texts(some.notCompared()))
                .containsExactlyInAnyOrder(
                        "EXCLUDED dbo.orders extra", "NOT_SELECTED dbo.lines", "NOT_SELECTED dbo.recreated");
        assertThat(some.isEqual()).isTrue();
    }

    @Test
    @Tag("slow")
    void callsARenamedTableEqualOnlyOnceTheReplicaHasRenamedIt() throws Exception {
        trackedTable("orders", 1, 2);
        run("dbo.*", REPLICA);
        rename("orders", "orders_2025");
        trackedTable("orders", 3);

        Verification before = verify("dbo.*");
        run("dbo.*", REPLICA);
        Verification after = verify("dbo.*");

        assertThat(texts(before.unfinished())).containsExactly("NOT_RENAMED dbo.orders_2025");
        assertThat(texts(before.notCompared())).containsExactly("NOT_COMPARABLE dbo.orders");
        assertThat(before.tables())
                .extracting(Verification.Table::name, Verification.Table::undecided, Verification.Table::isEqual)
                .containsExactly(tuple("dbo.orders_2025", 0L, false), tuple("dbo.orders", 0L, false));
        assertThat(before.differs()).isFalse();
        assertThat(after.isEqual() && after.isComplete()).as(after.toString()).isTrue();
    }

    @Test
    @Tag("slow")
    void namesATableWhoseCopyIsNotCompleteThoughItsRowsMatch() throws Exception {
        List<String> tables = List.of("late", "needed", "running", "lost");
        tables.forEach(name -> table(name, "id int PRIMARY KEY"));
        run("dbo.*?startFrom=latest", REPLICA);
        tables.forEach(name -> db.execute("INSERT dbo." + name + " VALUES (1)"));
        db.execute("DELETE dbo.lost");
        run("dbo.*?startFrom=latest", REPLICA);
        table("empty", "id int PRIMARY KEY");
        execute(
                "UPDATE mssql_cdc.tables SET copy_state = upper(source_table) WHERE source_table IN ('needed', 'running')",
                "DROP TABLE dbo.lost");

        Verification result = verify("dbo.*");

        assertThat(texts(result.unfinished()))
                .containsExactlyInAnyOrder(
                        "NEVER_COPIED dbo.late",
                        "COPY_NEEDED dbo.needed",
                        "COPY_RUNNING dbo.running",
                        "LOST dbo.lost",
                        "NOT_CREATED dbo.empty");
        assertThat(result.tables())
                .filteredOn(Verification.Table::isEqual)
                .extracting(Verification.Table::name)
                .containsExactlyInAnyOrder("dbo.late", "dbo.empty");
    }

    @Test
    @Tag("slow")
    void namesAColumnThatTheReplicaHasNotCreatedOrRenamedYet() throws Exception {
        trackedTable("orders", 1);
        String source = "orders?groupBy=batch" + TRACKING;
        run(source, REPLICA);
        db.execute(
                "EXEC sys.sp_cdc_disable_table N'dbo', N'orders', N'all'",
                "ALTER TABLE dbo.orders ADD extra int",
                "EXEC sp_rename 'dbo.orders.note', 'remark', 'COLUMN'");

        Verification result = verify(source);

        assertThat(texts(result.unfinished()))
                .containsExactly("NOT_RENAMED dbo.orders remark", "NOT_CREATED dbo.orders extra");
        assertThat(result.isEqual()).isTrue();
    }
}
