package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.Change;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/**
 * Follows the splits of one group. A part gets the headers of its own change. A split ends at a part that fails, so that nothing
 * overtakes it; if the route then handles that failure, the changes that the split never reached are sent on.
 */
final class GroupParts {
    // An event id starts with its epoch.
    private static final Pattern ID = Pattern.compile("\"id\"\\s*:\\s*\"([0-9a-f]{24}-[0-9a-f-]+)\"");

    private final List<Change> changes;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final Map<TrackedExchange, BitSet> reached = new HashMap<>();
    // What each split leaves out if it ends at its failed part. A strategy that handles the failure lets it go on.
    private final Map<TrackedExchange, BitSet> afterFailure = new HashMap<>();
    private final BitSet unreached = new BitSet();

    GroupParts(List<Change> changes) {
        this.changes = changes;
    }

    /** Every copy of a part has its split index too, but also its body. */
    boolean isPart(Exchange copy, Exchange parent) {
        Object index = copy.getProperty(ExchangePropertyKey.SPLIT_INDEX);
        return index != null
                && (!index.equals(parent.getProperty(ExchangePropertyKey.SPLIT_INDEX))
                        || !Objects.equals(
                                copy.getMessage().getBody(), parent.getMessage().getBody()));
    }

    /** Returns whether the part is one known change. */
    synchronized boolean begin(Exchange part, TrackedExchange split) {
        BitSet rest = afterFailure.remove(split);
        if (Integer.valueOf(0).equals(part.getProperty(ExchangePropertyKey.SPLIT_INDEX))) {
            // This is another split of the same Exchange.
            reached.remove(split);
            Optional.ofNullable(rest).ifPresent(unreached::or);
        }
        Integer index = changes.size() == 1
                ? Integer.valueOf(0)
                : indexOf(part.getMessage().getBody());
        // The group's headers are those of its last change. With them, a check for duplicates would drop every other
        // part.
        ChangeMessage.replaceHeaders(part.getMessage(), index == null ? null : changes.get(index));
        if (index != null) {
            reached.computeIfAbsent(split, first -> new BitSet()).set(index);
        }
        return index != null;
    }

    /** Knows an envelope as a Map, as JSON text or as a JSON tree; also inside a CloudEvent. */
    private @Nullable Integer indexOf(@Nullable Object body) {
        if (indexes.isEmpty()) {
            for (Change change : changes) {
                indexes.put(change.id(), indexes.size());
            }
        }
        if (body instanceof Map<?, ?> envelope) {
            return envelope.get("id") instanceof String id ? indexes.get(id) : null;
        }
        if (body == null || body instanceof Collection) {
            return null;
        }
        Set<Integer> named = ID.matcher(
                        body instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : body.toString())
                .results()
                .map(id -> indexes.get(id.group(1)))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return named.size() == 1 ? named.iterator().next() : null;
    }

    synchronized void end(Exchange part, TrackedExchange split) {
        if (Failure.of(part) == null) {
            // A part that was stopped or dead-lettered is done. With stopOnException it would end the split as a
            // success.
            part.setRouteStop(false);
            part.getExchangeExtension().setErrorHandlerHandled(null);
        } else if (changes.size() > 1 && !Boolean.TRUE.equals(part.getProperty(ExchangePropertyKey.SPLIT_COMPLETE))) {
            BitSet rest = (BitSet) reached.getOrDefault(split, new BitSet()).clone();
            rest.flip(0, changes.size());
            afterFailure.put(split, rest);
        }
    }

    /** Call when the route has finished with the group. Puts what is still to be sent at the front, as groups. */
    synchronized void pushUnreached(Deque<List<Change>> unsent) {
        afterFailure.values().forEach(unreached::or);
        if (unreached.cardinality() == changes.size()) {
            // Nothing tells which parts those were. Alone, each change is a part of its own.
            for (int i = changes.size() - 1; i >= 0; i--) {
                unsent.push(List.of(changes.get(i)));
            }
        } else if (!unreached.isEmpty()) {
            unsent.push(unreached.stream().mapToObj(changes::get).toList());
        }
    }
}
