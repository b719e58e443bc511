package io.github.mssqlcdc.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConstraintsTest {
    @RegisterExtension
    final CdcDatabase db = new CdcDatabase();

    private void family(String actions) {
        db.execute(
                "CREATE TABLE parent (id int CONSTRAINT pk PRIMARY KEY, boss int REFERENCES parent)",
                "CREATE TABLE child (id int PRIMARY KEY, parent int DEFAULT 2 CONSTRAINT fk FOREIGN KEY REFERENCES parent (id) "
                        + actions + ", n int CHECK (n > 0))",
                "INSERT parent VALUES (1, NULL), (2, NULL)",
                "INSERT child VALUES (10, 1, NULL), (20, 2, 1), (30, NULL, 1)");
        db.enableTable("dbo", "child");
    }

    private String captured() {
        db.awaitCapture();
        return db
                .query(
                        "SELECT __$operation, id, parent FROM cdc.dbo_child_CT WHERE __$operation <> 3 ORDER BY __$start_lsn, __$command_id")
                .stream()
                .map(row -> row.values().toString())
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INSERT child VALUES (40, 3, 1) | 547
            UPDATE child SET parent = 3 | 547
            UPDATE child SET n = 0 | 547
            DELETE parent WHERE id = 1 | 547
            UPDATE parent SET id = id + 1 | 547
            INSERT parent VALUES (3, 4) | 547
            ALTER TABLE child ADD CHECK (id < 30) | 547
            DROP TABLE parent | 3726
            TRUNCATE TABLE parent | 4712
            CREATE TABLE other (n int REFERENCES child (n)) | 1776
            CREATE TABLE other (n bigint REFERENCES parent) | 1778
            CREATE TABLE other (id int PRIMARY KEY, up int REFERENCES other ON DELETE CASCADE) | 1785
            ALTER TABLE parent DROP CONSTRAINT fk | 3728
            ALTER TABLE parent DROP CONSTRAINT pk | 3725
            ALTER TABLE child DROP COLUMN n | 5074
            """)
    void aViolationFailsAndLeavesNoChangeInItsTransaction(String statement, int error) throws SQLException {
        family("");
        try (Connection connection = db.dataSource().getConnection()) {
            connection.setAutoCommit(false);
            assertThatThrownBy(() -> connection.createStatement().execute(statement))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            e -> assertThat(e.getErrorCode()).isEqualTo(error));
            connection.createStatement().execute("INSERT parent VALUES (5, 6), (6, 5) INSERT child VALUES (50, 5, 1)");
            connection.commit();
        }

        assertThat(captured()).isEqualTo("[2, 50, 5]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ON DELETE CASCADE | DELETE parent | [1, 10, 1][1, 20, 2]
            ON UPDATE NO ACTION ON DELETE SET NULL | DELETE parent WHERE id = 1 | [4, 10, null]
            ON DELETE SET DEFAULT | DELETE parent WHERE id = 1 | [4, 10, 2]
            ON UPDATE CASCADE | UPDATE parent SET id = id + 1 | [4, 10, 2][4, 20, 3]
            """)
    void aCascadeIsCaptured(String actions, String statement, String changes) {
        family(actions);
        db.execute(statement);

        assertThat(captured()).isEqualTo(changes);
    }

    @Test
    void aConstraintCanBeSwitchedOffAndDropped() {
        family("");
        db.execute(
                "ALTER TABLE child NOCHECK CONSTRAINT ALL",
                "INSERT child VALUES (40, 9, 1)",
                "ALTER TABLE child CHECK CONSTRAINT fk");

        assertThatThrownBy(() -> db.execute("ALTER TABLE child WITH CHECK CHECK CONSTRAINT fk"))
                .hasMessageContaining("FOREIGN KEY constraint \"fk\"");
        assertThatThrownBy(() -> db.execute("INSERT child VALUES (50, 9, 1)")).hasMessageContaining("547");
        db.execute("ALTER TABLE child DROP CONSTRAINT fk", "DROP TABLE parent");
    }

    @Test
    void aCheckConcernsOnlyItsOwnColumns() {
        db.execute(
                "CREATE TABLE t (n int, other int) INSERT t VALUES (0, 0)",
                "ALTER TABLE t WITH NOCHECK ADD CHECK ([N] > 0)",
                "UPDATE t SET other = 1");

        assertThatThrownBy(() -> db.execute("UPDATE t SET n = 0")).hasMessageContaining("547");
        assertThatThrownBy(() -> db.execute("EXEC sp_rename 't.n', 'm', 'COLUMN'"))
                .hasMessageContaining("15336");
    }
}
