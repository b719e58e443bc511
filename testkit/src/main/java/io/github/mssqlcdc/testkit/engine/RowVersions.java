package io.github.mssqlcdc.testkit.engine;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A database's rowversion counter, and the first value that each open transaction has taken. */
final class RowVersions {
    private final Map<Transaction, Long> active = new HashMap<>();
    private long last = 2000;

    synchronized long next(@Nullable Transaction transaction) {
        last++;
        if (transaction != null) {
            active.putIfAbsent(transaction, last);
        }
        return last;
    }

    synchronized void release(Transaction transaction) {
        active.remove(transaction);
    }

    synchronized long last() {
        return last;
    }

    synchronized long minActive() {
        return active.values().stream().reduce(last + 1, Math::min);
    }

    synchronized void restore(long value) {
        last = value;
    }
}
