package io.github.mssqlcdc.format;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.ValueText;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
            .withCoercionConfigDefaults(text -> text.setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail))
            .defaultLeniency(false)
            .build();
    private static final Pattern LIBRARY =
            Pattern.compile("(java|javax|jakarta|org\\.apache\\.camel|com\\.fasterxml)\\..*");
    private static final Pattern SEPARATORS = Pattern.compile("[_\\s-]");
    private static final ClassValue<List<Property>> PROPERTIES = new ClassValue<>() {
        @Override
        protected List<Property> computeValue(Class<?> type) {
            boolean own = !type.isPrimitive()
                    && !type.isEnum()
                    && !Modifier.isAbstract(type.getModifiers())
                    && !LIBRARY.matcher(type.getName()).matches();
            return !own
                    ? List.of()
                    : JSON.getDeserializationConfig().introspect(JSON.constructType(type)).findProperties().stream()
                            .filter(BeanPropertyDefinition::couldDeserialize)
                            .map(Property::of)
                            .toList();
        }
    };

    /** Its names are its own, then its aliases. */
    private record Property(List<String> names, Class<?> type) {
        static Property of(BeanPropertyDefinition definition) {
            JsonAlias aliases = definition.getPrimaryMember().getAnnotation(JsonAlias.class);
            return new Property(
                    Stream.concat(
                                    Stream.of(definition.getName()),
                                    aliases == null ? Stream.empty() : Stream.of(aliases.value()))
                            .toList(),
                    definition.getRawPrimaryType());
        }

        String name() {
            return names.get(0);
        }

        /** Jackson would make something of these, but not the same value. */
        boolean wouldChange(@Nullable Object value) {
            Class<?> boxed = MethodType.methodType(type).wrap().returnType();
            if (value instanceof Number number) {
                return Temporal.class.isAssignableFrom(type)
                        || Date.class.isAssignableFrom(type)
                        || (boxed == Byte.class && differ(number, number.byteValue()))
                        || (boxed == Float.class && differ(number, number.floatValue()))
                        || (boxed == Double.class && !(number instanceof Float) && differ(number, number.doubleValue()))
                        || (boxed == Boolean.class && differ(number, 0) && differ(number, 1));
            }
            return value instanceof String
                    ? Number.class.isAssignableFrom(boxed)
                            || boxed == Boolean.class
                            || type == byte[].class
                            || Date.class.isAssignableFrom(type)
                    : value instanceof Temporal && Date.class.isAssignableFrom(type);
        }

        private static boolean differ(Number one, Number other) {
            return !Double.isFinite(other.doubleValue())
                    || new BigDecimal(one.toString()).compareTo(new BigDecimal(other.toString())) != 0;
        }

        @Nullable
        Object forJackson(@Nullable Object value) {
            if (value instanceof Float && (type == BigDecimal.class || type == Double.class || type == double.class)) {
                return new BigDecimal(value.toString());
            }
            if (type == LocalDate.class
                    && value instanceof LocalDateTime time
                    && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
                return time.toLocalDate().toString();
            }
            return value instanceof Temporal || (value instanceof BigDecimal && type == String.class)
                    ? ValueText.of(value)
                    : value;
        }
    }

    private RowBinder() {}

    /** Camel and its components try a body as many types of their own. */
    static boolean mayBind(Class<?> type) {
        return !PROPERTIES.get(type).isEmpty();
    }

    /** Null if no column matches a property. */
    static <T> @Nullable T bind(Row row, Class<T> type) {
        Map<String, List<String>> columns = row.keySet().stream().collect(Collectors.groupingBy(RowBinder::fold));
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (Property property : PROPERTIES.get(type)) {
            List<String> matches = property.names().stream()
                    .map(name -> row.containsKey(name) ? List.of(name) : columns.get(fold(name)))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(List.of());
            if (matches.size() > 1) {
                throw new SetupException("The columns " + matches + " all match " + property.name() + " of "
                        + type.getName() + ". Choose a column with @JsonProperty.");
            }
            for (String column : matches) {
                if (property.wouldChange(row.get(column))) {
                    throw misfit(property.name(), type);
                }
                values.put(property.name(), property.forJackson(row.get(column)));
            }
        }
        try {
            return values.isEmpty() ? null : JSON.convertValue(values, type);
        } catch (IllegalArgumentException e) {
            // Jackson's message quotes the value.
            String property = e.getCause() instanceof JsonMappingException failure
                            && !failure.getPath().isEmpty()
                    ? failure.getPath().get(0).getFieldName()
                    : null;
            throw property != null
                    ? misfit(property, type)
                    : new SetupException("Cannot make a " + type.getName()
                            + " of a row. It must be a record or a bean, and its constructor must accept the row.");
        }
    }

    private static SetupException misfit(String property, Class<?> type) {
        return new SetupException(
                "The row's value does not fit " + property + " of " + type.getName()
                        + ". Give the property the column's Java type. Do not use a primitive type if the column can be NULL or absent.");
    }

    private static String fold(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
