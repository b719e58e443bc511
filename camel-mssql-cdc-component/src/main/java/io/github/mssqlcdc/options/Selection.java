package io.github.mssqlcdc.options;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import java.util.ArrayList;
import java.util.List;

/**
 * The tables that an endpoint asks for.
 *
 * @param schemas those whose captured tables are all wanted
 * @param everything whether every captured table is wanted
 */
public record Selection(List<TableName> tables, List<String> schemas, boolean everything) {

    public static Selection parse(String list) {
        List<TableName> tables = new ArrayList<>();
        List<String> schemas = new ArrayList<>();
        boolean everything = false;
        for (List<Names.Part> parts : Names.parse("The table list", list)) {
            TableName name = Names.table("The table list", parts);
            if (parts.stream().allMatch(Names.Part::wildcard)) {
                everything = true;
            } else if (parts.get(0).wildcard()) {
                throw new SetupException(
                        "A wildcard cannot stand for the schema alone. Write schema.table, schema.* or *.");
            } else if (parts.get(parts.size() - 1).wildcard()) {
                schemas.add(name.schema());
            } else {
                tables.add(name);
            }
        }
        if (tables.isEmpty() && schemas.isEmpty() && !everything) {
            throw new SetupException(
                    "The URI names no table. Write mssql-cdc:dbo.orders, mssql-cdc:dbo.* or mssql-cdc:*");
        }
        return new Selection(List.copyOf(tables), List.copyOf(schemas), everything);
    }

    public boolean hasWildcard() {
        return everything || !schemas.isEmpty();
    }
}
