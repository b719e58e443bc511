package io.github.mssqlcdc.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.sqlserver.ConnectionSetting.Syntax;
import io.github.mssqlcdc.support.NetworkTimeout;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

/** Reads and writes a JDBC URL, which may hold a password. It refuses what the driver would ignore or misread. */
public final class ServerUrl {
    public static final String HOST = "serverName";
    public static final String INSTANCE = "instanceName";
    public static final String PORT = "portNumber";

    private static final String PREFIX = "jdbc:sqlserver://";
    private static final String EXAMPLE = PREFIX + "host:1433;databaseName=shop";

    /** The names of the properties that the driver takes from a URL. */
    public static final List<String> PROPERTIES =
            readByDriver(PREFIX).map(property -> property.name).toList();

    // The consumer does its own retries, and must notice when its connection is a new one. A packet may have 16,383
    // bytes at most under TLS.
    private static final Map<String, String> DEFAULTS = Map.of(
            "applicationName", "camel-mssql-cdc",
            "connectRetryCount", "0",
            "loginTimeout", "30",
            "packetSize", "16000",
            "socketTimeout", String.valueOf(NetworkTimeout.MILLIS));

    private static final Pattern SECRET = Pattern.compile("(?i).*(password|secret|token|key)");
    private static final Pattern ADDRESS = Pattern.compile("([^\\\\:]*)(?:\\\\([^:]*))?(?::(.*))?", Pattern.DOTALL);
    private static final Pattern HOST_NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}._-]*");
    private static final Pattern IPV6 = Pattern.compile("\\[?\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*(%[\\w.-]+)?]?");
    private static final Pattern INSTANCE_NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}_$#&.-]*");

    private ServerUrl() {}

    /** Connects as the URL says. A few settings get other defaults than the driver's; none of them touches TLS. */
    public static DataSource dataSource(String jdbcUrl, @Nullable String username, @Nullable String password) {
        Map<String, String> properties = new HashMap<>(DEFAULTS);
        properties.putAll(parse("jdbcUrl", jdbcUrl));
        // The URL is logged at DEBUG, by Spring here and by the driver's own DataSource, so the secrets travel beside
        // it.
        Properties secrets = new Properties();
        List.copyOf(properties.keySet()).stream()
                .filter(SECRET.asMatchPredicate())
                .forEach(name -> secrets.setProperty(name, properties.remove(name)));
        SimpleDriverDataSource dataSource =
                new SimpleDriverDataSource(new SQLServerDriver(), format(properties), secrets);
        dataSource.setUsername(username);
        dataSource.setPassword(password);
        return dataSource;
    }

    /**
     * The URL's host and settings, by the driver's names. Of two settings with one name the later counts, as it does
     * for the driver.
     *
     * @param option what the messages call the URL
     */
    public static Map<String, String> parse(String option, String jdbcUrl) {
        ConnectionSetting.checkLength(option, jdbcUrl);
        String url = jdbcUrl.strip();
        if (!url.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
            throw new SetupException(option + " must look like " + EXAMPLE);
        }
        String address = url.substring(PREFIX.length()).split(";", 2)[0];
        Map<String, String> properties = parseAddress(option, address.strip());
        String settings = url.substring(PREFIX.length() + address.length());
        for (ConnectionSetting setting : ConnectionSetting.split(option, settings, Syntax.BRACES)) {
            properties.put(propertyOf(option, setting), setting.value());
        }
        checkServer(option, properties);
        return properties;
    }

    private static Map<String, String> parseAddress(String option, String address) {
        if (address.contains("@")) {
            throw new SetupException(option + " has a login before the host, which the JDBC driver does not take."
                    + " Give the login and the password separately, or as the settings user and password.");
        }
        if (address.contains("?") || address.contains("/") || address.contains("=")) {
            throw new SetupException(option + " must give its settings after semicolons, as in " + EXAMPLE);
        }
        if (address.matches("(?is)tcp:\\D.*|tcp:\\d+\\..*")) {
            throw new SetupException(option + " has tcp: before the host. Leave it out, as in " + EXAMPLE);
        }
        if (address.startsWith("[") || IPV6.matcher(address).matches()) {
            throw new SetupException(option + " must give an IPv6 address as a setting, as in " + PREFIX
                    + ";serverName=::1;portNumber=1433");
        }
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches() || address.matches("(?s).*:.*\\\\.*")) {
            throw new SetupException(option + " must give the instance before the port: host\\instance:1433");
        }
        Map<String, String> properties = new HashMap<>();
        List<String> names = List.of(HOST, INSTANCE, PORT);
        for (int i = 0; i < names.size(); i++) {
            String part = parts.group(i + 1);
            if (part != null && !part.isBlank()) {
                properties.put(names.get(i), part.strip());
            }
        }
        return properties;
    }

    /** The driver repeats a wrong host or port in its error, and in a broken text either may be a password. */
    public static void checkServer(String option, Map<String, String> properties) {
        String[] server = properties.getOrDefault(HOST, "").split("\\\\", 2);
        String instance = server.length > 1 ? server[1] : properties.getOrDefault(INSTANCE, "");
        if ((server[0] + instance).matches(".*,\\s*\\d+")) {
            throw new SetupException(option + " must give the port after a colon, not a comma, as in " + EXAMPLE);
        }
        if (!HOST_NAME.matcher(server[0]).matches() && !IPV6.matcher(server[0]).matches()) {
            throw new SetupException(
                    option + " has a host that is not a name or an IP address. For this machine, write localhost.");
        }
        if (!INSTANCE_NAME.matcher(instance).matches()) {
            throw new SetupException(option + " has an instance name that is not valid. Write host\\instance.");
        }
        checkPort(option, properties.getOrDefault(PORT, "1433"));
        if (properties.containsKey("serverCertificate") && !"strict".equalsIgnoreCase(properties.get("encrypt"))) {
            throw new SetupException(
                    option
                            + " has serverCertificate, which the JDBC driver checks only with encrypt=strict. Set encrypt=strict, or put the certificate into a trustStore.");
        }
    }

    public static void checkPort(String option, String port) {
        if (!port.matches("\\d{1,5}") || Integer.parseInt(port) < 1 || Integer.parseInt(port) > 65535) {
            throw new SetupException(option + " has a port that is not a number from 1 to 65535.");
        }
    }

    /** The driver's property with this name, if letter case, spaces and underscores do not count. */
    public static Optional<String> findProperty(String keyword) {
        String folded = ConnectionSetting.fold(keyword);
        return PROPERTIES.stream().filter(folded::equalsIgnoreCase).findFirst();
    }

    private static String propertyOf(String option, ConnectionSetting setting) {
        String keyword = setting.keyword();
        Optional<String> property = findProperty(keyword);
        if (property.filter(keyword::equalsIgnoreCase).isPresent()) {
            return property.get();
        }
        String meant = property.isPresent()
                ? property.get()
                : ForeignKeyword.find(keyword)
                        .orElseThrow(() -> setting.unknown(option, PROPERTIES, Syntax.BRACES))
                        .property();
        // The driver does not list its synonyms, and they differ between its versions. So it is asked.
        return readByDriver(PREFIX + ";" + keyword + "=probe")
                .filter(read -> "probe".equals(read.value))
                .map(read -> read.name)
                .findFirst()
                .orElseThrow(() -> setting.ignoredByDriver(option, meant));
    }

    private static Stream<DriverPropertyInfo> readByDriver(String url) {
        try {
            return Stream.of(new SQLServerDriver().getPropertyInfo(url, new Properties()));
        } catch (SQLException e) {
            throw new IllegalStateException("The JDBC driver does not list its properties.", e);
        }
    }

    /** The URL that gives the driver these properties. */
    public static String format(Map<String, String> properties) {
        Map<String, String> settings = new TreeMap<>(properties);
        StringBuilder url = new StringBuilder(PREFIX);
        String host = settings.getOrDefault(HOST, "");
        if (!host.isEmpty() && HOST_NAME.matcher(host).matches()) {
            url.append(settings.remove(HOST));
            if (settings.containsKey(PORT)) {
                url.append(':').append(settings.remove(PORT));
            }
        }
        settings.forEach((name, value) -> url.append(';')
                .append(name)
                .append('=')
                .append(value.matches("[\\w.-]*") ? value : "{" + value.replace("}", "}}") + "}"));
        return url.toString();
    }
}
