package io.github.mssqlcdc.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.mssqlcdc.Control;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What commit 139ed44 has stored goes on without a new copy, and the upgrade erases nothing. */
class UpgradeTest extends Upgrade {
    private static final String PARTS =
            "SELECT '[' || code || ']', '[' || kind || ']', '[' || remark || ']' FROM dbo.parts";
    private static final String PART_VERSIONS =
            "SELECT '[' || code || ']', '[' || kind || ']', is_current FROM dbo_history.parts";

    private void assertOrdersGoOn() {
        List<String> before = data();
        goOn();
        assertThat(data()).isEqualTo(before);

        change("UPDATE dbo.orders SET note = N'sent' WHERE id = 1", "INSERT dbo.orders VALUES (4, N'new')");
        goOn();

        assertThat(orderRows()).containsExactly("1 sent", "3 new", "4 new");
        assertThat(versions())
                .containsExactly(
                        "1 new false",
                        "1 held false",
                        "1 paid false",
                        "1 sent true",
                        "2 new false",
                        "3 new true",
                        "4 new true");
        assertPeriodsAreSound("orders", "id");
        assertThat(copiedRows).hasValue(0);
        assertThat(rows("SELECT * FROM mssql_cdc.version")).containsExactly("2");
    }

    @Test
    void aTransactedReplicaGoesOnAlsoWithATableThatWasEmpty() throws IOException {
        load(Version1.TRANSACTED);
        assertOrdersGoOn();
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"CHECKPOINT_FILE", "CHECKPOINT_BEHIND", "LANES"})
    void aReplicaWithACheckpointFileGoesOn(Version1 replica) throws IOException {
        load(replica);
        if (replica == Version1.LANES) {
            // The padding goes at the upgrade. The changes that come again must still be known by their keys.
            goOn();
            assertThat(rows(PART_VERSIONS + " WHERE code = 'a' ORDER BY event_id"))
                    .containsExactly("[a] [bolt] false", "[a] [nut] false", "[a] [pin] true");
        }
        assertOrdersGoOn();
    }

    @Tag("slow")
    @Test
    void aTableThatWasEmptyTakesItsFirstRowAsAChange() throws IOException {
        load(Version1.TRANSACTED);
        change("INSERT dbo.returns VALUES (1, N'torn')");

        goOn();

        assertThat(rows("SELECT * FROM dbo.returns")).containsExactly("1 torn");
        assertThat(copiedRows).hasValue(0);
    }

    @Tag("slow")
    @Test
    void aReplicaThatNeverHadASnapshotGetsNone() throws IOException {
        load(Version1.FROM_LATEST);
        change("INSERT dbo.orders VALUES (4, N'new')");

        goOn();

        assertThat(orderRows()).containsExactly("1 paid", "4 new");
        assertThat(copiedRows).hasValue(0);
    }

    @Tag("slow")
    @Test
    void theRowsThatSoftDeleteKeptStay() throws IOException {
        load(Version1.SOFT_DELETE);
        change("DELETE dbo.orders WHERE id = 3");

        goOn();

        assertThat(orderRows()).containsExactly("1 paid false", "2 new true", "3 new true");
        assertThat(copiedRows).hasValue(0);
    }

    @Tag("slow")
    @Test
    void aReplicaInAnotherSchemaGoesOn() throws IOException {
        load(Version1.SCHEMA);
        change("DELETE dbo.orders WHERE id = 3");

        goOn();

        assertThat(rows("SELECT * FROM \"Sales\".orders")).containsExactly("1 paid");
        assertThat(rows("SELECT note FROM \"Sales_history\".orders WHERE id = 1 ORDER BY event_id"))
                .containsExactly("new", "held", "paid");
        assertThat(copiedRows).hasValue(0);
    }

    @Tag("slow")
    @Test
    void twoDatabasesThatShareTheTablesUpgradeOneAfterTheOther() throws IOException {
        load(Version1.TWO_DATABASES);
        change("UPDATE dbo.parts SET kind = N'nut' WHERE code = 'a'", "DELETE dbo.parts WHERE code > 'a'");
        changeIn("outlet", "UPDATE dbo.parts SET kind = N'pin' WHERE code = 'b'", "DELETE dbo.parts WHERE code > 'b'");

        goOn(SHOP);
        assertThat(rows("SELECT count(*) FROM dbo.parts WHERE customer = 'outlet'"))
                .containsExactly("4");
        goOn("outlet");

        for (String from : List.of("dbo.parts", "dbo_history.parts WHERE is_current")) {
            assertThat(rows("SELECT customer, code, kind FROM " + from))
                    .containsExactlyInAnyOrder("shop a nut", "outlet a bolt", "outlet b pin");
        }
        assertThat(copiedRows).hasValue(0);
    }

    @Tag("slow")
    @Test
    void theLoginOfTheSecondDatabaseKeepsItsRights() throws IOException {
        assumeTrue(target == Database.POSTGRES);
        load(Version1.TWO_DATABASES);
        String login = newRole();
        execute(
                "GRANT USAGE ON SCHEMA dbo, dbo_history, mssql_cdc TO " + login,
                "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA dbo, dbo_history, mssql_cdc TO " + login);
        changeIn("outlet", "DELETE dbo.parts WHERE code > 'a'");
        goOn(SHOP);

        logInAs(login);
        goOn("outlet");

        assertThat(rows("SELECT code FROM dbo.parts WHERE customer = 'outlet'")).containsExactly("a");
    }

    @Tag("slow")
    @Test
    void defaultPrivilegesDoNotWidenTheRightsOnTheBookkeeping() throws IOException {
        assumeTrue(target == Database.POSTGRES);
        load(Version1.TWO_DATABASES);
        String reader = newRole();
        execute(
                "GRANT SELECT ON ALL TABLES IN SCHEMA mssql_cdc TO " + reader,
                "ALTER DEFAULT PRIVILEGES IN SCHEMA mssql_cdc GRANT ALL ON TABLES TO " + reader);

        goOn(SHOP);

        assertThat(rows(
                        "SELECT DISTINCT table_name || ' ' || privilege_type FROM information_schema.table_privileges WHERE grantee = '"
                                + reader + "'"))
                .isNotEmpty()
                .allMatch(right -> right.endsWith(" SELECT"));
    }

    @Tag("slow")
    @Test
    void underChangeTrackingTheStoredSpellingOfAKeyIsStillKnown() throws IOException {
        load(Version1.CHANGE_TRACKING);
        change(
                "UPDATE dbo.users SET name = UPPER(name)",
                "UPDATE dbo.parts SET code = 'A' WHERE code = 'a'",
                "UPDATE dbo.parts SET stock = 2 WHERE code = 'b'");

        goOn();

        assertThat(rows("SELECT * FROM dbo.users")).containsExactlyInAnyOrder("ANN 1", "BOB 1");
        assertThat(rows("SELECT * FROM dbo.parts")).containsExactlyInAnyOrder("A 1", "b 2");
        assertThat(rows("SELECT code, stock FROM dbo_history.parts WHERE is_current"))
                .containsExactlyInAnyOrder("A 1", "b 2");
        assertThat(copiedRows).hasValue(0);
    }

    @Test
    void paddedKeysAndValuesAreTrimmedAndMeetTheirNextChanges() throws IOException {
        load(Version1.PADDED);

        goOn();
        assertThat(rows(PARTS + " ORDER BY code"))
                .containsExactly("[a] [nut] [x ]", "[b] [ bolt] [x ]", "[c] [] null", "[dddd] null null");

        change("UPDATE dbo.parts SET kind = N'pin' WHERE code = 'a'", "DELETE dbo.parts WHERE code > 'a'");
        goOn();

        assertThat(rows(PARTS)).containsExactly("[a] [pin] [x ]");
        assertThat(rows(PART_VERSIONS + " WHERE code < 'c' ORDER BY code, event_id"))
                .containsExactly("[a] [bolt] false", "[a] [nut] false", "[a] [pin] true", "[b] [ bolt] false");
        assertThat(copiedRows).hasValue(0);
    }

    @Tag("slow")
    @Test
    void aChangeThatWaitsAtTheUpgradeMeetsItsPaddedRow() throws IOException {
        load(Version1.PADDED);
        change("UPDATE dbo.parts SET kind = N'pin' WHERE code = 'a'", "DELETE dbo.parts WHERE code > 'a'");

        goOn();

        assertThat(rows(PARTS)).containsExactly("[a] [pin] [x ]");
        assertThat(rows(PART_VERSIONS + " WHERE is_current")).containsExactly("[a] [pin] true");
    }

    @Tag("slow")
    @Test
    void aFirstSnapshotGoesOnAtItsCursor() throws IOException {
        load(Version1.FIRST_SNAPSHOT);

        goOn();
        goOn();

        assertThat(versions()).containsExactly("1 new true", "2 new true", "3 new true");
        assertThat(orderRows()).containsExactly("1 new", "2 new", "3 new");
        assertThat(copiedRows).hasValue(1);
    }

    @Tag("slow")
    @Test
    void aSweepThatWasUnderWayKeepsTheRowsThatItHadSeen() throws IOException {
        load(Version1.SWEEP);

        goOn();

        assertThat(rows("SELECT code FROM dbo.parts ORDER BY code")).containsExactly("a", "b", "dddd");
        assertThat(rows("SELECT code, is_current FROM dbo_history.parts ORDER BY code"))
                .containsExactly("a true", "b true", "c false", "dddd true");
        assertThat(dump()).noneMatch(line -> line.contains("CREATE TABLE") && line.contains(".seen_"));
        assertThat(copiedRows).hasValue(1);
    }

    @Tag("slow")
    @Test
    void theStaleTwinOfARenamedTableStaysAndIsSetAsideWhenItsNameIsNeeded() throws IOException {
        load(Version1.RENAMED);
        change("DELETE dbo.sales WHERE id = 2");
        goOn();
        assertThat(rows("SELECT * FROM dbo.sales ORDER BY id")).containsExactly("1 paid", "3 new");
        assertThat(orderRows()).containsExactly("1 new", "2 new", "3 new");

        change("EXEC sp_rename 'dbo.sales', 'orders'");
        // A name that was in use is no gap if the route has no other step. A new copy would delete this row.
        execute("INSERT INTO dbo.sales VALUES (9, 'mine')");
        run(from(SHOP), job.to());

        assertThat(orderRows()).containsExactly("1 paid", "3 new", "9 mine");
        assertThat(versions()).containsExactly("1 new false", "1 paid true", "2 new false", "3 new true");
        assertThat(data())
                .filteredOn(line -> line.contains("dbo.orders_replaced_"))
                .hasSize(3);
        assertThat(copiedRows).hasValue(0);
    }

    @Tag("slow")
    @Test
    void aTableThatIsRenamedJustBeforeTheUpgradeIsRenamedInTheReplica() throws IOException {
        load(Version1.TRANSACTED);
        change("EXEC sp_rename 'dbo.orders', 'sales'", "EXEC sp_rename 'dbo.returns', 'refunds'");

        goOn();

        assertThat(rows("SELECT * FROM dbo.sales ORDER BY id")).containsExactly("1 paid", "3 new");
        assertThat(rows("SELECT * FROM dbo.refunds")).isEmpty();
        assertThat(dump()).noneMatch(line -> line.matches("CREATE TABLE \\S*\\.(orders|returns) .*"));
        assertThat(copiedRows).hasValue(0);
    }

    @Tag("slow")
    @Test
    void aDroppedAndAnExcludedColumnKeepTheirValues() throws IOException {
        load(Version1.UNUSED_COLUMNS);
        List<String> before = data();

        goOn();
        goOn();
        assertThat(data()).isEqualTo(before);

        change("UPDATE dbo.people SET name = N'Rob' WHERE id = 2");
        goOn();

        assertThat(rows("SELECT * FROM dbo.people ORDER BY id")).containsExactly("1 Anna s1 f1", "2 Rob s2 f2");
        assertThat(rows("SELECT name, ssn, fax FROM dbo_history.people WHERE id = 2 ORDER BY event_id"))
                .containsExactly("Bob s2 f2", "Rob null null");
        assertThat(copiedRows).hasValue(0);
    }

    @Tag("slow")
    @Test
    void aTableThatTheRouteFiltersAwayIsNotCopiedAgain() throws IOException {
        load(Version1.FILTERED);
        change("DELETE dbo.orders WHERE id = 2", "DELETE dbo.parts WHERE code = 'a'");

        goOn();
        goOn();

        assertThat(orderRows()).containsExactly("1 new", "3 new");
        assertThat(dump()).noneMatch(line -> line.matches("CREATE TABLE \\S*\\.parts .*"));
        assertThat(copiedRows).hasValue(0);
    }

    @Tag("slow")
    @Test
    void anUpgradedReplicaThatLosesATableGetsItAgain() throws IOException {
        load(Version1.CHECKPOINT_FILE);
        execute("DROP TABLE dbo.orders");

        goOn();

        assertThat(orderRows()).containsExactly("1 paid", "3 new");
        assertThat(versions())
                .containsExactly("1 new false", "1 held false", "1 paid true", "2 new false", "3 new true");
    }

    @Tag("slow")
    @Test
    void aMigrationThatFailsMidwayLeavesVersion1Whole() throws IOException {
        load(Version1.CHECKPOINT_FILE);
        // The migration needs this name once it has rebuilt the other tables.
        execute("CREATE TABLE mssql_cdc.records (mine integer)");
        List<String> before = dump();

        start(from(SHOP), this::steps);
        soon().until(() -> Control.of(context, "cdc").status().reason().contains("\"records\" already exists"));
        stop();

        assertThat(dump()).isEqualTo(before);
        execute("DROP TABLE mssql_cdc.records");
        assertOrdersGoOn();
    }

    @Tag("slow")
    @Test
    void keysThatDifferOnlyInTheirPaddingAreRefusedWithTheRemedy() throws IOException {
        load(Version1.PADDED);
        execute("INSERT INTO dbo.parts (code) VALUES ('a ')");
        change("DELETE dbo.parts WHERE code = 'b'");
        List<String> before = data();

        assertThat(refusal(from(SHOP), HISTORY)).contains("dbo.parts", "differ only in", "Delete");
        assertThat(data()).isEqualTo(before);

        execute("DELETE FROM dbo.parts WHERE kind IS NULL AND code LIKE 'a%'");
        goOn();
        assertThat(rows("SELECT code FROM dbo.parts ORDER BY code")).containsExactly("a", "c", "dddd");
    }

    @Test
    void aSchemaOfANewerReleaseIsRefusedAndLeftAlone() {
        orders(1);
        execute(
                "CREATE SCHEMA mssql_cdc",
                "CREATE TABLE mssql_cdc.version (version integer NOT NULL)",
                "INSERT INTO mssql_cdc.version VALUES (3)");
        List<String> before = dump();

        assertThat(refusalAtStart("orders", REPLICA)).contains("mssql_cdc", "version 3", "newer release");
        assertThat(dump()).isEqualTo(before);
    }

    @Tag("slow")
    @Test
    void aBackupFromBeforeTheUpgradeIsRepaired() throws IOException {
        load(Version1.CHECKPOINT_FILE);
        Runnable restore = backUp();
        change("DELETE dbo.orders WHERE id = 1", "INSERT dbo.orders VALUES (4, N'new')");
        goOn();
        restore.run();

        goOn();

        assertThat(orderRows()).containsExactly("3 new", "4 new");
    }
}
