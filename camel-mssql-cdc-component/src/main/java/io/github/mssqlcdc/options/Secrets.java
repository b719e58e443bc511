package io.github.mssqlcdc.options;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Keeps passwords out of what Camel prints. Camel masks options by their names, and so misses a password inside a URL. */
public final class Secrets {
    static final String MASK = "xxxxxx";

    private static final Pattern SECRET = Pattern.compile("(?i)pass|pwd|secret|token|@");

    private static final Pattern ADDRESS = Pattern.compile("(?i)\\s*(jdbc:sqlserver://[\\w.:\\\\\\[\\]-]*)(?:;|$)");
    private static final Pattern DATABASE = Pattern.compile("(?i);\\s*database(?:Name)?\\s*=[\\w -]*");

    private Secrets() {}

    public static boolean anyIn(Map<String, Object> parameters) {
        return parameters.entrySet().stream().anyMatch(Secrets::isSecret);
    }

    private static boolean isSecret(Map.Entry<String, Object> parameter) {
        return isSecretName(parameter.getKey()) || isSecretUrl(parameter.getValue());
    }

    private static boolean isSecretName(String name) {
        return SECRET.matcher(name).find();
    }

    private static boolean isSecretUrl(@Nullable Object value) {
        String text = String.valueOf(value);
        return (text.contains("=") || text.contains("//"))
                && SECRET.matcher(text).find();
    }

    /** Whether an unknown option may be the rest of a password, cut off at an ampersand because RAW did not guard it. */
    public static boolean mayBeCut(String uri, Map<String, Object> parameters) {
        return parameters.entrySet().stream()
                .anyMatch(entry -> isSecret(entry) && !uri.contains(entry.getKey() + "=RAW"));
    }

    /** The URI that the endpoint goes by in logs, errors, health and JMX. */
    public static String maskedUri(String uri, Map<String, Object> parameters, Set<String> options) {
        StringJoiner masked = new StringJoiner("&", uri.split("\\?", 2)[0] + "?", "");
        new TreeMap<>(parameters).forEach((name, value) -> {
            if (options.contains(name)) {
                String text =
                        isSecretName(name) ? MASK : isSecretUrl(value) ? maskedUrl(value.toString()) : value.toString();
                masked.add(name + "=" + URLEncoder.encode(text, StandardCharsets.UTF_8));
            }
        });
        return masked.toString();
    }

    /** Keeps only what is known to be harmless: where a badly quoted password ends, nobody can tell. */
    private static String maskedUrl(String url) {
        Matcher address = ADDRESS.matcher(url);
        Matcher database = DATABASE.matcher(url);
        return address.lookingAt() ? address.group(1) + (database.find() ? database.group() : "") + ";" + MASK : MASK;
    }

    /** Has Camel Main's start-up summary mask a URL that holds a password, and each property that it came from. */
    public static void maskInSummary(CamelContext context, @Nullable String url) {
        if (url == null || !isSecretUrl(url)) {
            return;
        }
        Set<String> keys = new LinkedHashSet<>(List.of("jdbcurl"));
        Properties properties = context.getPropertiesComponent().loadProperties();
        for (String key : properties.stringPropertyNames()) {
            String value = properties.getProperty(key);
            if (isSecretUrl(value) && (url.contains(value) || value.contains(url))) {
                keys.add(key.replace("-", ""));
            }
        }
        try {
            String earlier = context.getCamelContextExtension().getAdditionalSensitiveKeywords();
            if (earlier != null) {
                keys.addAll(Arrays.asList(earlier.split(",")));
            }
            context.getCamelContextExtension().setAdditionalSensitiveKeywords(String.join(",", keys));
        } catch (NoSuchMethodError olderCamel) {
            LoggerFactory.getLogger(Secrets.class)
                    .warn("This Camel version cannot mask a password inside"
                            + " jdbcUrl in Camel Main's start-up summary. Move the password to the password option.");
        }
    }
}
