package io.github.mssqlcdc.route;

import io.github.mssqlcdc.MssqlCdcConstants;
import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.format.DebeziumBodies;
import io.github.mssqlcdc.format.DebeziumRecord;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/**
 * Follows the splits of one group. A part gets the headers of its own change. A split ends at a part that fails, so that nothing
 * overtakes it; if the route then handles that failure, the changes that the split never reached are sent on.
 */
final class GroupParts {
    // An event id starts with its epoch.
    private static final Pattern ID = Pattern.compile("\"id\"\\s*:\\s*\"([0-9a-f]{24}-[0-9a-f-]+)\"");

    private final List<Change> changes;
    private final @Nullable DebeziumBodies debezium;
    private final Map<String, Integer> byId = new HashMap<>();
    private final IdentityHashMap<Object, Integer> byRow = new IdentityHashMap<>();
    private final Map<TrackedExchange, Split> splits = new HashMap<>();
    private int firstUnreached;
    private boolean hasUnknownParts;

    /** What is to be done with a part. */
    enum Verdict {
        /** It is one known change. */
        SINGLE,
        /** It may hold several changes, or none. */
        UNKNOWN,
        /** An earlier part has failed. */
        HOLD_BACK,
        /** It would run beside or before an earlier change. */
        OUT_OF_ORDER
    }

    private final class Split {
        final BitSet reached = new BitSet();
        int begun;
        int running;
        // Null again once a strategy has handled its failure.
        @Nullable
        Exchange failed;

        boolean cutShort;

        void noteUnreached() {
            if (cutShort) {
                firstUnreached = Math.min(firstUnreached, reached.nextClearBit(0));
            }
        }
    }

    GroupParts(List<Change> changes, @Nullable DebeziumBodies debezium) {
        this.debezium = debezium;
        this.changes = changes;
        this.firstUnreached = changes.size();
    }

    /** Every copy of a part has its split index too, but also its body. */
    static boolean isPart(Exchange copy, Exchange parent) {
        Object index = copy.getProperty(ExchangePropertyKey.SPLIT_INDEX);
        return index != null
                && (!index.equals(parent.getProperty(ExchangePropertyKey.SPLIT_INDEX))
                        || !Objects.equals(
                                copy.getMessage().getBody(), parent.getMessage().getBody()));
    }

    synchronized Verdict begin(Exchange part, TrackedExchange parent) {
        if (changes.size() == 1) {
            setHeaders(part, changes.get(0));
            return Verdict.SINGLE;
        }
        int number = part.getProperty(ExchangePropertyKey.SPLIT_INDEX, Integer.class);
        Split split = splits.get(parent);
        if (split == null || (number == 0 && split.running == 0)) {
            Optional.ofNullable(split).ifPresent(Split::noteUnreached);
            split = new Split();
            splits.put(parent, split);
        }
        // In a transaction Camel begins the next part before it aggregates the last, and so before that can end the
        // split.
        if (split.failed != null && (split.begun < number || Failure.of(split.failed) != null)) {
            return Verdict.HOLD_BACK;
        }
        Integer index = indexOf(part.getMessage().getBody());
        if (index != null && (split.running > 0 || split.begun != number)) {
            return Verdict.OUT_OF_ORDER;
        }
        split.failed = null;
        split.cutShort = false;
        split.begun++;
        split.running++;
        // The group's headers are those of its last change. With them, a check for duplicates would drop every other
        // part.
        setHeaders(part, index == null ? null : changes.get(index));
        if (index == null) {
            hasUnknownParts = true;
            return Verdict.UNKNOWN;
        }
        split.reached.set(index);
        return Verdict.SINGLE;
    }

    /** The copy of a part that useOriginalMessage() puts back was made while it had the group's headers. */
    synchronized void correctOriginal(Exchange part) {
        Message message = part.getMessage();
        if (message.getHeader(MssqlCdcConstants.EVENT_ID) != null
                && message.getHeader(MssqlCdcConstants.OPERATION) == null
                && !(message.getBody() instanceof Collection)) {
            Integer index = indexOf(message.getBody());
            setHeaders(part, index == null ? null : changes.get(index));
        }
    }

    private void setHeaders(Exchange part, @Nullable Change change) {
        ChangeMessage.replaceHeaders(part.getMessage(), change);
        ChangeMessage.setDebeziumHeaders(part.getMessage(), change, debezium);
    }

    /** Knows a change's row or Debezium record; and its envelope as a Map, as JSON text or as a JSON tree, also inside a CloudEvent. */
    private @Nullable Integer indexOf(@Nullable Object body) {
        for (int i = byId.size(); i < changes.size(); i++) {
            byId.put(changes.get(i).id(), i);
            byRow.put(changes.get(i).row().values(), i);
        }
        if (body instanceof Row row && byRow.containsKey(row.origin())) {
            return byRow.get(row.origin());
        }
        if (body instanceof DebeziumRecord record) {
            return byId.get(record.eventId());
        }
        if (body instanceof Map<?, ?> envelope) {
            return envelope.get("id") instanceof String id ? byId.get(id) : null;
        }
        if (body == null || body instanceof Collection) {
            return null;
        }
        Set<Integer> named = ID.matcher(
                        body instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : body.toString())
                .results()
                .map(id -> byId.get(id.group(1)))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return named.size() == 1 ? named.iterator().next() : null;
    }

    synchronized void end(Exchange part, TrackedExchange parent) {
        boolean failed = Failure.of(part) != null;
        if (!failed) {
            // A part that was stopped or dead-lettered is done. With stopOnException it would end the split as a
            // success.
            part.setRouteStop(false);
            part.getExchangeExtension().setErrorHandlerHandled(null);
        }
        Split split = splits.get(parent);
        if (split != null) {
            split.running--;
            if (failed) {
                split.failed = part;
                split.cutShort = !Boolean.TRUE.equals(part.getProperty(ExchangePropertyKey.SPLIT_COMPLETE));
            }
        }
    }

    /** Whether some parts got no headers, because nothing told which change they were. */
    synchronized boolean hasUnknownParts() {
        return hasUnknownParts;
    }

    /**
     * Call when the route has finished with the group. Returns the changes from the first that a split never reached. Those after
     * it are all among them, or a step before the split would end on an old value.
     */
    synchronized List<Change> unreached() {
        splits.values().forEach(Split::noteUnreached);
        return changes.subList(firstUnreached, changes.size());
    }
}
