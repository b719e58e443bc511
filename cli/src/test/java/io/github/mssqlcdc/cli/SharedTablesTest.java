package io.github.mssqlcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mssqlcdc.testkit.CdcDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run of replicate does not undo what another job, or a run that is not remembered, has done to the same tables. */
@Tag("slow")
class SharedTablesTest extends Scenario {
    private static final String PERSON =
            "CREATE TABLE dbo.person (id int PRIMARY KEY, name varchar(9), ssn varchar(9))";

    @BeforeEach
    void createPeople() {
        db.execute(PERSON, "INSERT dbo.person VALUES (1, 'Ann', 'secret1'), (2, 'Bob', 'secret2')");
        db.enableTable("dbo", "person");
        db.awaitCapture();
    }

    private Result replicate(String arguments) {
        return run(("replicate --until-caught-up --to " + duck() + " " + arguments).strip());
    }

    private Result replicate(CdcDatabase tenant, String arguments) {
        return bare(("replicate --until-caught-up --to " + duck() + " --url " + tenant.jdbcUrl() + " " + arguments)
                .strip());
    }

    private String people() throws SQLException {
        return RememberedSettingsTest.rows(duck(), "dbo.person").toString();
    }

    @Test
    void aJobThatAddsATableIsComparedWithTheJobThatHasIt() throws SQLException {
        replicate("person --exclude-columns ssn --soft-delete").expect(0);
        change("DELETE dbo.person WHERE id = 2");
        replicate("").expect(0);
        replicate("orders --checkpoint-name sales").expect(0);

        String both = "orders person --checkpoint-name sales";
        assertThat(replicate(both).expect(1).err()).contains("dbo.person.ssn would be copied", "--soft-delete");
        assertThat(people()).contains("Bob").doesNotContain("secret");

        replicate(both + " --change-settings").expect(0);
        replicate("--checkpoint-name sales").expect(0);
    }

    @Test
    void aWildcardCannotFillAColumnThatAnotherDatabaseExcludes() throws SQLException {
        replicate("--database-column tenant --exclude-columns ssn").expect(0);
        try (CdcDatabase second = CdcDatabase.open()) {
            second.execute("CREATE TABLE dbo.orders (id int PRIMARY KEY, note nvarchar(40))");
            second.enableTable("dbo", "orders");
            second.awaitCapture();
            assertThat(replicate(second, "* --database-column tenant").expect(1).err())
                    .contains("column ssn");
            replicate(second, "* --database-column tenant --change-settings").expect(0);
            replicate(second, "").expect(0);

            second.execute(PERSON, "INSERT dbo.person VALUES (1, 'Cy', 'secret3')");
            second.enableTable("dbo", "person");
            second.awaitCapture();
            assertThat(replicate(second, "").expect(1).err()).contains("dbo.person.ssn would be copied");
        }
        assertThat(people()).doesNotContain("secret");
    }

    @Test
    void aNewColumnCannotFillAColumnThatAnotherDatabaseExcludes() {
        replicate("person --database-column tenant --exclude-columns ssn").expect(0);
        try (CdcDatabase second = CdcDatabase.open()) {
            second.execute("CREATE TABLE dbo.person (id int PRIMARY KEY, name varchar(9))");
            second.enableTable("dbo", "person");
            second.awaitCapture();
            replicate(second, "person --database-column tenant").expect(0);

            second.execute("ALTER TABLE dbo.person ADD ssn varchar(9)");
            second.enableTable("dbo", "person", "second");
            second.awaitCapture();
            assertThat(replicate(second, "").expect(1).err()).contains("dbo.person.ssn would be copied");
        }
    }

    @Test
    void olderRememberedSettingsSwitchNothingOff() throws SQLException {
        replicate("person").expect(0);
        replicate("person --soft-delete --exclude-columns ssn --change-settings")
                .expect(0);
        change("DELETE dbo.person WHERE id = 2");
        // As a restore under the running job leaves the record.
        execute(
                duck(),
                "UPDATE mssql_cdc.records SET content = json_object('database', content ->> 'database',"
                        + " 'settings', json_object('tables', 'person')) WHERE name LIKE 'settings/%'");

        assertThat(replicate("").expect(1).err()).contains("Without --soft-delete", "ssn of dbo.person would be");
        assertThat(people()).contains("Bob");

        replicate("--change-settings").expect(0);
        replicate("").expect(0);
        replicate("person orders").expect(0);
        assertThat(people()).doesNotContain("Bob");
    }

    @Test
    void olderRememberedSettingsExposeNoExcludedTable() throws SQLException {
        change("INSERT dbo.orders VALUES (2, N'new')");
        replicate("* --exclude-tables person").expect(0);
        // As a restore under the running job leaves the record.
        execute(
                duck(),
                "UPDATE mssql_cdc.records SET content = json_object('database', content ->> 'database',"
                        + " 'settings', json_object('tables', '*')) WHERE name LIKE 'settings/%'");

        assertThat(replicate("").expect(1).err()).contains("dbo.person would be copied");

        replicate("* --exclude-tables person").expect(0);
        replicate("").expect(0);
        assertThatThrownBy(this::people).hasMessageContaining("person");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cdc", "changeTracking"})
    void aWildcardTakesANewTableWithoutAFlag(String method) throws SQLException {
        change(
                "ALTER DATABASE CURRENT SET CHANGE_TRACKING = ON",
                "ALTER TABLE dbo.orders ENABLE CHANGE_TRACKING",
                "GRANT VIEW CHANGE TRACKING ON SCHEMA::dbo TO reader",
                "INSERT dbo.orders VALUES (2, N'new')",
                "CREATE TABLE dbo.notes (id int PRIMARY KEY)",
                "INSERT dbo.notes VALUES (7)");
        replicate("* --capture-method " + method).expect(0);
        db.enableTable("dbo", "notes");
        change("ALTER TABLE dbo.notes ENABLE CHANGE_TRACKING");

        replicate("").expect(0);

        assertThat(RememberedSettingsTest.rows(duck(), "dbo.notes")).hasSize(1);
    }

    @Test
    void aNewJobCannotEraseAColumnOfAnotherJob() throws SQLException {
        replicate("person").expect(0);
        String without = "person --exclude-columns ssn ";

        assertThat(replicate(without + "--checkpoint-name typo").expect(1).err())
                .contains("dbo.person.ssn would be erased");
        assertThat(replicate(without + "--checkpoint-table typo").expect(1).err())
                .contains("dbo.person.ssn would be erased");
        execute(duck(), "DELETE FROM mssql_cdc.records WHERE name LIKE 'settings/%'");
        assertThat(replicate(without + "--checkpoint-name typo").expect(1).err())
                .contains("dbo.person.ssn would be erased");

        replicate(without + "--schema open").expect(0);
        assertThat(people()).contains("secret1");
    }

    @Test
    void anExclusionLeavesTheRowsOfAnotherDatabaseAlone() throws SQLException {
        replicate("person --database-column tenant").expect(0);
        try (CdcDatabase second = CdcDatabase.open()) {
            second.execute(PERSON, "INSERT dbo.person VALUES (1, 'Cy', 'secret3')");
            second.enableTable("dbo", "person");
            second.awaitCapture();
            replicate(second, "person --database-column tenant --exclude-columns ssn")
                    .expect(0);
        }
        assertThat(people()).contains("secret1", "Cy").doesNotContain("secret3");
    }
}
