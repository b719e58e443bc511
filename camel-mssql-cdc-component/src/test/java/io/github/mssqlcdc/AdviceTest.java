package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Following what a message says does no harm. */
class AdviceTest extends Scenario {
    @Test
    void enablingATableWithLargeValuesKeepsItsWritesWorking() {
        db.simulator();
        db.execute(
                "EXEC sp_configure 'max text repl size', 65536; RECONFIGURE",
                "CREATE TABLE dbo.doc (id int PRIMARY KEY, body nvarchar(max))",
                "CREATE TABLE dbo.tag (id int PRIMARY KEY)");
        assertThat(refusal("tag")).doesNotContain("max text repl size");
        assertThat(followAdvice("doc")).containsSubsequence("64 KB", "max text repl size", "sp_cdc_enable_table");
        db.execute("INSERT dbo.doc VALUES (1, REPLICATE(CAST('x' AS nvarchar(max)), 100000))");
        start("doc");
        expect("INSERT 1");
        assertThat(db.query("SELECT supports_net_changes AS net FROM cdc.change_tables"))
                .containsExactly(Map.of("net", false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"msdb.dbo.rds_cdc_enable_db", "msdb.dbo.gcloudsql_cdc_enable_db"})
    void aCloudProvidersOwnProcedureIsNamed(String procedure) {
        db.simulator().addProcedure(procedure);
        db.execute("EXEC sys.sp_cdc_disable_db");
        assertThat(refusal("*"))
                .contains("EXEC " + procedure + " N'" + db.name() + "';")
                .doesNotContain("sys.sp_cdc_enable_db");
    }

    @Test
    void aNewNotNullColumnCallsForARebuild() {
        twoCapturedParcels();
        db.execute("ALTER TABLE dbo.parcel ADD weight int NOT NULL DEFAULT 0");
        start("parcel");
        assertThat(logs.all()).contains("ALTER INDEX", "REBUILD");
    }

    @Test
    void dboPassesAGatingRole() {
        db.execute(
                "CREATE TABLE dbo.parcel (id int PRIMARY KEY, label nvarchar(40))",
                "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'parcel', @role_name = N'gate'");
        insert(1);
        start("parcel");
        expect("INSERT 1");
    }

    @ParameterizedTest
    @ValueSource(ints = {615, 926})
    void aDatabaseThatIsAwayForAMomentDoesNotFailTheStart(int error) {
        twoCapturedParcels();
        db.simulator().failNext("sys.databases", error);
        start("parcel");
        expect("INSERT 1", "INSERT 2");
    }
}
