package io.github.mssqlcdc.source;

/**
 * The heap that one consumer may use now, and how it is divided. Every limit on what a consumer holds comes from here.
 *
 * @param bytes as rows are weighed, which is an estimate
 */
public record Allowance(long bytes) {
    private static final long LEAST_BUFFERED = 16L << 20;
    private static final long MOST_BUFFERED = 128L << 20;
    private static final long MOST_GATHERED = 8L << 20;
    private static final long PER_CONNECTION = 512L << 10;

    /** For one read, on all its connections together. */
    long readBytes() {
        return bytes / 4;
    }

    /** For the page of each of so many connections. One connection's page takes no more than each of two would. */
    long pageBytes(int connections) {
        return readBytes() / Math.max(2, connections);
    }

    /** For what all tables together have read ahead. With too little, each of thousands would be read a few rows at a time. */
    long bufferBytes() {
        return Math.min(bytes / 2, Math.max(LEAST_BUFFERED, Math.min(bytes / 4, MOST_BUFFERED)));
    }

    /** For a group, or for the changes that the lanes have been given. No consumer has both. */
    public long gatheredBytes() {
        return Math.min(bytes / 4, MOST_GATHERED);
    }

    /** For the bodies that are written ahead for one page. */
    public long preparedCharacters() {
        return bytes / 32;
    }

    /** How many connections a snapshot may read with. Each has the driver's buffers as well as its page. */
    int connections(int wanted) {
        return (int) Math.max(1, Math.min(wanted, bytes / PER_CONNECTION));
    }
}
