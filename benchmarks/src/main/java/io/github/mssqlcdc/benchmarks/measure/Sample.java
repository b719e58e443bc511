package io.github.mssqlcdc.benchmarks.measure;

/**
 * One run, from its first change to its last.
 *
 * @param serverCpuMicros for each change, of the JVM that holds the simulator; NaN on a real server
 * @param uncachedRows what the simulator had to compute in that span
 * @param bytes what the simulator sent in the whole run
 */
public record Sample(
        long changes, double perSecond, double cpuMicros, double serverCpuMicros, long uncachedRows, long bytes) {}
