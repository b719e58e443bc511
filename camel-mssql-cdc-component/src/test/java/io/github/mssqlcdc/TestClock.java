package io.github.mssqlcdc;

import io.github.mssqlcdc.support.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that a test puts forward. Between that it stands still, or runs at a multiple of real time. */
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
