package io.github.mssqlcdc.change;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import java.io.IOException;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A row, as a map from column names to values, in the order of the table's columns. You can change the row like any
 * other map. Camel converts the row to JSON wherever text or bytes are needed.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's hidden tag.
public final class Row extends AbstractMap<String, @Nullable Object> implements Serializable, JsonSerializable {
    private static final long serialVersionUID = 1L;

    // Reading goes to an array, under an index that all rows of a table share. Only other uses pay for a map.
    private final transient Layout layout;
    private final transient @Nullable Object[] values;
    private transient volatile @Nullable Map<String, @Nullable Object> copy;

    /**
     * The names of a kind of row, and where in an array their values are.
     *
     * @hidden
     */
    public static final class Layout {
        private final String[] names;
        private final int[] indexes;
        private final Map<String, Integer> byName = new HashMap<>();

        public Layout(List<String> names) {
            this(names, IntStream.range(0, names.size()).toArray());
        }

        /** Takes only some of the names. */
        Layout(List<String> all, int[] indexes) {
            this.indexes = indexes.clone();
            this.names = Arrays.stream(indexes).mapToObj(all::get).toArray(String[]::new);
            Arrays.stream(indexes).forEach(index -> byName.put(all.get(index), index));
        }

        /** A row over an array, which it never changes. A value that is {@link TableSchema#ABSENT} is left out. */
        public Row of(@Nullable Object[] values) {
            return new Row(this, values);
        }

        boolean isEmpty() {
            return names.length == 0;
        }
    }

    private Row(Layout layout, @Nullable Object[] values) {
        this.layout = layout;
        this.values = values;
    }

    /**
     * Identical for all rows that were made of one change.
     *
     * @hidden
     */
    public Object origin() {
        return values;
    }

    /**
     * Whether it is sure to hold just what these values say. False once a route may have changed it.
     *
     * @hidden
     */
    @SuppressWarnings("ReferenceEquality") // The array is the row's identity.
    public boolean isStill(@Nullable Object[] original) {
        return copy == null && values == original;
    }

    @Override
    public @Nullable Object get(Object name) {
        Map<String, @Nullable Object> map = copy;
        if (map != null) {
            return map.get(name);
        }
        Integer index = layout.byName.get(name);
        return index == null || values[index] == TableSchema.ABSENT ? null : values[index];
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super @Nullable Object> action) {
        Map<String, @Nullable Object> map = copy;
        if (map != null) {
            map.forEach(action);
            return;
        }
        for (int i = 0; i < layout.names.length; i++) {
            Object value = values[layout.indexes[i]];
            if (value != TableSchema.ABSENT) {
                action.accept(layout.names[i], value);
            }
        }
    }

    @Override
    public boolean containsKey(Object name) {
        return map().containsKey(name);
    }

    @Override
    public @Nullable Object put(String name, @Nullable Object value) {
        return map().put(name, value);
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
        return map().entrySet();
    }

    /** Makes Jackson write the same JSON as Camel's conversion, whichever modules Jackson has. */
    @Override
    public void serialize(JsonGenerator json, SerializerProvider serializers) throws IOException {
        JsonValues.write(json, this, other -> serializers.defaultSerializeValue(other, json));
    }

    @Override
    public void serializeWithType(JsonGenerator json, SerializerProvider serializers, TypeSerializer types)
            throws IOException {
        serializers.findValueSerializer(LinkedHashMap.class).serializeWithType(map(), json, serializers, types);
    }

    private Map<String, @Nullable Object> map() {
        Map<String, @Nullable Object> map = copy;
        if (map == null) {
            map = new LinkedHashMap<>();
            forEach(map::put);
            copy = map;
        }
        return map;
    }

    private Object writeReplace() {
        return map();
    }
}
