package io.github.mssqlcdc.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The command line.
 *
 * @param changes the size of the main backlog, from which the other sizes follow
 */
record Options(Set<String> only, int runs, int changes, List<String> jvmFlags, String url, Path output) {
    static final List<String> NAMES = List.of(
            "drain",
            "bare",
            "ours",
            "debezium-defaults",
            "debezium-tuned",
            "json",
            "repository",
            "headers-ours",
            "headers-debezium-defaults",
            "headers-debezium-tuned",
            "far-ours",
            "far-debezium-defaults",
            "far-debezium-tuned",
            "snapshot-ours",
            "snapshot-debezium-defaults",
            "snapshot-debezium-tuned",
            "ranges-1",
            "ranges-4",
            "wide",
            "tables20",
            "tables-few",
            "tables-many",
            "tracking-small",
            "tracking-large",
            "backlog-small",
            "backlog-large",
            "replica-ours",
            "replica-debezium",
            "replica-history",
            "replica-large",
            "lanes-1",
            "lanes-32",
            "latency",
            "poll200",
            "idle");
    static final String USAGE = """
            Usage: benchmarks/run [options]
              --only NAMES   a comma-separated list; "snapshot" stands for every "snapshot-...". The names:
                             %s
              --runs N       measured runs of each client, of which the median counts (3)
              --changes N    the main backlog and the snapshot; other sizes scale with it (1000000)
              --jvm FLAG     a flag for the clients' JVMs, with absolute paths; may be repeated
              --url URL      a sysadmin's JDBC URL of a real server, on which databases are made and dropped. Untried.
              --output DIR   where results.json and chart.svg go (benchmarks/target)
              --no-build     skips the Maven build
            """.formatted(String.join(" ", NAMES));

    static Options parse(List<String> arguments) {
        Set<String> only = Set.copyOf(NAMES);
        int runs = 3;
        int changes = 1_000_000;
        List<String> jvmFlags = new ArrayList<>();
        String url = "";
        Path output = Path.of("target");
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String option = rest.next();
            switch (option) {
                case "--only" -> only = named(value(option, rest));
                case "--runs" -> runs = number(option, value(option, rest), 1);
                case "--changes" -> changes = number(option, value(option, rest), 1000);
                case "--jvm" -> jvmFlags.add(value(option, rest));
                case "--url" -> url = value(option, rest);
                case "--output" -> output = Path.of(value(option, rest));
                case "--no-build" -> {}
                default -> throw new IllegalArgumentException("Unknown option " + option);
            }
        }
        return new Options(only, runs, changes, jvmFlags, url, output);
    }

    boolean wants(String... anyOf) {
        return Stream.of(anyOf).anyMatch(given -> only.stream().anyMatch(name -> stands(given, name)));
    }

    private static boolean stands(String given, String name) {
        return name.equals(given) || name.startsWith(given + "-");
    }

    private static Set<String> named(String list) {
        Set<String> names = new HashSet<>();
        for (String given : list.split(",", -1)) {
            List<String> matches =
                    NAMES.stream().filter(name -> stands(given, name)).toList();
            if (matches.isEmpty()) {
                throw new IllegalArgumentException("Nothing is named '" + given + "'");
            }
            names.addAll(matches);
        }
        // Its rate sets the bandwidth of each connection.
        if (names.stream().anyMatch(name -> stands("ranges", name))) {
            names.add("snapshot-ours");
        }
        return names;
    }

    private static String value(String option, Iterator<String> rest) {
        if (!rest.hasNext()) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        return rest.next();
    }

    private static int number(String option, String text, int least) {
        if (!text.matches("\\d{1,8}") || Integer.parseInt(text) < least) {
            throw new IllegalArgumentException(option + " needs a number from " + least + " to 99999999, not " + text);
        }
        return Integer.parseInt(text);
    }
}
