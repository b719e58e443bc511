package io.github.mssqlcdc.kamelets;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/** Appends changes to one JSON Lines file per database, table and day. */
public final class FileSink implements Processor {
    private final Path directory;

    /** Reads the property directory. */
    public FileSink(KameletProperties properties) {
        directory = Path.of(properties.read().text("directory")).toAbsolutePath();
    }

    @Override
    public void process(Exchange exchange) throws IOException {
        Map<Path, StringBuilder> lines = new LinkedHashMap<>();
        for (Envelope change : exchange.getMessage().getBody(Envelopes.class).changes()) {
            lines.computeIfAbsent(FileNames.of(directory, change), file -> new StringBuilder())
                    .append(change.json())
                    .append('\n');
        }
        for (Map.Entry<Path, StringBuilder> file : lines.entrySet()) {
            LineFile.append(file.getKey(), file.getValue().toString());
        }
    }
}
