package io.github.mssqlcdc.sqlserver.cdc;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** SQL Server names time zones as Windows does, also on Linux. */
final class WindowsZones {
    private static final Map<String, String> IANA = load();

    private WindowsZones() {}

    /** The zone of a Windows id, or of its English display name. */
    static Optional<ZoneId> find(String name) {
        return Optional.ofNullable(IANA.get(withoutOffset(name))).map(ZoneId::of);
    }

    /** A display name starts with its offset, which changes with the law. */
    private static String withoutOffset(String name) {
        return name.strip().replaceFirst("^\\((UTC|GMT)[^)]*\\) *", "");
    }

    private static Map<String, String> load() {
        Map<String, String> zones = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        try (InputStream table = Objects.requireNonNull(WindowsZones.class.getResourceAsStream("windows-zones.tsv"))) {
            new String(table.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split("\t", -1))
                    .forEach(zone ->
                            Stream.of(zone[1], zone[2]).forEach(name -> zones.put(withoutOffset(name), zone[0])));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return zones;
    }
}
