package io.github.mssqlcdc.source;

/** What one consumer holds of the {@link ReadingHeap}. A page is read, then delivered, and perhaps handed to the lanes. */
public final class HeapShare {
    private final ReadingHeap heap;
    private volatile Allowance allowance = new Allowance(ReadingHeap.LEAST_ALLOWANCE);
    private volatile long reserved;
    private volatile long inReader;
    private volatile long readAhead;
    private volatile long inDelivery;
    private volatile long inLanes;

    HeapShare(ReadingHeap heap) {
        this.heap = heap;
    }

    /** The allowance of the latest read. */
    public Allowance allowance() {
        return allowance;
    }

    /** Gets a new allowance. It never waits for room. */
    public void beginRead() {
        heap.grant(this);
    }

    void reserve(Allowance granted) {
        allowance = granted;
        reserved = granted.readBytes();
    }

    /** Counts the page that was read, and what the reader keeps for later pages, in place of the room that was set aside. */
    public void endRead(long page, long kept) {
        inReader = kept;
        readAhead = page;
        reserved = 0;
    }

    public void beginDelivery() {
        inDelivery = readAhead;
        readAhead = 0;
    }

    public void endDelivery() {
        inDelivery = 0;
    }

    public void holdInLanes(long bytes) {
        inLanes = bytes;
    }

    /** The consumer has dropped all that it had read. */
    public void clear() {
        endRead(0, 0);
        endDelivery();
        holdInLanes(0);
    }

    /** Its rows, and the room that is set aside for a read that is running. */
    long held() {
        return reserved + rows();
    }

    long rows() {
        return inReader + readAhead + inDelivery + inLanes;
    }
}
