package io.github.mssqlcdc.benchmarks.server;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Turns the T-SQL that only Debezium sends into T-SQL that the simulator runs. Every answer still comes from the tables.
 * It relies on the benchmark's databases: in UTC, with one capture instance for each table and no writer to lock out.
 */
final class DebeziumDialect {
    private record Rule(Pattern pattern, String replacement) {
        Rule(String regex, String replacement) {
            this(Pattern.compile(regex, Pattern.DOTALL), replacement);
        }
    }

    private static final String NOTHING = "SET LOCK_TIMEOUT -1";
    private static final String TABLES = """
            SELECT DB_NAME() AS TABLE_CAT, SCHEMA_NAME(schema_id) AS TABLE_SCHEM, name AS TABLE_NAME, 'TABLE' AS TABLE_TYPE,
              CAST(NULL AS varchar(254)) AS REMARKS
            FROM sys.tables WHERE name LIKE ISNULL(@P0, '%') AND SCHEMA_NAME(schema_id) LIKE ISNULL(@P1, '%')""";
    private static final String KEYS = """
            SELECT DB_NAME() AS TABLE_CAT, @P1 AS TABLE_SCHEM, @P0 AS TABLE_NAME, c.name AS COLUMN_NAME,
              CAST(k.key_ordinal AS smallint) AS KEY_SEQ, i.name AS PK_NAME
            FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
            JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
            WHERE i.is_primary_key = 1 AND i.object_id = OBJECT_ID(@P1 + '.' + @P0)""";
    /** The columns of DatabaseMetaData.getColumns, with the JDBC code of each type. */
    private static final String COLUMNS = """
            SELECT DB_NAME() AS TABLE_CAT, SCHEMA_NAME(t.schema_id) AS TABLE_SCHEM, t.name AS TABLE_NAME, c.name AS COLUMN_NAME,
              CASE y.name WHEN 'int' THEN 4 WHEN 'bigint' THEN -5 WHEN 'smallint' THEN 5 WHEN 'tinyint' THEN -6 WHEN 'bit' THEN -7
                WHEN 'decimal' THEN 3 WHEN 'numeric' THEN 2 WHEN 'money' THEN 3 WHEN 'smallmoney' THEN 3 WHEN 'real' THEN 7 WHEN 'float' THEN 8
                WHEN 'char' THEN 1 WHEN 'varchar' THEN 12 WHEN 'text' THEN -1 WHEN 'nchar' THEN -15 WHEN 'nvarchar' THEN -9
                WHEN 'ntext' THEN -16 WHEN 'xml' THEN -16 WHEN 'uniqueidentifier' THEN 1 WHEN 'date' THEN 91 WHEN 'time' THEN 92
                WHEN 'datetime' THEN 93 WHEN 'smalldatetime' THEN 93 WHEN 'datetime2' THEN 93 WHEN 'datetimeoffset' THEN -155
                WHEN 'binary' THEN -2 WHEN 'timestamp' THEN -2 WHEN 'image' THEN -4 ELSE -3 END AS DATA_TYPE,
              y.name AS TYPE_NAME,
              CASE y.name WHEN 'varchar' THEN c.max_length WHEN 'nvarchar' THEN c.max_length / 2 ELSE c.precision END AS COLUMN_SIZE,
              c.max_length AS BUFFER_LENGTH, c.scale AS DECIMAL_DIGITS, 10 AS NUM_PREC_RADIX,
              CAST(c.is_nullable AS int) AS NULLABLE, NULL AS REMARKS, NULL AS COLUMN_DEF, NULL AS SQL_DATA_TYPE,
              NULL AS SQL_DATETIME_SUB, c.max_length AS CHAR_OCTET_LENGTH, c.column_id AS ORDINAL_POSITION,
              CASE c.is_nullable WHEN 1 THEN 'YES' ELSE 'NO' END AS IS_NULLABLE, NULL AS SCOPE_CATALOG, NULL AS SCOPE_SCHEMA,
              NULL AS SCOPE_TABLE, NULL AS SOURCE_DATA_TYPE, 'NO' AS IS_AUTOINCREMENT, 'NO' AS IS_GENERATEDCOLUMN
            FROM sys.tables t JOIN sys.columns c ON c.object_id = t.object_id JOIN sys.types y ON y.user_type_id = c.user_type_id
            WHERE t.name LIKE ISNULL(@P0, '%') AND SCHEMA_NAME(t.schema_id) LIKE ISNULL(@P1, '%')
            ORDER BY 2, 3, 17""";

    private static final String INSTANCES = """
            SELECT OBJECT_SCHEMA_NAME(source_object_id), OBJECT_NAME(source_object_id), capture_instance, object_id, start_lsn
            FROM cdc.change_tables AS ct$1""";

    private static final List<Rule> RULES = List.of(
            new Rule("^set transaction isolation level +repeatable read.*", NOTHING),
            new Rule("^IF @@TRANCOUNT = 0 .* SAVE TRAN \\[.*", NOTHING),
            new Rule("^IF @@TRANCOUNT > 0 ROLLBACK TRAN \\[.*|^ROLLBACK TRAN \\[.*", NOTHING),
            new Rule(" WITH \\(TABLOCKX\\)", ""),
            new Rule("^EXEC sp_tables .*", TABLES),
            new Rule("^EXEC sp_pkeys .*", KEYS),
            new Rule("^DECLARE @mssqljdbc_temp_sp_columns_result .*", COLUMNS),
            new Rule("^EXEC \\S+sp_cdc_help_change_data_capture.*", "SELECT capture_instance FROM cdc.change_tables"),
            new Rule("^WITH ordered_change_tables .* AS ct(.*?)\\) SELECT .*", INSTANCES),
            new Rule("\\[\\w+]\\.(sys\\.fn_cdc_)", "$1"),
            // The commit time as a datetimeoffset on every row, as the server would send it.
            new Rule(
                    "TODATETIMEOFFSET\\(sys\\.fn_cdc_map_lsn_to_time.*?SYSDATETIMEOFFSET\\(\\)\\)\\) (FROM \\S+)",
                    "m.tran_end_time AT TIME ZONE 'UTC' $1 LEFT JOIN cdc.lsn_time_mapping m ON m.start_lsn = [__\\$start_lsn]"),
            // H2 seeks only with a plain lower bound.
            new Rule("WHERE (\\(\\((\\[__\\$start_lsn]) = +(@P\\d+))", "WHERE $2 >= $3 AND $1"));

    private DebeziumDialect() {}

    static String rewrite(String sql) {
        String text = sql;
        for (Rule rule : RULES) {
            text = rule.pattern().matcher(text).replaceAll(rule.replacement());
        }
        return text;
    }
}
