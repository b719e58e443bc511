package io.github.mssqlcdc.options;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column of one table or, without a table, of every table that has one of that name. */
public record ColumnName(@Nullable TableName table, String column) {

    /** Reads a list of column, table.column and schema.table.column. */
    public static List<ColumnName> parse(String option, String list) {
        List<List<Names.Part>> names = Names.parse(option, list);
        for (List<Names.Part> parts : names) {
            if (parts.size() > 3) {
                throw new SetupException(Wording.of(
                        "{%s} has a name of %s parts. Write column, table.column or schema.table.column, with brackets around a name that holds a dot. Leave out the database, which comes from the connection.",
                        option, parts.size()));
            }
        }
        return names.stream()
                .map(parts -> new ColumnName(
                        parts.size() == 1 ? null : Names.table(option, parts.subList(0, parts.size() - 1)),
                        parts.get(parts.size() - 1).text()))
                .toList();
    }

    @Override
    public String toString() {
        return table == null ? column : table + "." + column;
    }
}
