package io.github.mssqlcdc.engine;

import java.util.concurrent.atomic.AtomicInteger;

/** Whether new deliveries may start. Any thread may ask and change it. */
final class RunState {
    private final AtomicInteger commands = new AtomicInteger();
    private volatile boolean paused;
    private volatile boolean closed;

    boolean isRunning() {
        return !paused && !closed && commands.get() == 0;
    }

    boolean isOpen() {
        return !closed;
    }

    void setPaused(boolean paused) {
        this.paused = paused;
    }

    void beginCommand() {
        commands.incrementAndGet();
    }

    void endCommand() {
        commands.decrementAndGet();
    }

    void close() {
        closed = true;
    }

    boolean hasCommand() {
        return commands.get() > 0;
    }
}
