package io.github.mssqlcdc.testkit.tds;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The way from the server to its clients. By default it is instant. */
public final class Network {
    /** A thread cannot sleep for one packet's time, so a connection may be this far ahead of its rate, or behind it. */
    private static final long SLACK_NANOS = 1_000_000;

    private final AtomicLong sentBytes = new AtomicLong();
    private volatile long roundTripNanos;
    private volatile long bytesPerSecond;

    public void set(Duration roundTrip, long bytesPerSecondPerConnection) {
        roundTripNanos = roundTrip.toNanos();
        bytesPerSecond = bytesPerSecondPerConnection;
    }

    public long sentBytes() {
        return sentBytes.get();
    }

    void awaitRoundTrip() {
        sleepUntil(System.nanoTime() + roundTripNanos);
    }

    /** Waits until a connection may send a packet. It takes, and returns, when that has sent all its earlier ones. */
    long awaitTurn(long busyUntil, int bytes) {
        sentBytes.addAndGet(bytes);
        long rate = bytesPerSecond;
        if (rate == 0) {
            return busyUntil;
        }
        long now = System.nanoTime();
        long done = (now - busyUntil > SLACK_NANOS ? now : busyUntil) + bytes * 1_000_000_000L / rate;
        if (done - now > SLACK_NANOS) {
            sleepUntil(done);
        }
        return done;
    }

    private static void sleepUntil(long end) {
        for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
