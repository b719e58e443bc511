package io.github.mssqlcdc.source;

/**
 * The heap that one consumer may use now, and how it is divided. Every limit on what a consumer holds comes from here.
 *
 * @param bytes as rows are weighed, which is an estimate
 * @param besideRows the same, if the room that is set aside for the reads of other consumers counts as free
 */
public record Allowance(long bytes, long besideRows) {
    private static final long LEAST_BUFFERED = 16L << 20;
    private static final long MOST_BUFFERED = 128L << 20;
    private static final long MOST_GATHERED = 8L << 20;
    private static final long PER_CONNECTION = 512L << 10;

    Allowance(long bytes) {
        this(bytes, bytes);
    }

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

    /**
     * For a group, or for the changes that the lanes have been given. No consumer has both. Either grows only by reads that have their own
     * room, so the reads of other consumers, which may bring nothing, need not split a transaction.
     */
    public long gatheredBytes() {
        return Math.min(besideRows / 4, MOST_GATHERED);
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
