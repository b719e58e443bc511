package io.github.mssqlcdc.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadingHeapTest {
    private static final long MB = 1 << 20;
    private static final long BUDGET = 32 * MB;

    private final ReadingHeap heap = new ReadingHeap(BUDGET);

    @Test
    void aConsumerThatIsAloneInA128MegabyteHeapHasFullSizes() {
        Allowance allowance = read(join(0));

        assertThat(allowance.pageBytes(1)).isEqualTo(4 * MB);
        assertThat(allowance.bufferBytes()).isEqualTo(16 * MB);
        assertThat(allowance.gatheredBytes()).isEqualTo(8 * MB);
        assertThat(allowance.connections(32)).isEqualTo(32);
    }

    @Test
    void idleConsumersTakeNothingFromABusyOne() {
        for (HeapShare idle : joinMany(200)) {
            idle.beginRead();
            idle.endRead(0, 0);
        }

        assertThat(read(join(-1)).bytes()).isEqualTo(BUDGET);
    }

    @Test
    void aTransactionIsSplitSoonerForRowsThatOthersHoldAndNotForTheirEmptyReads() {
        List<HeapShare> others = joinMany(30);
        HeapShare share = join(-1);

        others.forEach(HeapShare::beginRead);
        share.beginRead();
        assertThat(share.allowance().gatheredBytes()).isEqualTo(8 * MB);

        others.forEach(other -> other.endRead(2 * MB, 0));
        share.beginRead();
        assertThat(share.allowance().gatheredBytes()).isEqualTo(128 << 10);
    }

    @Test
    void consumersThatGetStuckOneAfterAnotherStayNearTheBudgetAndLeaveEachNewOneAPage() {
        List<HeapShare> stuck = joinMany(50);
        for (HeapShare share : stuck) {
            read(share);
            share.beginDelivery();
            share.holdInLanes(read(share).gatheredBytes());
        }

        assertThat(stuck.stream().mapToLong(HeapShare::held).sum())
                .isBetween(BUDGET, BUDGET + 50 * ReadingHeap.LEAST_ALLOWANCE / 2);
        HeapShare late = join(-1);
        assertThat(read(late).pageBytes(1)).isEqualTo(64 << 10);
        assertThat(late.allowance().connections(8)).isOne();

        stuck.subList(0, 25).forEach(HeapShare::clear);
        IntStream.range(25, 50).forEach(heap::leave);
        assertThat(read(late).bytes()).isEqualTo(BUDGET);
    }

    @Test
    void readsThatRunAtOnceDoNotCountOnTheSameRoom() {
        List<HeapShare> shares = joinMany(20);

        shares.forEach(HeapShare::beginRead);

        assertThat(shares.stream()
                        .mapToLong(share -> share.allowance().readBytes())
                        .sum())
                .isLessThanOrEqualTo(BUDGET + 20 * ReadingHeap.LEAST_ALLOWANCE / 4);
    }

    @Test
    void busyConsumersEndUpWithEqualAllowancesWhoeverCameFirst() {
        List<HeapShare> shares = joinMany(20);

        for (int round = 0; round < 3; round++) {
            for (HeapShare share : shares) {
                share.beginDelivery();
                read(share);
            }
        }

        assertThat(shares).extracting(share -> share.allowance().bytes()).containsOnly(2 * BUDGET / 20);
    }

    private static Allowance read(HeapShare share) {
        share.beginRead();
        share.endRead(share.allowance().pageBytes(1), 0);
        return share.allowance();
    }

    private List<HeapShare> joinMany(int count) {
        return IntStream.range(0, count).mapToObj(this::join).toList();
    }

    private HeapShare join(int source) {
        heap.join(source);
        return heap.shareOf(source);
    }
}
