package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.cli.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The arguments that say where the replica's rows are. */
final class LayoutArguments {
    @CommandLine.Option(
            names = "--schema",
            description = "The schema that holds all tables of the replica. By default, each table has the same"
                    + " schema name as in the source.")
    @Nullable
    String schema;

    @CommandLine.Option(
            names = "--database-column",
            paramLabel = "<name>",
            description = "The name of an extra column that holds the name of the source database. With this"
                    + " column, several source databases can share the replica's tables.")
    @Nullable
    String databaseColumn;

    /** These arguments, the source's options, the tables and any further options, as far as a replica remembers them. */
    Settings settings(SourceArguments source, List<String> tables, Map<String, @Nullable Object> more) {
        Map<String, @Nullable Object> options = new HashMap<>(more);
        options.put("schema", schema);
        options.put("databaseColumn", databaseColumn);
        return source.settings(tables, options);
    }
}
