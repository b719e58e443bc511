package io.github.mssqlcdc.cli.address;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.sqlserver.ConnectionSetting;
import io.github.mssqlcdc.sqlserver.ConnectionSetting.Syntax;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;

/** Translates the settings of a PostgreSQL URL into the JDBC driver's properties. */
final class PostgresSettings {
    private static final List<String> PROPERTIES = driverProperties();

    // Most of libpq's keywords differ from the driver's only in letter case and underscores. These differ in more.
    private static final Map<String, String> RENAMED = Map.of(
            "host", "PGHOST",
            "port", "PGPORT",
            "dbname", "PGDBNAME",
            "keepalives", "tcpKeepAlive",
            "krbsrvname", "kerberosServerName",
            "target_session_attrs", "targetServerType",
            "schema", "currentSchema");

    // The last three are for Prisma's pool.
    private static final Set<String> IGNORED = Set.of(
            "fallback_application_name",
            "client_encoding",
            "keepalives_idle",
            "keepalives_interval",
            "keepalives_count",
            "tcp_user_timeout",
            "sslcompression",
            "sslsni",
            "connection_limit",
            "pool_timeout",
            "pgbouncer");

    // To ignore these would change the server or the password, or weaken TLS.
    private static final Set<String> UNSUPPORTED = Set.of(
            "hostaddr",
            "passfile",
            "requirepeer",
            "requiressl",
            "sslcrl",
            "sslcrldir",
            "ssl_min_protocol_version",
            "ssl_max_protocol_version");

    private PostgresSettings() {}

    private static List<String> driverProperties() {
        String url = "jdbc:postgresql://";
        try {
            return Stream.of(DriverManager.getDriver(url).getPropertyInfo(url, new Properties()))
                    .map(property -> property.name)
                    .toList();
        } catch (SQLException e) {
            throw new IllegalStateException("PostgreSQL's JDBC driver does not list its properties.", e);
        }
    }

    /** @param jdbc whether the URL is the JDBC driver's, and not libpq's */
    static Map<String, String> parse(String option, String query, boolean jdbc) {
        Map<String, String> properties = new HashMap<>();
        // The driver takes "ssl" without a value.
        String pairs = query.replaceAll("(?<=^|&)ssl(?=&|$)", "ssl=true");
        for (ConnectionSetting setting : ConnectionSetting.split(option, pairs, Syntax.QUERY)) {
            String keyword = setting.keyword().toLowerCase(Locale.ROOT);
            if (UNSUPPORTED.contains(keyword)) {
                throw new SetupException(option + " has the keyword " + keyword + ", which the JDBC driver lacks.");
            }
            String folded = ConnectionSetting.fold(RENAMED.getOrDefault(keyword, keyword));
            String property = IGNORED.contains(keyword)
                    ? null
                    : PROPERTIES.stream()
                            .filter(folded::equalsIgnoreCase)
                            .findFirst()
                            .orElseThrow(() -> setting.unknown(option, jdbc ? PROPERTIES : known(), Syntax.QUERY));
            // Letter case counts for the driver, except in these three.
            if (jdbc && !setting.keyword().equals(property) && !keyword.matches("host|port|dbname")) {
                throw setting.ignoredByDriver(option, property);
            }
            if (property != null) {
                properties.put(property, translate(property, UrlParts.decode(option, setting.value(), jdbc)));
            }
        }
        if (!jdbc) {
            keepLibpqsTls(properties);
        }
        // The driver takes any other value for false.
        if (!properties.getOrDefault("ssl", "").matches("(?i)|true|false")) {
            throw new SetupException("In " + option + ", ssl must be true or false. For other TLS modes, use sslmode.");
        }
        return properties;
    }

    private static List<String> known() {
        return Stream.of(RENAMED.keySet(), IGNORED, PROPERTIES)
                .flatMap(names -> names.stream().sorted())
                .toList();
    }

    private static String translate(String property, String value) {
        return switch (property + "=" + value) {
            case "tcpKeepAlive=1", "loadBalanceHosts=random" -> "true";
            case "tcpKeepAlive=0", "loadBalanceHosts=disable" -> "false";
            case "targetServerType=read-write" -> "primary";
            case "targetServerType=read-only", "targetServerType=standby" -> "secondary";
            case "targetServerType=prefer-standby" -> "preferSecondary";
            default -> value;
        };
    }

    /** Where libpq and the driver read the same words differently. */
    private static void keepLibpqsTls(Map<String, String> properties) {
        if (properties.remove("sslrootcert", "system")) {
            properties.put("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
            properties.put("sslmode", "verify-full");
        }
        // Given a root certificate, libpq checks the server's certificate under "require" too. The driver does not.
        if (properties.containsKey("sslrootcert") && "require".equalsIgnoreCase(properties.get("sslmode"))) {
            properties.put("sslmode", "verify-ca");
        }
    }
}
