package io.github.mssqlcdc.benchmarks.client;

/** What was delivered, or should be. The checksum is a sum, because lanes deliver in no one order. */
public record Digest(long count, long checksum) {
    public static final Digest EMPTY = new Digest(0, 0);

    /** The values of {@code __$operation}, and one for a row of a snapshot. */
    public static final int SNAPSHOT = 0;

    public static final int DELETE = 1;
    public static final int INSERT = 2;
    public static final int UPDATE = 4;

    public Digest with(int operation, int id, int quantity) {
        return new Digest(count + 1, checksum + hash(operation, id, quantity));
    }

    public Digest times(int rounds) {
        return new Digest(count * rounds, checksum * rounds);
    }

    static long hash(int operation, int id, int quantity) {
        long mixed = (((long) id << 32) + ((long) quantity << 3) + operation) * 0x9E3779B97F4A7C15L;
        return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    }
}
