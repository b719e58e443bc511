package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.Control;
import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.Operation;
import io.github.mssqlcdc.monitor.CheckpointSummary;
import io.github.mssqlcdc.route.Delivery;
import io.github.mssqlcdc.support.Clock;
import io.github.mssqlcdc.support.Throttle;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.Exchange;

/** Shows how far a replication is: on a terminal in one line that is redrawn, and otherwise in a line now and then. */
final class ReplicaProgress {
    private static final int BAR = 20;
    private static final String CLEAR_LINE = "\r\u001b[K";

    private final Terminal terminal;
    private final Throttle lines = new Throttle(Clock.SYSTEM, Duration.ofSeconds(5));
    private final AtomicLong copied = new AtomicLong();
    private final AtomicLong changes = new AtomicLong();
    private String shown = "";

    ReplicaProgress(Terminal terminal) {
        this.terminal = terminal;
    }

    void count(Exchange exchange) {
        for (Change change : Objects.requireNonNull(Delivery.of(exchange)).changes()) {
            Operation operation = change.row().operation();
            if (!operation.isMarker()) {
                (operation == Operation.SNAPSHOT ? copied : changes).incrementAndGet();
            }
        }
    }

    void show(Control control) {
        CheckpointSummary checkpoint = control.checkpoint();
        if (checkpoint == null) {
            return;
        }
        String line = checkpoint.pendingSnapshots().isEmpty()
                ? String.format(Locale.ROOT, "Streaming: %,d changes", changes.get())
                : bar(checkpoint, control.getSnapshotProgress());
        if (terminal.console() != null) {
            terminal.err().append(CLEAR_LINE).append(Terminal.escape(line)).flush();
        } else if (!line.equals(shown) && lines.tryAcquire()) {
            shown = line;
            terminal.tell(line);
        }
    }

    private static String bar(CheckpointSummary checkpoint, double share) {
        int all = checkpoint.tables().size();
        int full = (int) (share * BAR);
        return String.format(
                Locale.ROOT,
                "Copying table %d of %d [%s%s] %3d%%, %,d rows",
                all - checkpoint.pendingSnapshots().size() + 1,
                all,
                "#".repeat(full),
                "-".repeat(BAR - full),
                (int) (share * 100),
                checkpoint.snapshotRows());
    }

    void clear() {
        if (terminal.console() != null) {
            terminal.err().append(CLEAR_LINE).flush();
        }
    }

    void tell(String text) {
        clear();
        terminal.tell(text);
    }

    void printTotals(boolean json) throws IOException {
        if (json) {
            terminal.printJson(new TreeMap<>(Map.of("copiedRows", copied.get(), "changes", changes.get())));
        } else {
            terminal.print(
                    String.format(Locale.ROOT, "Rows copied: %,d. Changes applied: %,d.", copied.get(), changes.get()));
        }
    }
}
