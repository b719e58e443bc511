package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.options.ColumnName;
import io.github.mssqlcdc.options.Selection;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What the endpoint asks of the source.
 *
 * @param method the method of capture, under the name that a checkpoint stores
 * @param captureInstances the pinned ones
 * @param serverTimeZone as it was typed; blank to ask the server
 * @param management null unless the consumer may write to the source
 */
public record SourceOptions(
        String method,
        DataSource dataSource,
        Selection tables,
        Selection excludeTables,
        List<String> captureInstances,
        List<ColumnName> excludeColumns,
        List<String> partitionBy,
        String serverTimeZone,
        int snapshotConcurrency,
        @Nullable Management management) {
    /**
     * For a consumer that manages its capture instances.
     *
     * @param owner tells its instances from those of others
     * @param checkpointTable quoted, and without a schema if it is in the default one
     */
    public record Management(String owner, @Nullable String checkpointTable) {}

    /** The data source may print its URL, and so a password. */
    @Override
    public String toString() {
        return "SourceOptions";
    }
}
