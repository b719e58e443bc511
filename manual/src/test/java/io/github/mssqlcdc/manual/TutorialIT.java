package io.github.mssqlcdc.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.commonmark.node.Document;
import org.commonmark.node.FencedCodeBlock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows docs/tutorial.md as a reader would. Each sh block is typed into bash, and must print the text block that follows it, or else
 * nothing. The first sh block has a terminal of its own, and keeps running. A yaml or java block is saved under the name in its first line.
 * Blocks inside quotations are for a real server, and are left out.
 */
@Tag("slow")
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The tutorial's commands are for bash")
class TutorialIT {
    private static final String TIME = "\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(Z|[+-]\\d\\d:\\d\\d)";

    /** What differs from run to run is not compared: a line of progress, a time, a port and an LSN. */
    private static final Pattern VARIES = Pattern.compile(
            "(?m)^" + TIME + " (?!Warning).*\n|" + TIME + "|(?<=localhost:|127\\.0\\.0\\.1:)\\d+|\\b[0-9a-f]{20}\\b");

    private static final String END = "The block has ended with exit code ";

    @TempDir
    Path folder;

    @TempDir
    Path tools;

    private final List<Process> terminals = new ArrayList<>();

    private record Step(String commands, String output) {}

    @BeforeEach
    void offerTheScripts() throws IOException {
        for (String script : List.of("demo", "mssql-cdc")) {
            install(folder.resolve(script), "exec '%s' \"$@\"".formatted(Page.ROOT.resolve(script)));
        }
        // The scripts build what is out of date. A second build must not change the jars under the build that runs this
        // test.
        install(tools.resolve("mvn"), "echo 'The jars are out of date. Run this test with mvn verify.'; exit 1");
        install(
                tools.resolve("java"),
                "exec '%s/bin/java' -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \"$@\""
                        .formatted(System.getProperty("java.home")));
    }

    private void install(Path program, String script) throws IOException {
        Files.writeString(program, "#!/bin/sh\n" + script + "\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
    }

    @AfterEach
    void closeTheTerminals() throws InterruptedException {
        for (Process terminal : terminals) {
            terminal.descendants().forEach(ProcessHandle::destroy);
            terminal.destroy();
            terminal.waitFor();
        }
    }

    @Test
    @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void everyCommandPrintsWhatThePageShows() throws Exception {
        List<Step> steps = readThePage();
        assertThat(steps).hasSizeGreaterThan(10);

        Process shop = leaveRunning(steps.get(0));
        Process bash = open(terminal("bash"));
        for (Step step : steps.subList(1, steps.size())) {
            compare(step, type(step.commands(), bash));
        }
        shop.destroy();
        shop.waitFor();

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("demo", "mssql-cdc");
    }

    /** Saves the page's files, and returns its commands. */
    private List<Step> readThePage() throws IOException {
        List<Step> steps = new ArrayList<>();
        for (FencedCodeBlock block : Page.of("docs/tutorial.md").find(FencedCodeBlock.class)) {
            if (!(block.getParent() instanceof Document)) {
                continue;
            }
            String text = block.getLiteral();
            switch (block.getInfo()) {
                case "sh" -> steps.add(new Step(text, ""));
                case "text" -> {
                    Step last = steps.remove(steps.size() - 1);
                    steps.add(new Step(last.commands(), last.output() + text));
                }
                case "yaml", "java" -> Files.writeString(folder.resolve(text.split("\\s+", 3)[1]), text);
                default -> throw new AssertionError("This test cannot follow the block:\n" + text);
            }
        }
        return steps;
    }

    private Process leaveRunning(Step step) throws IOException {
        Path screen = tools.resolve("screen");
        Process process = open(terminal("bash", "-c", "exec " + step.commands()).redirectOutput(screen.toFile()));
        long lines = step.output().lines().count();
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !process.isAlive() || Files.readString(screen).split("\n", -1).length > lines);
        compare(step, Files.readString(screen));
        return process;
    }

    private ProcessBuilder terminal(String... command) {
        ProcessBuilder terminal =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        terminal.environment().clear();
        terminal.environment().put("PATH", tools + ":" + System.getenv("PATH"));
        return terminal;
    }

    private Process open(ProcessBuilder terminal) throws IOException {
        Process process = terminal.start();
        terminals.add(process);
        return process;
    }

    /** Returns what the commands have printed, on both streams. The last command must succeed. */
    private static String type(String commands, Process bash) throws IOException {
        Writer keyboard = bash.outputWriter(StandardCharsets.UTF_8);
        keyboard.append("{\n" + commands + "} </dev/null; echo \"" + END + "$?\"\n")
                .flush();
        BufferedReader screen = bash.inputReader(StandardCharsets.UTF_8);
        StringBuilder output = new StringBuilder();
        String line = screen.readLine();
        for (; line != null && !line.contains(END); line = screen.readLine()) {
            output.append(line).append('\n');
        }
        assertThat(line).as("%s%s", commands, output).isEqualTo(END + 0);
        return output.toString();
    }

    private static void compare(Step step, String printed) {
        assertThat(VARIES.matcher(printed).replaceAll(""))
                .as("%s%s", step.commands(), printed)
                .isEqualTo(VARIES.matcher(step.output()).replaceAll(""));
    }
}
