package io.github.mssqlcdc.camelk;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/** Runs an integration in a Camel Quarkus process. Of the Secret, it sees only what its environment trait names. */
record Pod(Process process) implements AutoCloseable {
    /** @param volume the directory that stands for every mount path */
    static Pod start(String pipe, Map<String, String> secret, Path volume, ProcessBuilder.Redirect log)
            throws IOException {
        Integration integration = new Integration(Integration.manifest(pipe));
        Path config = Files.createDirectories(Path.of("target", "pods", pipe));
        Files.writeString(config.resolve("routes.yaml"), integration.routes());
        Properties properties = integration.properties;
        integration.mountPaths.forEach(path ->
                properties.replaceAll((name, value) -> value.toString().startsWith(path + "/")
                        ? volume.toAbsolutePath() + value.toString().substring(path.length())
                        : value));
        properties.setProperty("camel.main.routes-include-pattern", "file:" + config.resolve("routes.yaml"));
        try (Writer out = Files.newBufferedWriter(config.resolve("application.properties"))) {
            properties.store(out, null);
        }
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dquarkus.config.locations=" + config.resolve("application.properties"),
                        "-jar",
                        "target/quarkus-app/quarkus-run.jar")
                .redirectErrorStream(true)
                .redirectOutput(log);
        builder.environment().keySet().removeAll(Integration.secret().keySet());
        integration.variables.forEach((variable, key) ->
                builder.environment().put(variable, Objects.requireNonNull(secret.get(key), () -> "Set " + key)));
        return new Pod(builder.start());
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 20, TimeUnit.SECONDS).join();
        process.destroyForcibly();
    }
}
