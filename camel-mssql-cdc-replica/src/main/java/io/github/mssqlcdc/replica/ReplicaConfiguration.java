package io.github.mssqlcdc.replica;

import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options of an mssql-cdc-replica endpoint. The manual describes each option in docs/replica.md. */
@UriParams
public class ReplicaConfiguration {
    @UriParam(
            label = "producer",
            defaultValue = "false",
            description = "Also keeps every version of each row. The versions are in a schema whose name ends in"
                    + " _history.")
    private boolean history;

    @UriParam(
            label = "producer",
            defaultValue = "false",
            description = "Keeps a deleted row in the replica, and sets the row's cdc_deleted column to true.")
    private boolean softDelete;

    @UriParam(
            label = "producer",
            description = "The schema that holds all tables of the replica. By default, each table has the same"
                    + " schema name as in the source.")
    private @Nullable String schema;

    @UriParam(
            label = "producer",
            description = "The name of an extra column that holds the name of the source database. The column"
                    + " becomes the first part of each key, so that several source databases can share the"
                    + " replica's tables.")
    private @Nullable String databaseColumn;

    ReplicaConfiguration copy() {
        ReplicaConfiguration copy = new ReplicaConfiguration();
        copy.history = history;
        copy.softDelete = softDelete;
        copy.schema = schema;
        copy.databaseColumn = databaseColumn;
        return copy;
    }

    private static @Nullable String given(@Nullable String name) {
        return name == null || name.isBlank() ? null : name.strip().replaceFirst("(?s)^\\[(.+)]$|^\"(.+)\"$", "$1$2");
    }

    public boolean isHistory() {
        return history;
    }

    public void setHistory(boolean history) {
        this.history = history;
    }

    public boolean isSoftDelete() {
        return softDelete;
    }

    public void setSoftDelete(boolean softDelete) {
        this.softDelete = softDelete;
    }

    public @Nullable String getSchema() {
        return schema;
    }

    public void setSchema(@Nullable String schema) {
        this.schema = given(schema);
    }

    public @Nullable String getDatabaseColumn() {
        return databaseColumn;
    }

    public void setDatabaseColumn(@Nullable String databaseColumn) {
        this.databaseColumn = given(databaseColumn);
    }
}
