package io.github.mssqlcdc.testkit;

import static io.github.mssqlcdc.testkit.Results.error;
import static io.github.mssqlcdc.testkit.Results.value;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Habits of SQL Server that H2 and Java do not share. */
class FidelityTest {
    @RegisterExtension
    final CdcDatabase db = new CdcDatabase();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CAST('cč' AS char(3)) + '.'                                  | cc .
            CAST(N'a' + NCHAR(55357) + N'b' AS varbinary(10))            | 61003DD86200
            $1.5                                                         | 1.5000
            CAST(1 AS double precision) / 4                              | 0.25
            CAST('7/4/1996' AS date)                                     | 1996-07-04
            CAST('7-4-49 12:05 AM' AS datetime2)                         | 2049-07-04T00:05
            CAST('July 4, 1996 3PM' AS datetime)                         | 1996-07-04T15:00
            CAST('4 jul 96' AS date)                                     | 1996-07-04
            CAST('1996/7/4' AS date)                                     | 1996-07-04
            geometry::STGeomFromText('POINT (1 2)', 27700).STSrid        | 27700
            CAST(COLLATIONPROPERTY('Greek_CI_AS', 'CodePage') AS int)    | 1253
            """)
    void computes(String expression, String expected) {
        assertThat(value(db, "SELECT " + expression)).isEqualTo(expected);
    }

    @Test
    void aKeyKeepsItsNewSpelling() {
        db.execute("CREATE TABLE t (k varchar(9) PRIMARY KEY)", "INSERT t VALUES ('ab')", "UPDATE t SET k = 'AB'");
        assertThat(value(db, "SELECT k FROM t ORDER BY k")).isEqualTo("AB");
    }

    @Test
    void aComputedColumnCanBeTheKey() {
        db.execute("CREATE TABLE t (n int NOT NULL, id AS n PRIMARY KEY)", "INSERT t (n) VALUES (1)");
        assertThat(error(db, "INSERT t (n) VALUES (1)")).isEqualTo(2627);
    }

    @Test
    void captureGarblesTextOfAnotherCodePage() {
        db.execute("CREATE TABLE t (name varchar(9) COLLATE Greek_CI_AS)");
        db.enableTable("dbo", "t");
        db.execute("INSERT t VALUES (N'λξ')");
        db.awaitCapture();
        assertThat(value(db, "SELECT name FROM t")).isEqualTo("λξ");
        assertThat(value(db, "SELECT name FROM cdc.dbo_t_CT")).isEqualTo("??");
    }

    @Test
    void aCapturedTableRefusesALongValue() {
        String write = "INSERT t VALUES (REPLICATE(CAST('x' AS varchar(max)), 65537))";
        db.simulator();
        db.execute("EXEC sp_configure 'max text repl size', 65536; RECONFIGURE", "CREATE TABLE t (v varchar(max))");
        assertThat(error(db, write)).isZero();
        db.enableTable("dbo", "t");
        assertThat(error(db, write)).isEqualTo(7139);
    }

    @Test
    void aMaskChangesWhatIsReturnedButNotWhatIsCompared() {
        db.simulator();
        db.execute(
                "CREATE TABLE t (mail nvarchar(40) MASKED WITH (FUNCTION = 'email()'))",
                "INSERT t VALUES ('desk@shop.test')",
                "CREATE LOGIN reader WITH PASSWORD = 'p'; CREATE USER reader; GRANT SELECT ON t TO reader");
        Client reader = new Client(db.jdbcUrl() + ";user=reader;password=p");
        String sql = "SELECT mail, UPPER(mail) AS loud FROM t WHERE mail = 'desk@shop.test'";
        assertThat(reader.query(sql)).containsExactly(Map.of("mail", "dXXX@XXXX.com", "loud", "xxxx"));
        db.execute("GRANT UNMASK TO reader");
        assertThat(reader.query(sql)).containsExactly(Map.of("mail", "desk@shop.test", "loud", "DESK@SHOP.TEST"));
    }
}
