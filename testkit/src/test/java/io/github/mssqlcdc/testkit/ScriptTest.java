package io.github.mssqlcdc.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mssqlcdc.testkit.tsql.OwnDatabase;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
    private static final String SHOP = """
            :setvar Name "Bakery"
            :on error exit
            USE [master]
            IF DB_ID(N'Bakery') IS NOT NULL
            BEGIN
              ALTER DATABASE [$(Name)] SET SINGLE_USER WITH ROLLBACK IMMEDIATE
              DROP DATABASE [$(Name)]
            END
            IF EXISTS (SELECT name FROM master.dbo.sysdatabases WHERE name = N'Bakery') EXEC (N'DROP DATABASE Bakery')
            CREATE DATABASE [$(Name)] CONTAINMENT = NONE ON PRIMARY (NAME = N'b', FILENAME = N'C:\\b.mdf', SIZE = 8192KB)
             LOG ON (NAME = N'l', FILENAME = N'C:\\b.ldf') WITH CATALOG_COLLATION = DATABASE_DEFAULT
            go
            ALTER DATABASE [Bakery] SET COMPATIBILITY_LEVEL = 160
            ALTER DATABASE [Bakery] SET CHANGE_TRACKING = ON (CHANGE_RETENTION = 2 DAYS)
            IF (1 = FULLTEXTSERVICEPROPERTY('IsFullTextInstalled')) EXEC [Bakery].[dbo].[sp_fulltext_database] @action = 'enable'
            USE Bakery
            IF db_name() <> 'Bakery' RAISERROR('USE has failed', 22, 127) WITH LOG
            RAISERROR('Creating tables', 0, 1) WITH NOWAIT
            SET ANSI_NULLS, ANSI_PADDING ON SET NUMERIC_ROUNDABORT OFF SET DATEFORMAT mdy
            IF NOT EXISTS (SELECT * FROM sys.schemas WHERE name = N'sales') EXEC sys.sp_executesql N'CREATE SCHEMA [sales] AUTHORIZATION [dbo]'
            EXEC sp_addtype code, 'char(3)', 'NOT NULL'
            GO -- the tables
            CREATE TABLE [Bakery].[dbo].[shelf] (
              [id] [int] IDENTITY(10, 1) NOT FOR REPLICATION NOT NULL,
              [tag] code CHECK (tag LIKE '[A-C][0-9]%') DEFAULT 'A1',
              [note] [nvarchar](max) SPARSE NULL,
              [row] [uniqueidentifier] ROWGUIDCOL NOT NULL DEFAULT (newsequentialid()),
              CONSTRAINT [PK_shelf] PRIMARY KEY CLUSTERED ([id] ASC) WITH (PAD_INDEX = OFF) ON [PRIMARY],
            ) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
            ALTER TABLE shelf ADD CONSTRAINT DF_note DEFAULT (N'crème') FOR note
            CREATE NONCLUSTERED INDEX by_tag ON shelf (tag) INCLUDE (note) WITH FILLFACTOR = 90
            EXEC sys.sp_addextendedproperty @name = N'MS_Description', @value = N'x', @level0type = N'SCHEMA', @level0name = dbo
            PRINT 'Made at ' + CONVERT(varchar, GETDATE())
            GO
            CREATE OR ALTER VIEW full_shelves AS SELECT ROW_NUMBER() OVER (ORDER BY id) AS n FROM shelf
            GO
            GRANT ALL ON full_shelves TO guest
            BEGIN TRANSACTION
            INSERT shelf (note) VALUES (N'a
            GO
            {b}')
            CREATE TABLE sales.later (id int)
            COMMIT
            GO
            INSERT shelf DEFAULT VALUES
            GO 2
            """;

    @RegisterExtension
    final CdcDatabase db = new CdcDatabase();

    @TempDir
    Path directory;

    private void run(String script) throws IOException {
        db.runScript(Files.writeString(directory.resolve("schema.sql"), script));
    }

    private List<Object> column(String query) {
        return db.query(query).stream()
                .map(row -> row.values().iterator().next())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true"})
    void runsWhatToolsWrite(String charset, boolean asWindowsSavesIt) throws IOException {
        db.runScript(Files.writeString(
                directory.resolve("shop.sql"),
                asWindowsSavesIt ? "\uFEFF" + SHOP.replace("\n", "\r\n") : SHOP,
                Charset.forName(charset)));

        assertThat(column("SELECT note FROM shelf ORDER BY id"))
                .containsExactly(asWindowsSavesIt ? "a\r\nGO\r\n{b}" : "a\nGO\n{b}", "crème", "crème");
        assertThat(column("SELECT CHANGE_TRACKING_CURRENT_VERSION()")).containsExactly(0L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INSERT shelf (tag) VALUES ('D1') | CHECK constraint
            SELECT FROM | Incorrect syntax
            SELECT 'a | Unclosed quotation
            SELECT * FROM full_shelves | simulator does not support running view dbo.full_shelves
            IF 1 = 1 EXEC ('SELECT 1/0') | Divide by zero
            SET DATEFORMAT dmy | another order
            :r other.sql | only :setvar
            :on error ignore | only :setvar
            PRINT '$(Unset)' | Unset is not defined
            """)
    void anErrorGivesTheScriptsLine(String statement, String message) {
        assertThatThrownBy(() -> run(SHOP + "PRINT 1\n/* a\n b */\n" + statement + "\nGO\n"))
                .hasMessageContaining("schema.sql, line " + (SHOP.lines().count() + 4) + ":")
                .hasMessageContaining(message);
    }

    @Test
    void refusesAnotherEncoding() throws IOException {
        Path script = Files.writeString(directory.resolve("old.sql"), "PRINT 'crème'", StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> db.runScript(script)).hasMessageContaining("neither UTF-8 nor UTF-16");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "EXISTS (SELECT * FROM sysobjects WHERE id = OBJECT_ID('dbo.shelf') AND sysstat & 0xf = 3)",
                "EXISTS (SELECT * FROM dbo.sysobjects WHERE id = OBJECT_ID(N'[shelf]') AND OBJECTPROPERTY(id, N'IsUserTable') = 1)",
                "EXISTS (SELECT * FROM sys.objects WHERE object_id = OBJECT_ID(N'[dbo].[DF_note]') AND type IN (N'D'))",
                "EXISTS (SELECT * FROM sys.views WHERE name = 'full_shelves') AND OBJECT_ID('PK_shelf', 'PK') IS NOT NULL",
                "EXISTS (SELECT * FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_NAME = 'shelf' AND COLUMN_NAME = 'tag')",
                "EXISTS (SELECT * FROM [sys].[identity_columns] WHERE [name] IN (N'id') AND [object_id] = OBJECT_ID(N'[shelf]'))"
            })
    void aGuardSeesWhatExists(String guard) throws IOException {
        String query = "IF " + guard + " SELECT 1 ELSE SELECT 0";
        assertThat(column(query)).containsExactly(0);
        run(SHOP);
        assertThat(column(query)).containsExactly(1);
    }

    @Test
    void aTriggerFailsTheWritesThatWouldFireIt() throws IOException {
        run(
                SHOP
                        + "CREATE TRIGGER audit ON shelf AFTER UPDATE, DELETE AS BEGIN INSERT nowhere VALUES (1) END\nGO\nCREATE PROC tidy @n int AS RETURN @n");

        db.execute("INSERT shelf DEFAULT VALUES");
        assertThatThrownBy(() -> db.execute("DELETE shelf"))
                .hasMessageContaining("simulator does not support running trigger dbo.audit");
        assertThatThrownBy(() -> db.execute("EXEC tidy 1")).hasMessageContaining("running proc dbo.tidy");
        db.execute(
                "DISABLE TRIGGER audit ON shelf",
                "DELETE shelf",
                "DROP TRIGGER audit DROP PROCEDURE IF EXISTS tidy, other");
    }

    @Test
    void anApplicationGetsItsGeneratedKeys() throws IOException, SQLException {
        run(SHOP);
        try (Connection connection = db.dataSource().getConnection();
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO shelf (note) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
            // The driver prepares it on the server from the second use.
            for (int id = 13; id < 16; id++) {
                insert.setString(1, "x");
                assertThat(insert.executeUpdate()).isOne();
                ResultSet keys = insert.getGeneratedKeys();
                assertThat(keys.next()).isTrue();
                assertThat(keys.getInt(1)).isEqualTo(id);
            }
        }
        assertThat(db.query("INSERT shelf (tag) OUTPUT INSERTED.id, inserted.tag AS t VALUES ('B2'), ('C3')"))
                .hasToString("[{id=16, t=B2 }, {id=17, t=C3 }]");
        assertThat(db.query("UPDATE shelf SET tag = 'A9' OUTPUT DELETED.tag AS old, INSERTED.* WHERE id = 16")
                        .get(0))
                .containsEntry("old", "B2 ")
                .containsEntry("tag", "A9 ");
        assertThat(column("SET NOCOUNT ON INSERT shelf DEFAULT VALUES SELECT CAST(SCOPE_IDENTITY() AS int)"))
                .containsExactly(18);
    }

    @Test
    void aVariableHasTheValueThatItHadAtTheLine() throws IOException {
        run(
                "CREATE TABLE t (n int)\nGO\n:setvar N 1\nINSERT t VALUES ($(N))\n:setvar N 2\nINSERT t VALUES ($(N)) -- $(Other)");

        assertThat(column("SELECT n FROM t ORDER BY n")).containsExactly(1, 2);
    }

    @Test
    void aTransactionThatIsLeftOpenFailsTheScript() {
        assertThatThrownBy(() -> run("BEGIN TRAN")).hasMessageContaining("open transaction");
    }

    @Test
    void aHandlerSeesTheErrorsNumber() {
        assertThat(column("DECLARE @n int BEGIN TRY SET @n = 1/0 END TRY BEGIN CATCH SELECT @@ERROR END CATCH"))
                .containsExactly(8134);
    }

    @Test
    void aSchemaMayBeNamedAsTheDatabaseAndSettingsMayShareAStatement() throws IOException {
        run(
                "USE Shop\nGO\nCREATE SCHEMA Shop\nGO\nCREATE TABLE Shop.t (id int) ALTER DATABASE Shop SET RECOVERY SIMPLE, CHANGE_TRACKING = ON, AUTO_CLOSE OFF\nGO\nINSERT Shop.Shop.t VALUES (1)");

        assertThat(column("SELECT CHANGE_TRACKING_CURRENT_VERSION() FROM Shop.t"))
                .containsExactly(0L);
        OwnDatabase own = new OwnDatabase();
        own.rewrite("USE Shop CREATE SCHEMA Shop");
        assertThat(own.rewrite("SELECT Shop.t.id FROM Shop.t")).isEqualTo("SELECT Shop.t.id FROM Shop.t");
    }
}
