package io.github.mssqlcdc.format;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.ValueText;
import java.lang.reflect.Modifier;
import java.time.temporal.Temporal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a user's record or bean of a row. Names match without regard to case, underscores or spaces. */
final class RowBinder {
    private static final JsonMapper JSON = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .disable(
                    DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE,
                    DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                    DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .build();
    private static final Pattern LIBRARY =
            Pattern.compile("(java|javax|jakarta|org\\.apache\\.camel|com\\.fasterxml)\\..*");
    private static final Pattern SEPARATORS = Pattern.compile("[_\\s-]");
    private static final ClassValue<List<String>> PROPERTIES = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> type) {
            boolean own = !type.isPrimitive()
                    && !type.isEnum()
                    && !Modifier.isAbstract(type.getModifiers())
                    && !LIBRARY.matcher(type.getName()).matches();
            return !own
                    ? List.of()
                    : JSON.getDeserializationConfig().introspect(JSON.constructType(type)).findProperties().stream()
                            .filter(BeanPropertyDefinition::couldDeserialize)
                            .map(BeanPropertyDefinition::getName)
                            .toList();
        }
    };

    private RowBinder() {}

    /** Camel and its components try a body as many types of their own. */
    static boolean mayBind(Class<?> type) {
        return !PROPERTIES.get(type).isEmpty();
    }

    /** Null if no column matches a property. */
    static <T> @Nullable T bind(Row row, Class<T> type) {
        Map<String, List<String>> columns = row.keySet().stream().collect(Collectors.groupingBy(RowBinder::fold));
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (String property : PROPERTIES.get(type)) {
            List<String> matches =
                    row.containsKey(property) ? List.of(property) : columns.getOrDefault(fold(property), List.of());
            if (matches.size() > 1) {
                throw new SetupException("The columns " + matches + " all match " + property + " of " + type.getName()
                        + ". Choose one with @JsonProperty.");
            }
            matches.forEach(column -> values.put(
                    property, row.get(column) instanceof Temporal time ? ValueText.of(time) : row.get(column)));
        }
        try {
            return values.isEmpty() ? null : JSON.convertValue(values, type);
        } catch (IllegalArgumentException e) {
            // Jackson's message quotes the value.
            String property = e.getCause() instanceof JsonMappingException failure
                            && !failure.getPath().isEmpty()
                    ? failure.getPath().get(0).getFieldName()
                    : null;
            throw new SetupException(
                    property == null
                            ? "Cannot make a " + type.getName()
                                    + " of a row. It must be a record or a bean, and its constructor must accept the row."
                            : "The row's value does not fit " + property + " of " + type.getName()
                                    + ". Give that the column's Java type, and no primitive if it can be NULL.");
        }
    }

    private static String fold(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
