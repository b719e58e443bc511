package io.github.mssqlcdc;

import io.github.mssqlcdc.support.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The system's clock, which a test can put forward or make run faster. */
final class TestClock implements Clock {
    private final AtomicLong ahead = new AtomicLong();
    private final long origin = System.nanoTime();
    private final int speed;

    TestClock(int speed) {
        this.speed = speed;
    }

    void advance(Duration time) {
        ahead.addAndGet(time.toNanos());
    }

    @Override
    public long nanos() {
        return (System.nanoTime() - origin) * speed + ahead.get();
    }
}
