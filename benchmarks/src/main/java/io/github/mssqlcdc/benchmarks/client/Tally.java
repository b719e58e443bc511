package io.github.mssqlcdc.benchmarks.client;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** The sink of every client: it counts, and times the span from the first change to the last. */
final class Tally {
    private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final AtomicLong count = new AtomicLong();
    private final LongAdder checksum = new LongAdder();
    private final CountDownLatch complete = new CountDownLatch(1);
    private final Job job;
    private final long expected;
    private volatile long startNanos;
    private volatile long startCpu;

    Tally(Job job, long expected) {
        this.job = job;
        this.expected = expected;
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
    void begin() {
        if (startNanos == 0) {
            System.out.println("first");
            startCpu = system.getProcessCpuTime();
            startNanos = System.nanoTime();
        }
    }

    void count() {
        long seen = count.incrementAndGet();
        if (seen == 1) {
            begin();
        }
        if (seen == expected) {
            long nanos = System.nanoTime() - startNanos;
            long cpu = system.getProcessCpuTime() - startCpu;
            System.out.println("last " + nanos + " " + cpu);
            complete.countDown();
        }
    }

    void await() throws InterruptedException {
        complete.await();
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
