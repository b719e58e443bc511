package io.github.mssqlcdc.sqlserver.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowsZonesTest {
    @Test
    void everyZoneOfTheTableIsOneThatJavaKnows() throws IOException {
        List<String> lines =
                Files.readAllLines(Path.of("src/main/resources/io/github/mssqlcdc/sqlserver/cdc/windows-zones.tsv"));

        assertThat(lines.stream().filter(line -> !line.startsWith("#")).map(line -> line.split("\t")))
                .hasSizeGreaterThan(130)
                .allSatisfy(zone -> {
                    assertThat(WindowsZones.find(zone[1])).contains(ZoneId.of(zone[0]));
                    assertThat(WindowsZones.find(zone[2])).contains(ZoneId.of(zone[0]));
                });
    }
}
