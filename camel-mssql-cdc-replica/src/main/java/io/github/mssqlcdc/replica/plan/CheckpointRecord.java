package io.github.mssqlcdc.replica.plan;

import io.github.mssqlcdc.change.Origin;
import io.github.mssqlcdc.change.ReplicaLink;
import io.github.mssqlcdc.replica.spi.TablePosition;
import io.github.mssqlcdc.replica.spi.TableState;
import io.github.mssqlcdc.replica.spi.TargetReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The replica's copy of a consumer's checkpoint. */
record CheckpointRecord(Transactions transactions, KnownCommits commits) {
    ReplicaLink.Contents read(Origin origin) {
        return transactions.call(Transactions.ALL_TABLES, transaction -> {
            List<TablePosition> positions = commits.checkAll(transaction, origin);
            List<TableState> states = new TableClaims(transaction, transactions.names(transaction), origin).ownStates();
            Map<String, Integer> objectIds =
                    states.stream().collect(Collectors.toMap(TableState::id, TableState::objectId));
            List<TablePosition> own = positions.stream()
                    .filter(position -> objectIds.containsKey(position.stateId()))
                    .toList();
            own.forEach(position ->
                    commits.note(transaction, Objects.requireNonNull(objectIds.get(position.stateId())), position));
            Map<String, String> copies = new HashMap<>(transaction.records(prefix(origin)));
            String copy = copies.remove(name(origin));
            return new ReplicaLink.Contents(
                    copy,
                    List.copyOf(copies.values()),
                    commits.areLost(),
                    own.isEmpty() && lacksEarlierRuns(origin, states));
        });
    }

    /** Where the consumer begins each table with a snapshot, the review finds the tables that have no state. */
    private static boolean lacksEarlierRuns(Origin origin, List<TableState> states) {
        Set<String> lineages = states.stream()
                .map(TableState::lineage)
                .filter(lineage -> !lineage.isEmpty())
                .collect(Collectors.toSet());
        return states.isEmpty() ? !origin.copiesTables() : !lineages.isEmpty() && !lineages.contains(origin.lineage());
    }

    boolean replace(Origin origin, @Nullable String expected, String next) {
        return transactions.call(Transactions.ALL_TABLES, transaction -> {
            commits.checkAll(transaction, origin);
            return !commits.areLost() && transaction.replaceRecord(name(origin), expected, next);
        });
    }

    /** One consumer may write to several schemas of one database. */
    private String prefix(Origin origin) {
        return TargetReader.CHECKPOINT_COPIES + origin.lineage() + "/"
                + hash(Objects.requireNonNullElse(transactions.layout().schema(), "")) + "/";
    }

    private String name(Origin origin) {
        return prefix(origin) + hash(origin.consumer());
    }

    private static UUID hash(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8));
    }
}
