package io.github.mssqlcdc.testkit;

import java.util.List;

/** Where a {@link CdcDatabase} lives. */
sealed interface Backend extends AutoCloseable permits Backend.Simulated, RealServer {
    String jdbcUrl();

    void awaitCapture();

    /** The batches that keep a session from changing other databases. */
    default List<String> confinement() {
        return List.of();
    }

    @Override
    void close();

    record Simulated(CdcSimulator simulator) implements Backend {
        @Override
        public String jdbcUrl() {
            return simulator.jdbcUrl();
        }

        @Override
        public void awaitCapture() {
            simulator.awaitCapture();
        }

        @Override
        public void close() {
            simulator.close();
        }
    }
}
