package io.github.mssqlcdc.route;

import io.github.mssqlcdc.change.Change;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a message all its headers at once. Camel's tree copies a sorted map without comparing any names. */
final class HeaderList {
    private final List<String> names;
    private final ChangeMessage.Header[] headers;
    // For a header that is the text of an earlier one, its place; otherwise -1.
    private final int[] originals;
    // For each set of headers that have a value, their places by name.
    private final Map<Integer, NavigableMap<String, Integer>> places = new ConcurrentHashMap<>();

    /** The text of the header of that name. */
    record TextOf(String name, ChangeMessage.Header header) implements ChangeMessage.Header {
        @Override
        public @Nullable String of(Change change) {
            return Objects.toString(header.of(change), null);
        }
    }

    HeaderList(List<Map<String, ChangeMessage.Header>> kinds) {
        NavigableMap<String, ChangeMessage.Header> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        kinds.forEach(all::putAll);
        if (all.size() > Integer.SIZE) {
            throw new IllegalArgumentException("A set of headers is the bits of an int");
        }
        this.names = List.copyOf(all.keySet());
        this.headers = all.values().toArray(ChangeMessage.Header[]::new);
        this.originals = IntStream.range(0, headers.length)
                .map(i ->
                        headers[i] instanceof TextOf text ? names.subList(0, i).indexOf(text.name) : -1)
                .toArray();
    }

    /** Fills an empty map. */
    void fill(Map<String, Object> empty, Change change) {
        @Nullable Object[] values = new Object[headers.length];
        int present = 0;
        for (int i = 0; i < values.length; i++) {
            values[i] = originals[i] < 0 ? headers[i].of(change) : Objects.toString(values[originals[i]], null);
            present |= values[i] == null ? 0 : 1 << i;
        }
        empty.putAll(places.computeIfAbsent(present, this::placesOf));
        empty.replaceAll((name, place) -> Objects.requireNonNull(values[(Integer) place]));
    }

    private NavigableMap<String, Integer> placesOf(int present) {
        NavigableMap<String, Integer> some = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        IntStream.range(0, names.size()).filter(i -> (present & (1 << i)) != 0).forEach(i -> some.put(names.get(i), i));
        return some;
    }
}
