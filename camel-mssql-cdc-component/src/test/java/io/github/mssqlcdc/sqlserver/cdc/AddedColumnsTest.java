package io.github.mssqlcdc.sqlserver.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddedColumnsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "ALTER TABLE dbo.t ADD a int | a",
                "alter table [add].[t] with check add [a, b]]] decimal(9, 2) default (1), \"c\" int | a, b] c",
                "ALTER TABLE t /* ADD ssn */ ADD a nvarchar(9) DEFAULT N'x, ssn', b AS (ssn + 1) | a b",
                "ALTER TABLE t ADD CONSTRAINT d DEFAULT '' FOR ssn | ''",
                "ALTER TABLE t ADD CHECK (ssn <> ''), UNIQUE (a, ssn) | ''",
                "ALTER TABLE t ALTER COLUMN ssn ADD MASKED WITH (FUNCTION = 'default()') | ''",
                "ALTER TABLE t DROP COLUMN a, ssn | ''",
                "ALTER TABLE t ADD period int, PERIOD FOR SYSTEM_TIME (a, b) | period"
            })
    void onlyAColumnsOwnDefinitionAddsIt(String statement, String names) {
        assertThat(String.join(" ", AddedColumns.namesIn(statement))).isEqualTo(names.replace("''", ""));
    }
}
