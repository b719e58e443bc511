package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.change.Replica;
import io.github.mssqlcdc.checkpoint.Fingerprint;
import java.util.List;
import java.util.stream.Stream;

/** What a checkpoint says of the replicas that have had every change up to it. docs/checkpoint-format.md lists the entries. */
record ReplicaNotes(List<String> entries) {
    private static final String URI = "uri ";

    /** @param routing the text of the route's steps that compute their endpoints */
    static ReplicaNotes of(String routing) {
        return new ReplicaNotes(List.of("routing " + hash(routing)));
    }

    /** @param unseen whether a start cannot see the replica in the route */
    ReplicaNotes with(Replica replica, boolean transacted, boolean unseen) {
        Stream<String> more = Stream.concat(
                Stream.of(entry(replica, transacted)),
                Stream.ofNullable(unseen ? URI + replica.getEndpointUri() : null));
        return new ReplicaNotes(
                Stream.concat(entries.stream(), more).distinct().sorted().toList());
    }

    /** Replicas are told apart by their schema, because the name of a Kamelet's DataSource changes from run to run. */
    boolean has(Replica replica, boolean transacted) {
        return entries.contains(entry(replica, transacted));
    }

    /** The replicas that a start cannot see. There are none if the steps that led to them have changed. */
    Stream<String> unseen(String routing) {
        return entries.containsAll(of(routing).entries)
                ? entries.stream().filter(entry -> entry.startsWith(URI)).map(entry -> entry.substring(URI.length()))
                : Stream.empty();
    }

    private static String entry(Replica replica, boolean transacted) {
        return (transacted ? "transacted " : "copy ") + hash(replica.schema());
    }

    private static String hash(String text) {
        return Integer.toHexString(Fingerprint.of(text).hash());
    }
}
