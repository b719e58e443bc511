package io.github.mssqlcdc.change;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Internal. Where a replica's changes come from, as the consumer last saw it.
 *
 * @param lineage shared by all the epochs of one checkpoint; empty if it is not known
 * @param consumer tells apart the consumers that began from copies of one checkpoint
 * @param tables the captured tables by object id; empty until the consumer has read the catalog
 * @param copiesTables whether the consumer begins each table with a snapshot
 * @param deliversDeletes false if the endpoint's operations leave deletes out
 */
public record Origin(
        DatabaseId database,
        String lineage,
        String consumer,
        Map<Integer, TableSchema> tables,
        boolean copiesTables,
        boolean deliversDeletes) {

    /** For tools that only read. Only a consumer can tell a fork that it has followed. */
    public static Origin withoutConsumer(DatabaseId database, List<TableSchema> tables) {
        return new Origin(
                new DatabaseId(database.name(), database.family(), 0),
                "",
                "",
                tables.stream().collect(Collectors.toUnmodifiableMap(TableSchema::objectId, table -> table)),
                false,
                true);
    }
}
