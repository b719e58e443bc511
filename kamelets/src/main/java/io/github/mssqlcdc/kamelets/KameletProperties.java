package io.github.mssqlcdc.kamelets;

import io.github.mssqlcdc.support.DidYouMean;
import io.github.mssqlcdc.support.Texts;
import java.lang.reflect.Field;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.component.kamelet.Kamelet;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteTemplateParameterDefinition;
import org.apache.camel.util.StringHelper;
import org.jspecify.annotations.Nullable;

/**
 * The properties of one use of a Kamelet. Left to itself, Camel would ignore a mistyped one, and fill one that is left out from an
 * environment variable or a global property of the same name.
 */
public final class KameletProperties implements CamelContextAware {
    /** What Camel and Camel K add to the user's properties. */
    private static final Set<String> CAMELS_OWN = Stream.concat(
                    Stream.of("kameletVersion", "kameletNamespace"),
                    Stream.of(Kamelet.class.getFields())
                            .filter(field -> field.getType() == String.class)
                            .map(KameletProperties::constant))
            .collect(Collectors.toSet());

    private final Map<String, String> values = new HashMap<>();
    private String routeId = "";
    private @Nullable CamelContext context;

    /** Names the route that Camel builds from the Kamelet. */
    public void setRouteId(String routeId) {
        this.routeId = routeId;
    }

    private static String constant(Field field) {
        try {
            return String.valueOf(field.get(null));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** {@return the map that the Kamelet's template fills} */
    public Map<String, String> getOptions() {
        return values;
    }

    /** Those that were given, or have a default. Throws if one that was given is not declared. */
    Options read() {
        ModelCamelContext model = (ModelCamelContext) getCamelContext();
        Map<String, Object> given = model.getRouteDefinition(routeId).getTemplateParameters();
        String kamelet = String.valueOf(given.get(Kamelet.PARAM_TEMPLATE_ID));
        List<String> declared = model.getRouteTemplateDefinition(kamelet).getTemplateParameters().stream()
                .map(RouteTemplateParameterDefinition::getName)
                .toList();
        Set<String> elsewhere = fromElsewhere(kamelet, declared);
        // Camel adds each name a second time, with dashes. The user's own spelling comes first.
        for (String name : given.keySet().stream()
                .sorted(Comparator.comparing(String::length))
                .toList()) {
            String camelCase = StringHelper.dashToCamelCase(name);
            if (!CAMELS_OWN.contains(camelCase)
                    && !declared.contains(camelCase)
                    && !elsewhere.contains(letters(name))) {
                throw new IllegalArgumentException(unknown(kamelet, name, declared, given));
            }
        }
        Map<String, String> own = new HashMap<>(values);
        own.keySet().retainAll(given.keySet());
        return new Options(own);
    }

    /** Camel also hands on the properties for each use of the Kamelet by its id, and the CAMEL_KAMELET_ variables by their own names. */
    private Set<String> fromElsewhere(String kamelet, List<String> declared) {
        Set<String> spellings =
                declared.stream().map(KameletProperties::letters).collect(Collectors.toSet());
        Map<String, Object> properties = new HashMap<>();
        Kamelet.extractKameletProperties(getCamelContext(), properties, kamelet);
        Stream<String> byId = properties.keySet().stream()
                .filter(name -> declared.contains(StringHelper.dashToCamelCase(name.substring(name.indexOf('.') + 1))))
                .map(KameletProperties::letters)
                .filter(name -> !spellings.contains(name));
        String prefix = letters("CAMEL_KAMELET_" + kamelet);
        Stream<String> variables = System.getenv().keySet().stream()
                .map(KameletProperties::letters)
                .filter(name -> name.startsWith(prefix) && spellings.stream().anyMatch(name::endsWith))
                .map(name -> name.substring(prefix.length()))
                .flatMap(name -> Stream.of(name, name.replaceFirst("^" + letters(routeId), "")));
        return Stream.concat(byId, variables).collect(Collectors.toSet());
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    private static String unknown(String kamelet, String name, List<String> declared, Map<String, Object> given) {
        boolean mayBeCut = given.entrySet().stream()
                .anyMatch(other -> other.getKey().matches("(?i).*(password|token|secret|url)")
                        && !String.valueOf(other.getValue()).startsWith("RAW"));
        String typed = kamelet + " has no property " + Texts.abbreviate(name) + ". ";
        return DidYouMean.nearest(name, declared, 2)
                .or(() -> DidYouMean.nearest(name.substring(name.indexOf('.') + 1), declared, 2))
                .map(meant -> typed + "Did you mean " + meant + "?")
                .orElse(
                        mayBeCut
                                ? kamelet
                                        + " has got a property that it does not know. The property is not shown, because it may be the rest of a secret. If a secret contains an &, write the secret as RAW(env:NAME). The Kamelet's properties are "
                                        + declared + "."
                                : typed + "The Kamelet's properties are " + declared + ".");
    }

    @Override
    public CamelContext getCamelContext() {
        return Objects.requireNonNull(context);
    }

    @Override
    public void setCamelContext(CamelContext context) {
        this.context = context;
    }
}
