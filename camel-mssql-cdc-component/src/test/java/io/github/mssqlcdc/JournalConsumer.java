package io.github.mssqlcdc;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.processor.idempotent.FileIdempotentRepository;

/** A consumer to be killed. It appends each change to a journal, and fails some before and some after doing so. */
final class JournalConsumer {
    private JournalConsumer() {}

    /** Takes the URI, the directory and a seed. */
    public static void main(String[] args) throws Exception {
        Path directory = Path.of(args[1]);
        Random random = new Random(Long.parseLong(args[2]));
        FileOutputStream journal =
                new FileOutputStream(directory.resolve("journal").toFile(), true);
        CamelContext context = new DefaultCamelContext();
        context.disableJMX();
        context.getRegistry()
                .bind(
                        "camelFile",
                        FileIdempotentRepository.fileIdempotentRepository(
                                directory.resolve("keys").toFile()));
        context.getRegistry().bind("keys", new DirectoryRepository(directory.resolve("spelled")));
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from(args[0]).process(exchange -> {
                    int fate = random.nextInt(2000);
                    if ("SNAPSHOT".equals(exchange.getMessage().getHeader(MssqlCdcConstants.OPERATION))) {
                        // So that a kill finds the snapshot unfinished.
                        LockSupport.parkNanos(500_000);
                    }
                    if (fate != 0) {
                        String lines = Received.of(exchange).changes().stream()
                                .map(change -> Line.of(change).toString())
                                .collect(Collectors.joining());
                        journal.write(lines.getBytes(StandardCharsets.UTF_8));
                    }
                    if (fate <= 1) {
                        throw new IllegalStateException("The sink failed");
                    }
                }));
        context.start();
        // Each byte interrupts one of the consumer's threads. It ends with the test's JVM, which holds the other end.
        for (int which = System.in.read(); which >= 0; which = System.in.read()) {
            List<Thread> threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().matches("(?i).*mssql-?cdc.*"))
                    .sorted(Comparator.comparing(Thread::getName))
                    .toList();
            threads.get(which % threads.size()).interrupt();
        }

        System.exit(0);
    }

    record Line(String id, String operation, String table, String key, String row) {
        static Line of(Received event) {
            return new Line(
                    event.id(),
                    event.operation(),
                    event.table(),
                    String.valueOf(event.key()),
                    event.row().toString());
        }

        /** The whole lines of a journal. A kill can tear one, and the next then starts on a line of its own. */
        static List<Line> read(Path journal) throws IOException {
            return Files.readAllLines(journal).stream()
                    .map(line -> line.split("\t"))
                    .filter(parts -> parts.length == 6)
                    .map(parts -> new Line(parts[0], parts[1], parts[2], parts[3], parts[4]))
                    .toList();
        }

        @Override
        public String toString() {
            return "\n" + String.join("\t", id, operation, table, key, row, "end");
        }
    }
}
