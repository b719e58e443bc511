package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.TableName;
import java.util.Objects;
import java.util.Set;

/** What the source's tables and columns are called in the replica. */
record Names(Dialect dialect, ReplicaConfiguration options) {
    static final String DELETED = "cdc_deleted";

    /** Holds the replica's own bookkeeping. */
    static final String OWN_SCHEMA = "mssql_cdc";

    private static final Set<String> OF_HISTORY = Set.of("event_id", "valid_from", "valid_to", "is_current");
    private static final String PREFIX = "source_";

    private String wantedSchema(TableName source) {
        return Objects.requireNonNullElse(options.getSchema(), source.schema());
    }

    TableName replica(TableName source) {
        return new TableName(dialect.name(wantedSchema(source)), dialect.name(source.name()));
    }

    TableName history(TableName source) {
        return new TableName(dialect.name(wantedSchema(source) + "_history"), dialect.name(source.name()));
    }

    String quoted(TableName table) {
        return dialect.table(table.schema(), table.name());
    }

    /** Equal for two source tables that would share a table of the replica. */
    String target(TableName source) {
        TableName table = replica(source);
        return dialect.fold(Dialect.quote(table.schema()) + "." + Dialect.quote(table.name()));
    }

    String own(String table) {
        return dialect.table(OWN_SCHEMA, table);
    }

    String column(String source) {
        return dialect.name(
                dialect.isReserved(source) || dialect.fold(source).equals(DELETED) ? PREFIX + source : source);
    }

    String inHistory(String column) {
        return OF_HISTORY.contains(dialect.fold(column)) ? PREFIX + column : column;
    }
}
