package io.github.mssqlcdc.benchmarks.client;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** The sink of every client: it counts, and times the span from the first change to the last. */
final class Tally {
    private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final AtomicLong count = new AtomicLong();
    private final LongAdder checksum = new LongAdder();
    private final Semaphore complete = new Semaphore(0);
    private final Job job;
    private final long expected;
    private volatile long startNanos;
    private volatile long startCpu;
    private final long perRound;
    private long nanos;
    private long cpu;

    Tally(Job job, long expected) {
        this.job = job;
        this.expected = expected;
        this.perRound = expected / Math.max(1, job.rounds());
    }

    void add(int operation, int id, int quantity) {
        if (job.traced()) {
            System.out.println("at " + id + " " + ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
        }
        if (job.sinkMillis() > 0) {
            park();
        }
        checksum.add(Digest.hash(operation, id, quantity));
        count();
    }

    /** Starts the clock, unless it runs. A client that counts a batch only once it is written calls this before. */
    synchronized void begin() {
        if (startNanos == 0) {
            if (nanos == 0) {
                System.out.println("first");
            }
            startCpu = system.getProcessCpuTime();
            startNanos = System.nanoTime();
        }
    }

    void count() {
        if (startNanos == 0) {
            begin();
        }
        long seen = count.incrementAndGet();
        if (seen % perRound == 0) {
            endRound(seen == expected);
        }
    }

    private synchronized void endRound(boolean last) {
        nanos += System.nanoTime() - startNanos;
        cpu += system.getProcessCpuTime() - startCpu;
        if (last) {
            System.out.println("last " + nanos + " " + cpu);
        } else {
            startNanos = 0;
        }
        complete.release();
    }

    /** Waits for the end of a round. */
    void await() throws InterruptedException {
        complete.acquire();
    }

    Digest digest() {
        return new Digest(count.get(), checksum.sum());
    }

    /** A permit left by the caller's own locks would end a single park at once. */
    private void park() {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(job.sinkMillis());
        for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
