package io.github.mssqlcdc.kafka;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** One real Kafka node in this JVM, on the loopback address. */
final class LocalBroker implements AutoCloseable {
    private final Properties settings = new Properties();
    private final String address = freeAddress();
    private KafkaRaftServer server;

    LocalBroker(Path directory) throws IOException {
        String controller = freeAddress();
        settings.putAll(Map.of(
                "process.roles", "broker,controller",
                "node.id", "1",
                "listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller,
                "controller.listener.names", "CONTROLLER",
                "controller.quorum.voters", "1@" + controller,
                "log.dirs", directory.resolve("log").toString(),
                "num.partitions", "3",
                "offsets.topic.replication.factor", "1"));
        Path file = directory.resolve("server.properties");
        try (Writer out = Files.newBufferedWriter(file)) {
            settings.store(out, null);
        }
        StorageTool.execute(
                new String[] {"format", "--config", file.toString(), "--cluster-id=" + Uuid.randomUuid()},
                new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        server = startServer();
    }

    private static String freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "localhost:" + socket.getLocalPort();
        }
    }

    private KafkaRaftServer startServer() {
        KafkaRaftServer started = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        started.startup();
        return started;
    }

    String address() {
        return address;
    }

    /** After {@link #close()}, with the same address and data. */
    void startAgain() {
        server = startServer();
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
